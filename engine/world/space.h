#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "engine/graph/connectivity.h"
#include "engine/graph/view.h"
#include "engine/world/edit.h"
#include "engine/world/ignore.h"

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

// Which of a snapshot's spaces a request needs.
struct SpaceKey {
  // Takes the place of a layer, for the surfaces.
  static constexpr size_t kSurfaces = ~size_t{0};

  size_t layer = 0;
  Ignore ignore{};
  Tags forbidden_zones{};
  VolumeSet avoided_volumes{};

  bool blocks_more() const {
    return !forbidden_zones.empty() || !avoided_volumes.empty();
  }
  bool operator==(const SpaceKey&) const = default;
};

}  // namespace airlane
