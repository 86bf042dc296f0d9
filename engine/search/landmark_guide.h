#pragma once

#include <algorithm>
#include <cmath>

#include "engine/graph/view.h"
#include "engine/search/crossings.h"
#include "engine/search/place.h"

namespace airlane {

// Estimates, from the landmarks, how far a flight is from one target.
class LandmarkGuide {
 public:
  LandmarkGuide() = default;
  LandmarkGuide(const View& view, const Target& target, const Voxel& origin)
      : view_(&view), origin_(origin) {
    const BoxId baked = view.BakedBoxAt(target.place.box);
    goal_ = view.layer().landmarks().at(baked);
    goal_slack_ =
        FromCenter(baked, SearchPoint(target.center - GridPoint(origin)));
  }

  // Landmarks measure to the centres of boxes, so the estimate gives up the
  // distance from each end to its centre. It may be negative.
  float Estimate(const Box& box, const SearchPoint& point) const {
    const BoxId baked = view_->BakedBoxAt(box);
    const auto& here = view_->layer().landmarks().at(baked).from;
    const auto apart = [&](size_t i) {
      const auto& there = goal_.from;
      return Abs(Lanes{here[i], here[i + 1], here[i + 2], here[i + 3]} -
                 Lanes{there[i], there[i + 1], there[i + 2], there[i + 3]});
    };
    static_assert(Landmarks::kCount == 2 * kLanes);
    const Lanes most = Max(apart(0), apart(kLanes));
    return std::max({most[0], most[1], most[2], most[3]}) -
           FromCenter(baked, point) - goal_slack_;
  }

 private:
  float FromCenter(BoxId baked, const SearchPoint& point) const {
    const VoxelBox voxels =
        view_->layer().graph().box(baked).voxels.Moved(-origin_);
    return glm::distance(point, SearchPoint(voxels.lo + voxels.hi) * 0.5F);
  }

  Landmarks::Distances goal_;
  const View* view_ = nullptr;
  Voxel origin_{0};
  float goal_slack_ = 0;
};

}  // namespace airlane
