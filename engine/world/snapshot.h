// The state of a world that searches and queries read.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/bake/map.h"
#include "engine/base/interrupt.h"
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
      Interrupt interrupt) const;

  // The map alone, as at revision 0.
  Snapshot Bare() const { return Snapshot(map_); }

  const Map& map() const { return *map_; }
  uint64_t revision() const { return revision_; }
  const Contents& contents() const { return contents_; }
  const SolidTable<Obstacle>& obstacles() const { return contents_.obstacles; }

  // One of the map's layers, with every enabled obstacle.
  const View& view(size_t layer) const { return *views_[layer]; }

  // The view that one request searches. Unless key.is_shared() or a recent
  // request had the same key, this costs a rebuild. Fails if interrupted, or
  // with INVALID_ARGUMENT if a zone or a volume is too large to be an obstacle.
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
  std::shared_ptr<const Map> map_;
  uint64_t revision_ = 0;
  Contents contents_;
  std::vector<ViewPtr> views_;  // By layer.
  Surfaces::Ptr surfaces_;

  // Revisions share it for as long as no body changes.
  std::shared_ptr<const BodyIndex> body_index_;

  PrivateSpaces<View> private_views_;
  PrivateSpaces<Surfaces> private_surfaces_;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

// The edits that give a bare map these contents.
std::vector<Edit> EditsToRestore(const Contents& contents,
                                 Instant now = Instant::clock::now());

}  // namespace airlane
