// The landmark (ALT) heuristic of A*. Unlike a straight line, it accounts for
// the level's walls.
#pragma once

#include <algorithm>
#include <array>

#include "engine/graph/view.h"
#include "engine/search/astar/crossings.h"
#include "engine/search/astar/place.h"

namespace airlane {

// Estimates the flight distance from any point to one target. By the triangle
// inequality, two boxes are at least as far apart as their distances from a
// landmark differ.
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

  // Landmarks measure to the centres of boxes, so the estimate subtracts the
  // distance from each end to its box's centre. The result may be negative.
  float Estimate(const Box& box, const SearchPoint& point) const {
    const BoxId baked = view_->BakedBoxAt(box);
    const Lanes bounds = Differences(baked);
    return std::max({bounds[0], bounds[1], bounds[2], bounds[3]}) -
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
    Lanes squared;
    for (size_t i = 0; i < 3; ++i) {
      const Lanes offset = (boxes.lo[i] + boxes.hi[i]) * 0.5F - exits.points[i];
      squared = squared + offset * offset;
    }
    return MaxOfEach(Differences(ids[0]), Differences(ids[1]),
                     Differences(ids[2]), Differences(ids[3])) -
           Sqrt(squared) - goal_slack_;
  }

 private:
  // How much the box's and the target's distances from the landmarks differ.
  // Each lane covers two of the eight landmarks, and has the larger difference.
  Lanes Differences(BoxId baked) const {
    static_assert(Landmarks::kCount == 2 * kLanes);
    const Landmarks::Distances& here = view_->layer().landmarks().at(baked);
    const auto difference = [&](size_t i) {
      const auto four = [&](const Landmarks::Distances& of) {
        return Lanes(simde_mm_loadu_ps(&of.from[i]));
      };
      return Max(four(goal_) - four(here), four(here) - four(goal_));
    };
    return Max(difference(0), difference(kLanes));
  }

  float FromCenter(BoxId baked, const SearchPoint& point) const {
    const VoxelBox voxels =
        view_->layer().graph().box(baked).voxels.Moved(-origin_);
    return glm::distance(point, SearchPoint(voxels.lo + voxels.hi) * 0.5F);
  }

  Landmarks::Distances goal_;
  const View* view_ = nullptr;
  Voxel origin_{0};
  float goal_slack_ = 0;  // From the target to the centre of its baked box.
};

}  // namespace airlane
