// The state of a world that searches and queries read.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/bake/map.h"
#include "engine/base/interrupt.h"
#include "engine/world/altered_level.h"
#include "engine/world/body_index.h"
#include "engine/world/obstacle.h"
#include "engine/world/private_spaces.h"

namespace airlane {

// One revision of a world. Immutable, so any thread may search it, and it keeps
// its map alive however long it outlasts its world.
class Snapshot {
 public:
  // Revision 0: the map with no obstacles.
  explicit Snapshot(std::shared_ptr<const Map> map);

  // A copy of `other` with another revision number.
  Snapshot(const Snapshot& other, uint64_t revision);

  // Builds the next revision, which has `contents`: finds the obstacles that
  // changed, and calls Rebuild() for each layer and for the surfaces. Adds the
  // number of dirty chunks to `rebuilt_chunks`. Fails only if interrupted.
  absl::StatusOr<std::shared_ptr<const Snapshot>> Next(
      const Contents& contents, size_t& rebuilt_chunks,
      Interrupt interrupt) const {
    return Advance(contents, revision_ + 1, rebuilt_chunks, interrupt);
  }

  // The level with its parts, holes and links, but no obstacles, bodies or
  // zones.
  Snapshot Bare() const;

  // The same revision with other bodies, schedules and clock.
  std::shared_ptr<const Snapshot> WithBodiesOf(const Contents& contents) const;

  // The level as it now is, and as it was baked.
  const Map& map() const { return *map_; }
  const Map& baked_map() const { return *baked_; }
  const Alterations& alterations() const { return Alterations::Of(contents_); }

  // Whether the two have the same parts, holes and links. False proves nothing.
  bool IsAlteredLike(const Snapshot& other) const {
    return contents_.alterations == other.contents_.alterations;
  }

  // Where the level and its still parts may differ from `before`'s, and where
  // the moving parts may.
  std::vector<Aabb> PlacesAlteredSince(const Snapshot& before) const;
  std::vector<Aabb> PlacesOfShipsMovedSince(const Snapshot& before) const;

  // The tile at that point if it is not loaded, and otherwise null.
  const MapTile* MissingTileAt(const Vec3& point) const;

  // A moving part is in map()'s exact geometry, but in no tree, so that a move
  // redraws nothing. This gives one that a sphere touches along the segment.
  const Part* ShipOn(const Vec3& from, const Vec3& to, double radius) const {
    return has_ships() ? FindShipOn(from, to, radius) : nullptr;
  }
  bool has_ships() const { return alterations().ships.size() > 0; }

  // The same revision with the named moving parts drawn into its trees, and
  // without the others. The first call for those names costs a bake of them.
  // Fails only if interrupted.
  absl::StatusOr<std::shared_ptr<const Snapshot>> WithShipsDrawn(
      const std::vector<std::string>& names, Interrupt interrupt) const;
  absl::StatusOr<std::shared_ptr<const Snapshot>> WithAllShipsDrawn(
      Interrupt interrupt) const;

  uint64_t revision() const { return revision_; }
  const Contents& contents() const { return contents_; }
  const SolidTable<Obstacle>& obstacles() const { return contents_.obstacles; }

  // One of the map's layers, with every enabled obstacle but no moving part.
  const View& view(size_t layer) const { return *views_[layer]; }

  // The view that one request searches, with every moving part. Unless
  // key.is_shared() or a recent request had the same key, this costs a rebuild.
  // Fails if interrupted, or with INVALID_ARGUMENT if a zone or a volume is too
  // large to be an obstacle.
  absl::StatusOr<ViewPtr> ViewFor(const SpaceKey& key,
                                  Interrupt interrupt) const;

  // The same for the walkers' surfaces. The map must have walkers.
  absl::StatusOr<Surfaces::Ptr> SurfacesFor(const Ignore& ignore,
                                            const Tags& forbidden_zones,
                                            Interrupt interrupt) const;

  // Visits the bodies that may beat a seeker's score: see
  // BoundsIndex::Descend().
  void DescendBodies(const auto& seeker, auto visit) const {
    body_index_->Descend(contents_.bodies, seeker, visit);
  }

 private:
  struct BareTag {};
  Snapshot(const Snapshot& other, BareTag tag);

  // As Next(), with any revision number.
  absl::StatusOr<std::shared_ptr<const Snapshot>> Advance(
      const Contents& contents, uint64_t revision, size_t& rebuilt_chunks,
      Interrupt interrupt) const;

  const Part* FindShipOn(const Vec3& from, const Vec3& to, double radius) const;

  // Brings the maps up to date with `contents_`, and returns where the trees
  // have changed.
  absl::StatusOr<std::vector<Aabb>> Alter(size_t& rebuilt_chunks,
                                          Interrupt interrupt);

  std::shared_ptr<const Map> baked_;
  std::shared_ptr<const AlteredLevel>
      level_;  // Null unless it has ever been altered.
  std::shared_ptr<const Map> still_map_;  // Without the moving parts.
  std::shared_ptr<const Map> map_;
  uint64_t revision_ = 0;
  Contents contents_;
  std::vector<ViewPtr> views_;  // By layer.
  Surfaces::Ptr surfaces_;

  // Revisions share it for as long as no body changes.
  std::shared_ptr<const BodyIndex> body_index_;

  PrivateSpaces<View> private_views_;
  PrivateSpaces<Surfaces> private_surfaces_;
  mutable SpaceCache<Snapshot, 8, std::vector<std::string>> with_ships_drawn_;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

// The edits that give a bare map these contents.
std::vector<Edit> EditsToRestore(const Contents& contents,
                                 Instant now = Instant::clock::now());

}  // namespace airlane
