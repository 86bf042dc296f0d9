#pragma once

#include <algorithm>
#include <array>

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
    nearest_ = farthest_ = view.layer().landmarks().at(baked);
    goal_slack_ =
        FromCenter(baked, SearchPoint(target.center - GridPoint(origin)));
    if (target.tolerance > 0) AdmitRim(target, baked);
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
  // A tolerance may reach through a wall, to places that are a long flight from
  // the goal. Any route to one crosses the rim, so the inside can be left out.
  void AdmitRim(const Target& target, BoxId goal) {
    const Regions& regions = view_->layer().regions();
    const ComponentId component = regions.component_of(goal);
    view_->layer().tree().ForEachBoxOnSphere(
        target.center, target.tolerance, [&](const Box& box) {
          if (box.voxels.Overlaps(target.band.voxels()) &&
              regions.component_of(box.id) == component) {
            Admit(box.id);
          }
        });
  }

  void Admit(BoxId baked) {
    const auto& there = view_->layer().landmarks().at(baked).from;
    for (size_t i = 0; i < Landmarks::kCount; ++i) {
      nearest_.from[i] = std::min(nearest_.from[i], there[i]);
      farthest_.from[i] = std::max(farthest_.from[i], there[i]);
    }
  }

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
      return Max(four(nearest_) - four(here), four(here) - four(farthest_));
    };
    return Max(apart(0), apart(kLanes));
  }

  float FromCenter(BoxId baked, const SearchPoint& point) const {
    const VoxelBox voxels =
        view_->layer().graph().box(baked).voxels.Moved(-origin_);
    return glm::distance(point, SearchPoint(voxels.lo + voxels.hi) * 0.5F);
  }

  Landmarks::Distances nearest_;  // Of the goal's box, and those on its rim.
  Landmarks::Distances farthest_;
  const View* view_ = nullptr;
  Voxel origin_{0};
  float goal_slack_ = 0;
};

}  // namespace airlane
