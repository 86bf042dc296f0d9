#include "engine/search/astar/route_finder.h"

#include <algorithm>
#include <optional>

#include "engine/base/invariant.h"
#include "engine/base/status_macros.h"
#include "engine/octree/sight.h"
#include "engine/search/astar/cell_graph.h"
#include "engine/search/astar/pricing.h"
#include "engine/search/smoothing/waypoint_line.h"

namespace airlane {
namespace {

// The expansions that one detour may take.
constexpr uint32_t kDetourBudget = 96;

// A search for a way around zones may take this many expansions more than the
// leg has spent so far.
constexpr uint32_t kZoneAvoidanceBudget = 2048;

// A line with room for a curve may cost at most this many times a tight one.
constexpr double kMaxCurveRoomCost = 1.02;

// After this many expansions, a search checks that its target is reachable, and
// considers a coarse route.
constexpr uint32_t kLongSearch = 128;

// The search restarts along a coarse route only if that route is over this many
// times the search's first estimate.
constexpr double kMinCoarseDetour = 1.1;

// A coarse route cannot see bends inside a region, so it can mislead. If the
// guided result is over kMaxOverCoarseRoute times as long as the coarse route,
// an unguided search is tried too. Its budget is kExpansionsPerExcess times the
// amount by which the ratio exceeds that limit.
constexpr double kMaxOverCoarseRoute = 1.2;
constexpr double kExpansionsPerExcess = 65'536;

// A guided search has few alternatives left to compare, so its weights rise
// after only this many expansions.
constexpr uint32_t kRaiseWeightsAfterWhenGuided = 32;

}  // namespace

absl::StatusOr<RouteFinder::Outcome> RouteFinder::Find(
    const View& view, const Place& start, const Target& target, Zones zones,
    Interrupt interrupt, Line& line) {
  const SearchOptions& options = *settings_.options;
  const ZoneCosts* zone_costs =
      zones == Zones::kIgnored ? nullptr : settings_.zone_costs;
  std::optional<ZoneCosts> prohibitive;
  uint32_t most_expansions = settings_.budget;
  if (zones == Zones::kAvoided) {
    zone_costs = &prohibitive.emplace(settings_.zone_costs->Prohibitive());
    most_expansions = kZoneAvoidanceBudget + spent_;
  }
  SearchTerms terms;
  Place from = start;
  Target to = target;
  std::optional<CellGraph> cells;
  if (options.graph != Graph::kBoxes || target.band.is_limited() ||
      zone_costs != nullptr) {
    terms.cells =
        &cells.emplace(view.tree(), options.graph, target.band, zone_costs);
    from.box = cells->CellAt(Voxel(from.point));
    to.place.box = cells->CellAt(Voxel(to.place.point));
  }
  const Pricing pricing(options, zone_costs, to);
  if (Pricing::IsNeeded(options, zone_costs)) terms.pricing = &pricing;

  AIRLANE_ASSIGN_OR_RETURN(
      const Outcome outcome,
      Search({view, from, to, WeightsFor(cost_, options, zone_costs != nullptr),
              terms, most_expansions, interrupt}));
  if (outcome == Outcome::kUnreachable) return outcome;
  const auto smooth = [&](bool for_curve, Line& smoothed) {
    const SmoothingSpace space = SpaceFor(view, from, to, for_curve);
    Smooth(space, zone_costs, smoothed);
    // The real costs apply only after smoothing. Before that, a shortcut
    // through the zone would beat the unsmoothed way around it.
    if (prohibitive) MinimizeCost(space, *settings_.zone_costs, smoothed);
  };
  smooth(settings_.for_curve, line);
  // Room for a curve is not worth being pushed into a zone.
  if (settings_.for_curve && zone_costs != nullptr &&
      zone_costs->Along(line) > 0) {
    Line tight;
    smooth(false, tight);
    if (kMaxCurveRoomCost * settings_.zone_costs->CostOf(tight) <
        settings_.zone_costs->CostOf(line)) {
      line.swap(tight);
    }
  }
  return outcome;
}

void RouteFinder::Smooth(const SmoothingSpace& space,
                         const ZoneCosts* zone_costs, Line& line) {
  const SearchOptions& options = *settings_.options;
  const bool pulls =
      options.smoothing == Smoothing::kFull && zone_costs == nullptr;
  if (!pulls || settings_.record != nullptr) {
    line = ThroughWaypoints(space, corridor_, entries_, options.waypoints);
    if (settings_.record != nullptr) settings_.record->raw_line = line;
  }
  if (pulls) {
    line.swap(puller_.Pull(space, corridor_));
  } else if (options.smoothing == Smoothing::kFull) {
    MinimizeCost(space, *zone_costs, line);
  } else if (options.smoothing == Smoothing::kStringPulling) {
    SkipWaypoints(space, *settings_.zone_costs, line);
  }
}

void RouteFinder::ReduceCost(const View& view, const Target& target,
                             Line& line) const {
  MinimizeCost({view.tree(), target.band, line.front(), line.back(),
                settings_.for_curve},
               *settings_.zone_costs, line);
}

bool RouteFinder::Repair(const View& view, const Band& band, double longest,
                         Interrupt interrupt, Line& line) {
  const Octree& tree = view.tree();
  repaired_ = {line.front()};
  for (size_t i = 1; i < line.size(); ++i) {
    if (InSight(tree, line[i - 1], line[i])) {
      repaired_.push_back(line[i]);
      continue;
    }
    while (i + 1 < line.size() && !ClearBoxAt(tree, line[i])) ++i;
    const std::optional<Box> before = ClearBoxAt(tree, repaired_.back());
    const std::optional<Box> after = ClearBoxAt(tree, line[i]);
    if (!before || !after) return false;
    const Place from{repaired_.back(), *before};
    const Target to{{line[i], *after}};
    if (Search({view, from, to, cost_, {}, kDetourBudget, interrupt})
            .value_or(Outcome::kOutOfBudget) != Outcome::kArrived) {
      return false;
    }
    const Line& detour =
        puller_.Pull(SpaceFor(view, from, to, settings_.for_curve), corridor_);
    repaired_.insert(repaired_.end(), detour.begin() + 1, detour.end());
  }
  if (LengthOf(repaired_) > longest * LengthOf(line)) return false;
  line.swap(repaired_);
  TightenCorners({tree, band, line.front(), line.back(), settings_.for_curve},
                 line);
  return true;
}

std::vector<VoxelBox> RouteFinder::ReachedCells() const {
  std::vector<VoxelBox> cells(search_.entered());
  for (uint32_t i = 0; i < cells.size(); ++i) cells[i] = search_.box(i).voxels;
  return cells;
}

absl::StatusOr<RouteFinder::Outcome> RouteFinder::Search(const Query& query) {
  const auto& [view, start, target, cost, terms, most, interrupt] = query;
  AIRLANE_ASSERT(spent_ <= settings_.budget);
  const uint32_t limit = spent_ + std::min(most, settings_.budget - spent_);
  search_.Begin(&view, start, target, cost, terms);
  AIRLANE_ASSIGN_OR_RETURN(
      const State state,
      Continue(std::min(kLongSearch, limit - spent_), interrupt));
  if (state == State::kArrived) return FinishSearch(state, limit, interrupt);

  AIRLANE_ASSIGN_OR_RETURN(const RegionTree regions,
                           RegionTree::Of(view.tree(), interrupt));
  if (!regions.Connects(start.box.voxels.lo, target.place.box.voxels.lo)) {
    return Outcome::kUnreachable;
  }

  // The landmarks know nothing of obstacles, so a coarse route may guide the
  // search better. Searches with fixed weights or custom costs do not use one.
  if (state == State::kSearching && view.has_obstacles() &&
      cost.raise_weights_after != 0 && terms.pricing == nullptr &&
      limit - spent_ >= kLongSearch) {
    AIRLANE_ASSIGN_OR_RETURN(
        const double length,
        coarse_route_.Find(regions, start, target, interrupt));
    if (length > kMinCoarseDetour * search_.first_estimate()) {
      return FollowCoarseRoute(query, length, limit);
    }
  }
  return FinishSearch(state, limit, interrupt);
}

absl::StatusOr<RouteFinder::Outcome> RouteFinder::FollowCoarseRoute(
    const Query& query, double length, uint32_t limit) {
  const auto search = [&](uint32_t raise_weights_after,
                          const Guidance* guidance) {
    SearchCost cost = query.cost;
    cost.raise_weights_after = raise_weights_after;
    search_.Begin(&query.view, query.start, query.target, cost,
                  {.cells = query.terms.cells, .guidance = guidance});
    return FinishSearch(State::kSearching, limit, query.interrupt);
  };
  const auto smoothed_length = [&] {
    return LengthOf(puller_.Pull(
        SpaceFor(query.view, query.start, query.target, false), corridor_));
  };
  AIRLANE_ASSIGN_OR_RETURN(
      const Outcome outcome,
      search(kRaiseWeightsAfterWhenGuided, &coarse_route_));
  // The search's own cost is never less than the smoothed length.
  if (outcome != Outcome::kArrived ||
      search_.cost(search_.Foremost()) <= kMaxOverCoarseRoute * length) {
    return outcome;
  }
  const double guided = smoothed_length();
  if (guided <= kMaxOverCoarseRoute * length) return outcome;

  std::vector<VoxelBox> corridor = corridor_;
  Line entries = entries_;
  limit = static_cast<uint32_t>(std::min<double>(
      limit,
      spent_ + kExpansionsPerExcess * (guided / length - kMaxOverCoarseRoute)));
  AIRLANE_ASSIGN_OR_RETURN(const Outcome unguided,
                           search(query.cost.raise_weights_after, nullptr));
  if (unguided != Outcome::kArrived || smoothed_length() >= guided) {
    corridor_ = std::move(corridor);
    entries_ = std::move(entries);
  }
  return Outcome::kArrived;
}

absl::StatusOr<RouteFinder::Outcome> RouteFinder::FinishSearch(
    State state, uint32_t limit, Interrupt interrupt) {
  if (state == State::kSearching) {
    AIRLANE_ASSIGN_OR_RETURN(state, Continue(limit - spent_, interrupt));
  }
  search_.GetCorridor(search_.Foremost(), corridor_, entries_);
  if (state == State::kSearching) return Outcome::kOutOfBudget;
  return state == State::kArrived ? Outcome::kArrived : Outcome::kOutOfBand;
}

absl::StatusOr<RouteFinder::State> RouteFinder::Continue(uint32_t expansions,
                                                         Interrupt interrupt) {
  const uint32_t before = search_.expansions();
  AIRLANE_ASSIGN_OR_RETURN(const State state,
                           search_.Continue(before + expansions, interrupt));
  spent_ += search_.expansions() - before;
  if (settings_.record != nullptr) {
    std::vector<VoxelBox>& cells = settings_.record->cells;
    for (uint32_t i = before;
         i < search_.expansions() && cells.size() < limits::kTracedCells; ++i) {
      cells.push_back(search_.box(i).voxels);
    }
  }
  return state;
}

}  // namespace airlane
