#include "engine/search/walking/walk_finder.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "engine/base/status_macros.h"
#include "engine/search/astar/pricing.h"
#include "engine/search/walking/taut_prices.h"

namespace airlane {
namespace {

using State = WalkFinder::State;

constexpr uint32_t kSpreadRound = 64;

// Labelling this many slabs with their component costs about one expansion.
constexpr size_t kLabelsPerExpansion = 8;

class SlabGraph final : public Cells {
 public:
  explicit SlabGraph(const Ground& ground) : ground_(ground) {}

  void VisitNeighbours(const Box& slab, Visit visit) override {
    for (const Gate& gate : ground_.GatesOf(slab)) visit(gate.into);
  }

 private:
  const Ground& ground_;
};

// Landmarks and the weights for small boxes apply only to flight.
SearchCost CostOnFoot(const SearchOptions& options) {
  SearchCost cost = WeightsFor({}, options, /*with_zone_costs=*/false);
  cost.landmark_weight = cost.winding_weight = 0;
  cost.prefers_large_boxes = false;
  cost.raise_weights_after = 0;
  return cost;
}

Place PlaceOf(const Footing& footing) {
  return {footing.point, footing.stance.slab().box};
}

// A Dijkstra search outward from a goal, which advances only as far as its
// queries need.
class GoalField {
 public:
  GoalField(const Ground& ground, const Footing& goal, CorridorSearch& search)
      : ground_(ground),
        search_(search),
        graph_(ground),
        prices_(ground, search, goal, std::nullopt) {
    search.Begin(nullptr, PlaceOf(goal), Target{{goal.point, {{Voxel(-1)}}}},
                 CostOnFoot({.algorithm = Algorithm::kDijkstra}),
                 {&graph_, &prices_});
  }

  // The visit through which a walker's shortest way to the goal starts. The
  // walker must be able to reach the goal. A slab stores only the way that is
  // best for its end nearest the goal, so a neighbour's visit may be better.
  absl::StatusOr<uint32_t> FirstVisitOf(const Footing& walker,
                                        Interrupt interrupt) {
    const Box& slab = walker.stance.slab().box;
    AIRLANE_RETURN_IF_ERROR(
        SpreadUntil([&] { return visits_.contains(slab.key()); }, interrupt));
    uint32_t best = visits_.at(slab.key());
    double least = prices_.DistanceFrom(best, walker);
    AIRLANE_RETURN_IF_ERROR(
        SpreadUntil([&] { return search_.cost(search_.entered() - 1) > least; },
                    interrupt));
    for (const Gate& gate : ground_.GatesOf(slab)) {
      const auto beside = visits_.find(gate.into.key());
      if (beside == visits_.end() || search_.cost(beside->second) > least) {
        continue;
      }
      const double distance = prices_.DistanceFrom(beside->second, walker);
      if (distance < least - kInset) {
        best = beside->second;
        least = distance;
      }
    }
    return best;
  }

 private:
  absl::Status SpreadUntil(absl::FunctionRef<bool()> is_far_enough,
                           Interrupt interrupt) {
    while (state_ == State::kSearching && !is_far_enough()) {
      AIRLANE_ASSIGN_OR_RETURN(
          state_,
          search_.Continue(search_.expansions() + kSpreadRound, interrupt));
      for (auto visit = static_cast<uint32_t>(visits_.size());
           visit < search_.entered(); ++visit) {
        visits_[search_.box(visit).key()] = visit;
      }
    }
    return absl::OkStatus();
  }

  const Ground& ground_;
  CorridorSearch& search_;
  SlabGraph graph_;
  TautPrices prices_;
  State state_ = State::kSearching;
  absl::flat_hash_map<uint64_t, uint32_t> visits_;  // By slab.
};

}  // namespace

absl::StatusOr<WalkFinder::State> WalkFinder::Find(
    const Ground& ground, const Footing& start, const Footing& goal,
    const SearchOptions& options, uint32_t budget, Interrupt interrupt,
    Line& line) {
  expansions_ = 0;
  corners_.clear();
  State state = State::kArrived;
  if (InSight(ground, start, goal)) {
    corners_ = {start, goal};
  } else {
    AIRLANE_ASSIGN_OR_RETURN(
        state, Search(ground, start, goal, options, budget, interrupt));
    if (state == State::kExhausted) return state;
    expansions_ = search_.expansions();
    TraceCorridor(search_.Foremost());
    std::reverse(corridor_.begin(), corridor_.end());
    corners_ =
        taut_.Pull(ground, corridor_, start,
                   state == State::kArrived
                       ? goal
                       : ground.FootingIn(corridor_.back(),
                                          ground.axes().Flat(goal.point)));
  }
  AIRLANE_RETURN_IF_ERROR(drape_.Lay(ground, corners_, line));
  return state;
}

// Component labels show at once whether a walk exists, but a new revision has
// none yet. They are computed only after the search has already cost as much as
// labelling will.
absl::StatusOr<WalkFinder::State> WalkFinder::Search(
    const Ground& ground, const Footing& start, const Footing& goal,
    const SearchOptions& options, uint32_t budget, Interrupt interrupt) {
  const Place from = PlaceOf(start);
  const Target target{PlaceOf(goal)};
  SlabGraph graph(ground);
  const Pricing pricing(options, nullptr, target);
  std::optional<TautPrices> taut;
  SearchTerms terms{&graph};
  if (Pricing::IsNeeded(options, nullptr)) {
    terms.pricing = &pricing;
  } else if (options.algorithm == Algorithm::kDijkstra) {
    terms.pricing = &taut.emplace(ground, search_, start, goal);
  }
  search_.Begin(nullptr, from, target, CostOnFoot(options), terms);
  if (!ground.is_labelled()) {
    const auto before_labelling = static_cast<uint32_t>(
        std::min<size_t>(budget, ground.totals().slabs / kLabelsPerExpansion));
    AIRLANE_ASSIGN_OR_RETURN(const State state,
                             search_.Continue(before_labelling, interrupt));
    if (state != State::kSearching) return state;
  }
  if (!ground.Connects(from.box, target.place.box)) return State::kExhausted;
  return search_.Continue(budget, interrupt);
}

void WalkFinder::TraceCorridor(uint32_t visit) {
  corridor_.clear();
  search_.TraceBack(visit, [this](const Box& slab, const GridPoint& /*entry*/) {
    corridor_.push_back(slab);
  });
}

absl::Status WalkFinder::Spread(
    const Ground& ground, const Footing& goal, std::span<const Footing> walkers,
    Interrupt interrupt, absl::FunctionRef<void(size_t, const Line&)> take) {
  GoalField field(ground, goal, search_);
  Line line;
  for (size_t i = 0; i < walkers.size(); ++i) {
    const Footing& walker = walkers[i];
    const Box& slab = walker.stance.slab().box;
    if (interrupt()) return absl::CancelledError("search interrupted");
    if (!ground.Connects(goal.stance.slab().box, slab)) continue;
    AIRLANE_ASSIGN_OR_RETURN(const uint32_t visit,
                             field.FirstVisitOf(walker, interrupt));
    TraceCorridor(visit);
    if (corridor_.front().key() != slab.key()) {
      corridor_.insert(corridor_.begin(), slab);
    }
    corners_ = taut_.Pull(ground, corridor_, walker, goal);
    AIRLANE_RETURN_IF_ERROR(drape_.Lay(ground, corners_, line));
    take(i, line);
  }
  return absl::OkStatus();
}

}  // namespace airlane
