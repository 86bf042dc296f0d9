#include "engine/search/route_finder.h"

#include <algorithm>
#include <optional>

#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/octree/sight.h"
#include "engine/search/cell_graph.h"
#include "engine/search/pricing.h"
#include "engine/search/waypoint_line.h"

namespace airlane {
namespace {

// The expansions that one detour may take.
constexpr uint32_t kDetourBudget = 96;

// What a search for a way round zones may take, beyond what the leg has so far.
constexpr uint32_t kShunningBudget = 2048;

// The most that a roomy line may cost, over a tight one.
constexpr double kDearestRoom = 1.02;

// The least count of expansions between two looks. It grows with the search, so
// a long one spends little on them.
constexpr uint32_t kLookGap = 2;

// An entry hugs the walls, so a look is from this share of the way to the
// centre of its box.
constexpr double kLookInward = 0.3;

}  // namespace

absl::StatusOr<RouteFinder::Outcome> RouteFinder::Find(
    const View& view, const Place& start, const Target& target, Zones zones,
    Interrupt interrupt, Line& line, std::optional<Lookout> lookout) {
  const SearchOptions& options = *manner_.options;
  const Tolls* tolls = zones == Zones::kOverlooked ? nullptr : manner_.tolls;
  std::optional<Tolls> prohibitive;
  uint32_t most_cells = limits::kCellExpansions;
  if (zones == Zones::kShunned) {
    tolls = &prohibitive.emplace(manner_.tolls->Prohibitive());
    most_cells = std::min(most_cells, kShunningBudget + spent_);
  }
  SearchTerms terms;
  Place from = start;
  Target to = target;
  std::optional<CellGraph> cells;
  if (options.graph != Graph::kBoxes || target.band.is_limited() ||
      tolls != nullptr) {
    terms.cells =
        &cells.emplace(view.tree(), options.graph, target.band, tolls);
    from.box = cells->CellAt(Voxel(from.point));
    to.place.box = cells->CellAt(Voxel(to.place.point));
  }
  const Pricing pricing(options, tolls, to);
  if (Pricing::IsNeeded(options, tolls)) terms.pricing = &pricing;

  AIRLANE_ASSIGN_OR_RETURN(
      const Outcome outcome,
      Search(view, from, to, WeightsFor(cost_, options, tolls != nullptr),
             terms, cells ? most_cells : kNoLimit, interrupt, lookout));
  if (sighting_) {
    line.swap(puller_.PullOnward(
        {view.tree(), to.band, from.point, sighting_->end, manner_.roomy},
        corridor_, sighting_->from));
    return outcome;
  }
  const auto smooth = [&](bool roomy, Line& smoothed) {
    const Leeway leeway = LeewayOf(view, from, to, roomy);
    Smooth(leeway, tolls, smoothed);
    // Only now, or a shortcut through the zone would beat the raw way round.
    if (prohibitive) airlane::Economize(leeway, *manner_.tolls, smoothed);
  };
  smooth(manner_.roomy, line);
  // Room for a curve is not worth being pushed into a zone.
  if (manner_.roomy && tolls != nullptr && tolls->Along(line) > 0) {
    Line tight;
    smooth(false, tight);
    if (kDearestRoom * manner_.tolls->CostOf(tight) <
        manner_.tolls->CostOf(line)) {
      line.swap(tight);
    }
  }
  return outcome;
}

void RouteFinder::Smooth(const Leeway& leeway, const Tolls* tolls, Line& line) {
  const SearchOptions& options = *manner_.options;
  const bool pulls = options.smoothing == Smoothing::kFull && tolls == nullptr;
  if (!pulls || manner_.record != nullptr) {
    line = ThroughWaypoints(leeway, corridor_, entries_, options.waypoints);
    if (manner_.record != nullptr) manner_.record->raw_line = line;
  }
  if (pulls) {
    line.swap(puller_.Pull(leeway, corridor_));
  } else if (options.smoothing == Smoothing::kFull) {
    airlane::Economize(leeway, *tolls, line);
  } else if (options.smoothing == Smoothing::kStringPulling) {
    SkipWaypoints(leeway, *manner_.tolls, line);
  }
}

void RouteFinder::Economize(const View& view, const Target& target,
                            Line& line) const {
  airlane::Economize(
      {view.tree(), target.band, line.front(), line.back(), manner_.roomy},
      *manner_.tolls, line);
}

void RouteFinder::Shorten(const View& view, const Target& target, Line& line) {
  puller_.Shorten(
      {view.tree(), target.band, line.front(), line.back(), manner_.roomy},
      line);
}

bool RouteFinder::Mend(const View& view, double longest,
                       absl::FunctionRef<bool()> may_be_reached,
                       Interrupt interrupt, Line& line) {
  const Octree& tree = view.tree();
  mended_ = {line.front()};
  for (size_t i = 1; i < line.size(); ++i) {
    if (InSight(tree, line[i - 1], line[i])) {
      mended_.push_back(line[i]);
      continue;
    }
    while (i + 1 < line.size() && !ClearBoxAt(tree, line[i])) ++i;
    const std::optional<Box> before = ClearBoxAt(tree, mended_.back());
    const std::optional<Box> after = ClearBoxAt(tree, line[i]);
    if (!before || !after || (i + 1 == line.size() && !may_be_reached())) {
      return false;
    }
    const Place from{mended_.back(), *before};
    const Target to{{line[i], *after}};
    if (Search(view, from, to, cost_, {}, kDetourBudget, interrupt)
            .value_or(Outcome::kOutOfBudget) != Outcome::kArrived) {
      return false;
    }
    const Line& detour =
        puller_.Pull(LeewayOf(view, from, to, manner_.roomy), corridor_);
    mended_.insert(mended_.end(), detour.begin() + 1, detour.end());
  }
  if (LengthOf(mended_) > longest * LengthOf(line)) return false;
  line.swap(mended_);
  return true;
}

absl::StatusOr<RouteFinder::Outcome> RouteFinder::Search(
    const View& view, const Place& start, const Target& target,
    const SearchCost& cost, const SearchTerms& terms, uint32_t most_expansions,
    Interrupt interrupt, std::optional<Lookout> lookout) {
  using State = CorridorSearch::State;
  const uint32_t limit = std::min(most_expansions, manner_.budget - spent_);
  search_.Begin(&view, start, target, cost, terms);
  sighting_.reset();
  State state = State::kSearching;
  do {
    const uint32_t first = search_.entered();
    const uint32_t pause = lookout ? first + kLookGap + first / 5 : limit;
    AIRLANE_ASSIGN_OR_RETURN(
        state, search_.Continue(std::min(pause, limit), interrupt));
    if (lookout && state == State::kSearching) {
      sighting_ = LookOut(*lookout, target.band, first);
      if (sighting_) state = State::kArrived;
    }
  } while (state == State::kSearching && search_.expansions() < limit);
  spent_ += search_.expansions();
  search_.GetCorridor(sighting_ ? sighting_->visit : search_.Foremost(),
                      corridor_, entries_);
  if (manner_.record != nullptr) {
    std::vector<VoxelBox>& cells = manner_.record->cells;
    for (uint32_t i = 0;
         i < search_.expansions() && cells.size() < limits::kTracedCells; ++i) {
      cells.push_back(search_.box(i).voxels);
    }
  }
  if (state == State::kSearching) return Outcome::kOutOfBudget;
  return state == State::kArrived ? Outcome::kArrived : Outcome::kExhausted;
}

std::optional<RouteFinder::Sighting> RouteFinder::LookOut(
    Lookout lookout, const Band& band, uint32_t first) const {
  uint32_t bulkiest = search_.entered() - 1;
  for (uint32_t visit = first; visit < search_.entered(); ++visit) {
    if (search_.box(visit).voxels.volume() >
        search_.box(bulkiest).voxels.volume()) {
      bulkiest = visit;
    }
  }
  const VoxelBox& box = search_.box(bulkiest).voxels;
  const GridPoint entry = search_.entry(bulkiest);
  const GridPoint from =
      band.NearestIn(box, glm::mix(entry, box.center(), kLookInward));
  const std::optional<GridPoint> end =
      lookout(from, search_.cost(bulkiest) + glm::distance(entry, from));
  if (!end) return std::nullopt;
  return Sighting{bulkiest, from, *end};
}

void KeepClearPart(const Octree& tree, Line& line) {
  for (size_t i = 1; i < line.size(); ++i) {
    if (InSight(tree, line[i - 1], line[i])) continue;
    line[i] = line[i - 1];
    line.resize(std::max<size_t>(i, 2));
    return;
  }
}

}  // namespace airlane
