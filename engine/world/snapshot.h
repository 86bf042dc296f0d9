#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "engine/bake/map.h"
#include "engine/graph/connectivity.h"
#include "engine/graph/view.h"
#include "engine/world/obstacle_table.h"

namespace airlane {

// One revision of a world. Immutable, so any thread may search it, and it
// keeps its map alive however long it outlasts its world.
class Snapshot {
 public:
  // Revision 0: the map with no obstacles.
  explicit Snapshot(std::shared_ptr<const Map> map)
      : map_(std::move(map)),
        views_(map_->layers().begin(), map_->layers().end()),
        connectivity_(views_.size()) {}

  // The revision after `before`.
  Snapshot(const Snapshot& before, ObstacleTable obstacles,
           std::vector<View> views)
      : map_(before.map_),
        revision_(before.revision_ + 1),
        obstacles_(std::move(obstacles)),
        views_(std::move(views)),
        connectivity_(views_.size()) {}

  const Map& map() const { return *map_; }
  uint64_t revision() const { return revision_; }
  const ObstacleTable& obstacles() const { return obstacles_; }

  // One for each of the map's layers.
  const std::vector<View>& views() const { return views_; }
  const Connectivity& connectivity(size_t layer) const {
    return connectivity_[layer];
  }

 private:
  std::shared_ptr<const Map> map_;
  uint64_t revision_ = 0;
  ObstacleTable obstacles_;
  std::vector<View> views_;
  std::vector<Connectivity> connectivity_;
};

}  // namespace airlane
