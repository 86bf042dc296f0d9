#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/bake/map.h"
#include "engine/base/interrupt.h"
#include "engine/world/obstacle.h"
#include "engine/world/private_spaces.h"
#include "engine/world/solid_index.h"
#include "engine/world/space.h"

namespace airlane {

// One revision of a world. Immutable, so any thread may search it, and it keeps
// its map alive however long it outlasts its world.
class Snapshot {
 public:
  // Revision 0: the map with no obstacles.
  explicit Snapshot(std::shared_ptr<const Map> map);

  // The same as `other`, under another number.
  Snapshot(const Snapshot& other, uint64_t revision);

  // The revision after this one. Adds the dirty chunks to `rebuilt_chunks`.
  absl::StatusOr<std::shared_ptr<const Snapshot>> Next(
      const Contents& contents, size_t& rebuilt_chunks,
      Interrupt interrupt) const;

  // The map alone, as at revision 0.
  Snapshot Bare() const { return Snapshot(map_); }

  const Map& map() const { return *map_; }
  uint64_t revision() const { return revision_; }
  const Contents& contents() const { return contents_; }
  const NameTable<Obstacle>& obstacles() const { return contents_.obstacles; }

  // One of the map's layers, with every enabled obstacle.
  const View& view(size_t layer) const { return spaces_[layer]->view; }

  // Anything but a whole layer costs what removing and adding obstacles would,
  // unless a recent request asked the same. Fails if interrupted, or with
  // INVALID_ARGUMENT if a zone or a volume is too large to be an obstacle.
  absl::StatusOr<SpacePtr> SpaceFor(const SpaceKey& key,
                                    Interrupt interrupt) const;

  // The same for the map's surfaces, which it must have.
  absl::StatusOr<Surfaces::Ptr> SurfacesFor(const Ignore& ignore,
                                            const Tags& forbidden_zones,
                                            Interrupt interrupt) const;

  // These visit what may beat a seeker's score: see BoundsIndex::Descend().
  void DescendObstacles(const auto& seeker, auto visit) const {
    obstacle_index_->Descend(contents_.obstacles, seeker, visit);
  }
  void DescendBodies(const auto& seeker, auto visit) const {
    body_index_->Descend(contents_.bodies, seeker, visit);
  }
  void DescendZones(const auto& seeker, auto visit) const {
    zone_index_->Descend(contents_.zones, seeker, visit);
  }

 private:
  using Precedents = RecentSpaces<Precedent, 16>;
  template <typename Item>
  using IndexPtr = std::shared_ptr<const SolidIndex<Item>>;

  Snapshot(const Snapshot& other, uint64_t revision, const Contents& contents);

  std::shared_ptr<const Map> map_;
  uint64_t revision_ = 0;
  Contents contents_;
  std::vector<SpacePtr> spaces_;  // By layer.
  Surfaces::Ptr surfaces_;

  // Revisions share each for as long as its table stays the same.
  IndexPtr<Obstacle> obstacle_index_;
  IndexPtr<Body> body_index_;
  IndexPtr<Zone> zone_index_;

  mutable RecentSpaces<Space, 128> private_spaces_;
  mutable RecentSpaces<Surfaces, 128> private_surfaces_;

  // Shared by a world's revisions, so that each need not block a large zone
  // afresh.
  std::shared_ptr<Precedents> precedents_;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

}  // namespace airlane
