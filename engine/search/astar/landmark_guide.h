#pragma once

#include <algorithm>
#include <array>

#include "engine/graph/view.h"
#include "engine/search/astar/crossings.h"
#include "engine/search/astar/place.h"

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
        FromCenter(baked, SearchPoint(target.place.point - GridPoint(origin)));
  }

  // Landmarks measure to the centres of boxes, so the estimate gives up the
  // distance from each end to its centre. It may be negative.
  float Estimate(const Box& box, const SearchPoint& point) const {
    const BoxId baked = view_->BakedBoxAt(box);
    const Lanes most = Apart(baked);
    return std::max({most[0], most[1], most[2], most[3]}) -
           FromCenter(baked, point) - goal_slack_;
  }

  // The same for four exits at once.
  Lanes Estimate(const Crossings& exits) const {
    const auto baked = [&](size_t lane) {
      return view_->BakedBoxAt(*exits.into[lane]);
    };
    const std::array ids = {baked(0), baked(1), baked(2), baked(3)};
    const BoxGraph& graph = view_->layer().graph();
    const BoxLanes boxes({&graph.box(ids[0]), &graph.box(ids[1]),
                          &graph.box(ids[2]), &graph.box(ids[3])},
                         origin_);
    Lanes from_center{};
    for (size_t i = 0; i < 3; ++i) {
      const Lanes offset = (boxes.lo[i] + boxes.hi[i]) * 0.5F - exits.points[i];
      from_center += offset * offset;
    }
    return MaxOfEach(Apart(ids[0]), Apart(ids[1]), Apart(ids[2]),
                     Apart(ids[3])) -
           Sqrt(from_center) - goal_slack_;
  }

 private:
  // How far the box and the target differ, by the better of two landmarks a
  // lane.
  Lanes Apart(BoxId baked) const {
    static_assert(Landmarks::kCount == 2 * kLanes);
    const Landmarks::Distances& here = view_->layer().landmarks().at(baked);
    const auto apart = [&](size_t i) {
      const auto four = [&](const Landmarks::Distances& of) {
        return Lanes{of.from[i], of.from[i + 1], of.from[i + 2],
                     of.from[i + 3]};
      };
      return Max(four(goal_) - four(here), four(here) - four(goal_));
    };
    return Max(apart(0), apart(kLanes));
  }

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
