#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/bake/map.h"
#include "engine/base/interrupt.h"
#include "engine/graph/connectivity.h"
#include "engine/graph/view.h"
#include "engine/world/obstacle.h"

namespace airlane {

// A view, and what searches have learnt of its connectivity. Revisions share
// one for as long as no voxel of it changes.
struct Space {
  explicit Space(View of) : view(std::move(of)) {}

  View view;
  Connectivity connectivity;
};
using SpacePtr = std::shared_ptr<const Space>;

// Indices of a map's volumes, in rising order.
using VolumeSet = std::vector<size_t>;

// One revision of a world. Immutable, so any thread may search it, and it
// keeps its map alive however long it outlasts its world.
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

  const Map& map() const { return *map_; }
  uint64_t revision() const { return revision_; }
  const Contents& contents() const { return contents_; }
  const NameTable<Obstacle>& obstacles() const { return contents_.obstacles; }

  // One of the map's layers, with every enabled obstacle.
  const View& view(size_t layer) const { return spaces_[layer]->view; }

  // The layer less the obstacles to ignore, and with what the volumes to avoid
  // own blocked. That costs what removing and adding obstacles
  // would, unless a recent request asked the same. Fails if interrupted, or
  // with INVALID_ARGUMENT if a volume is too large to be an obstacle.
  absl::StatusOr<SpacePtr> SpaceFor(size_t layer, const Ignore& ignore,
                                    const VolumeSet& avoided,
                                    Interrupt interrupt) const;

 private:
  struct PrivateSpace {
    size_t layer;
    Ignore ignore;
    VolumeSet avoided;
    SpacePtr space;
  };

  Snapshot(const Snapshot& other, uint64_t revision, const Contents& contents);

  SpacePtr Recall(size_t layer, const Ignore& ignore,
                  const VolumeSet& avoided) const;

  std::shared_ptr<const Map> map_;
  uint64_t revision_ = 0;
  Contents contents_;
  std::vector<SpacePtr> spaces_;  // By layer.

  mutable std::mutex mutex_;
  mutable std::vector<PrivateSpace> recent_;  // The last used is first.
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

}  // namespace airlane
