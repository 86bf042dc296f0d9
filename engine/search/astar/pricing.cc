#include "engine/search/astar/pricing.h"

namespace airlane {
namespace {

// Raised weights would push a search through a zone before it had looked for a
// way around. So with zone costs, they rise only after this many expansions.
constexpr uint32_t kRaiseWeightsAfterWithZones = 16'384;

void SetWeights(float straight, float landmarks, SearchCost& cost) {
  cost.straight_weight = straight;
  cost.landmark_weight = cost.winding_weight = landmarks;
  cost.prefers_large_boxes = false;
  cost.raise_weights_after = 0;
}

}  // namespace

SearchCost WeightsFor(const SearchCost& tuned, const SearchOptions& options,
                      bool with_zone_costs) {
  SearchCost cost = tuned;
  const bool by_landmarks = options.heuristic == Heuristic::kLandmarks;
  if (options.algorithm == Algorithm::kDijkstra) {
    SetWeights(0, 0, cost);
  } else if (options.weight || !by_landmarks ||
             options.algorithm == Algorithm::kGreedy) {
    const auto weight = static_cast<float>(options.weight.value_or(1));
    SetWeights(weight, by_landmarks ? weight : 0, cost);
  } else if (with_zone_costs) {
    SetWeights(tuned.straight_weight, tuned.straight_weight, cost);
    cost.raise_weights_after = kRaiseWeightsAfterWithZones;
  }
  if (options.algorithm == Algorithm::kGreedy) cost.travelled_weight = 0;
  // The A* defers exits into small boxes using a lower bound on their cost,
  // which holds only for plain distances.
  if (options.graph != Graph::kBoxes || Pricing::IsNeeded(options, nullptr)) {
    cost.prefers_large_boxes = false;
  }
  return cost;
}

Pricing::Pricing(const SearchOptions& options, const ZoneCosts* zone_costs,
                 const Target& target)
    : options_(options), zone_costs_(zone_costs), target_(target) {
  if (zone_costs != nullptr) core_ = zone_costs->CoreAt(target.place.point);
}

bool Pricing::IsNeeded(const SearchOptions& options,
                       const ZoneCosts* zone_costs) {
  return zone_costs != nullptr || options.heuristic == Heuristic::kManhattan ||
         options.unit_cost || options.large_cell_bias > 0 ||
         options.waypoints == Waypoints::kCenters;
}

void Pricing::Adjust(const Box& /*cell*/, const Voxel& origin,
                     const SearchPoint& entry, size_t count,
                     Crossings& exits) const {
  const GridPoint from = GridPoint(entry) + GridPoint(origin);
  for (size_t lane = 0; lane < count; ++lane) {
    const VoxelBox& cell = exits.into[lane]->voxels;
    const GridPoint to = target_.band.Clamp(
        options_.waypoints == Waypoints::kCenters
            ? cell.center()
            : GridPoint(exits.point(lane)) + GridPoint(origin));
    const double length = glm::distance(from, to);
    double step =
        length + (zone_costs_ == nullptr ? 0 : zone_costs_->Along(from, to));
    if (options_.unit_cost) step = length > 0 ? step / length : 1;

    const Voxel size = cell.hi - cell.lo;
    const double bias =
        1 + options_.large_cell_bias * 3 / (size.x + size.y + size.z);
    exits.Set(lane, SearchPoint(to - GridPoint(origin)),
              static_cast<float>(step * bias),
              static_cast<float>(Estimate(to, cell) * bias));
  }
}

double Pricing::Estimate(const GridPoint& point, const VoxelBox& cell) const {
  const GridPoint left = glm::abs(target_.place.point - point);
  const double distance = options_.heuristic == Heuristic::kManhattan
                              ? left.x + left.y + left.z
                              : glm::length(left);
  if (zone_costs_ == nullptr) return distance;
  // The search ends on entering the target's cell, so the estimate must include
  // the exact zone cost of the last step.
  if (target_.IsMetIn(cell)) {
    return distance + zone_costs_->Along(point, target_.EndIn(cell));
  }
  // Include the zone cost that is unavoidable near the target. Otherwise, for a
  // target deep in a zone, every cell outside the zone would look better.
  const double in_core = std::min(core_.radius, glm::length(left));
  return distance + core_.rate * in_core;
}

}  // namespace airlane
