#include "engine/search/astar/corridor_search.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace airlane {
namespace {

constexpr float kTaken = std::numeric_limits<float>::infinity();

// In voxels. The landmarks may be a dozen off, which on a shorter route would
// hide the best way.
constexpr double kLongRoute = 128;

// Expansions between two polls of an interrupt.
constexpr uint32_t kRound = 32;

// The most entries of the open list whose memory is kept for the next request.
constexpr size_t kMostEntriesKept = size_t{1} << 15;

// The bits of a priority, which sort as the float does, above the exit's place.
// Places depend on the view alone, so they break ties reproducibly.
uint64_t KeyOf(float priority, uint64_t place) {
  return uint64_t{std::bit_cast<uint32_t>(priority)} << 32 | place;
}

uint64_t LeastKeyOf(Lanes priorities, size_t entry) {
  const auto key_of = [&](size_t lane) {
    return KeyOf(priorities[lane], entry * kLanes + lane);
  };
  const auto low = std::min(key_of(0), key_of(1));
  const auto high = std::min(key_of(2), key_of(3));
  return std::min(low, high);
}

}  // namespace

void CorridorSearch::Begin(const View* view, const Place& start,
                           const Target& target, const SearchCost& cost,
                           const SearchTerms& terms) {
  visits_.clear();
  exits_.clear();
  open_.clear();
  ranks_.Reset();
  copies_.clear();
  closed_.Reset();
  expansions_ = 0;

  view_ = view;
  cost_ = cost;
  terms_ = terms;
  exhausted_ = false;
  start_box_ = start.box;
  target_ = target;
  origin_ = Voxel(start.point);

  const SearchPoint entry(start.point - GridPoint(origin_));
  guide_weight_ = 0;
  haste_ = 1;
  next_raise_ = cost.patience;
  first_estimate_ = glm::distance(start.point, target.place.point);
  if (view != nullptr && cost.landmark_weight > 0) {
    guide_ = LandmarkGuide(*view, target, origin_);
    const double guided = guide_.Estimate(start_box_, entry);
    if (guided > kLongRoute) {
      const bool winding = guided > first_estimate_;
      guide_weight_ = winding ? cost.winding_weight : cost.landmark_weight;
      if (winding) next_raise_ /= 4;
    }
    first_estimate_ = std::max(first_estimate_, guided);
  }
  Enter(start_box_, entry, 0, 0);
}

void CorridorSearch::Trim() {
  if (open_.capacity() > kMostEntriesKept) *this = CorridorSearch();
}

CorridorSearch::State CorridorSearch::Continue(uint32_t limit) {
  while (!IsTarget(*visits_.back().box)) {
    if (expansions_ >= limit) return State::kSearching;
    Expand(expansions_++);
    if (expansions_ == next_raise_) RaiseWeights();
    while (visits_.size() == expansions_) {
      exhausted_ = ranks_.least() >= KeyOf(kTaken, 0);
      if (exhausted_) return State::kExhausted;
      TakeCheapestExit();
    }
  }
  return State::kArrived;
}

absl::StatusOr<CorridorSearch::State> CorridorSearch::Continue(
    uint32_t limit, Interrupt interrupt) {
  State state = State::kSearching;
  do {
    if (interrupt()) return absl::CancelledError("search interrupted");
    state = Continue(expansions_ + std::min(kRound, limit - expansions_));
  } while (state == State::kSearching && expansions_ < limit);
  return state;
}

void CorridorSearch::Enter(const Box& box, const SearchPoint& entry, float cost,
                           uint32_t parent) {
  SearchPoint aim(target_.place.point - GridPoint(origin_));
  float beyond = 0;
  if (terms_.guidance != nullptr) {
    if (const std::optional<Aim> own = terms_.guidance->AimFrom(box)) {
      aim = SearchPoint(own->point - GridPoint(origin_));
      beyond = static_cast<float>(own->beyond);
    } else if (!visits_.empty()) {
      aim = visits_[parent].aim;
      beyond = visits_[parent].beyond;
    }
  }
  const float straight =
      cost_.straight_weight * (glm::distance(entry, aim) + beyond);
  const float guided =
      guide_weight_ > 0 ? guide_weight_ * guide_.Estimate(box, entry) : 0;
  visits_.push_back({&box, entry, aim, beyond, cost, std::max(straight, guided),
                     guided > straight, parent});
  closed_.Insert(box);
}

void CorridorSearch::Expand(uint32_t visit) {
  Bulk least_bulky = haste_ > 1 ? Bulk::kLarge : Bulk::kSmall;
  if (!cost_.prefers_bulk) least_bulky = Bulk::kSpeck;
  if (!OpenExits({visit, least_bulky, false})) return;
  const ExitSet lesser{visit, least_bulky, true};
  Open({Lanes{Bound(lesser), kTaken, kTaken, kTaken}, lesser,
        OpenEntry::kUnpriced});
}

size_t CorridorSearch::GatherBoxes(const ExitSet& set, bool& any_lesser) {
  const Visit& visit = visits_[set.visit];
  const BoxGraph& graph = view_->layer().graph();
  const Landmarks& landmarks = view_->layer().landmarks();
  view_->GetNeighbours(*visit.box, neighbours_);
  const std::span<const Link> links = neighbours_.baked;
  if (gathered_.size() < links.size()) gathered_.resize(links.size());
  size_t count = 0;
  const bool any_replaced = !neighbours_.replaced.empty();
  const auto gather = [&, guided = visit.guided](Link link) {
    // Fetched together, the boxes and landmarks cost one wait rather than many.
    gathered_[count] = &graph.box(link.id());
    __builtin_prefetch(gathered_[count]);
    if (guided) __builtin_prefetch(&landmarks.at(link.id()));
    if (any_replaced && neighbours_.IsReplaced(link.id())) return;
    count += closed_.Contains(link.id()) ? 0U : 1U;
  };
  const Bulk least = set.least_bulky;
  if (set.into_lesser) {
    for (auto at = links.rbegin(); at != links.rend() && at->bulk() < least;
         ++at) {
      gather(*at);
    }
  } else {
    for (auto at = links.begin(); at != links.end() && at->bulk() >= least;
         ++at) {
      gather(*at);
    }
  }
  any_lesser = !links.empty() && links.back().bulk() < least;
  for (const Box& other : neighbours_.others) {
    GatherCopy(other, set, count, any_lesser);
  }
  return count;
}

[[gnu::noinline]] size_t CorridorSearch::GatherCells(const ExitSet& set,
                                                     bool& any_lesser) {
  size_t count = 0;
  terms_.cells->VisitNeighbours(*visits_[set.visit].box, [&](const Box& cell) {
    GatherCopy(cell, set, count, any_lesser);
  });
  return count;
}

[[gnu::noinline]] void CorridorSearch::GatherCopy(const Box& box,
                                                  const ExitSet& set,
                                                  size_t& count,
                                                  bool& any_lesser) {
  const bool lesser = BulkOf(box.voxels) < set.least_bulky;
  any_lesser |= lesser;
  if (lesser != set.into_lesser || closed_.Contains(box)) return;
  if (gathered_.size() == count) gathered_.emplace_back();
  gathered_[count++] = &copies_.emplace_back(box);
}

[[gnu::flatten, gnu::noinline]] bool CorridorSearch::OpenExits(
    const ExitSet& set) {
  const Visit& visit = visits_[set.visit];
  bool any_lesser = false;
  const size_t count = terms_.cells != nullptr ? GatherCells(set, any_lesser)
                                               : GatherBoxes(set, any_lesser);
  const VoxelBox extent = terms_.cells != nullptr
                              ? terms_.cells->ExtentOf(*visit.box)
                              : visit.box->voxels;
  for (size_t first = 0; first < count; first += kLanes) {
    const auto neighbour = [&](size_t lane) {
      return gathered_[std::min(first + lane, count - 1)];
    };
    Crossings& exits = exits_.emplace_back(
        extent,
        std::array{neighbour(0), neighbour(1), neighbour(2), neighbour(3)},
        origin_, visit.entry, visit.aim);
    if (terms_.pricing != nullptr) {
      terms_.pricing->Adjust(*visit.box, origin_, visit.entry,
                             std::min(kLanes, count - first), exits);
    }

    const auto in_use = Lanes{0, 1, 2, 3} < static_cast<float>(count - first);
    Open({in_use ? Price(set, exits) : Splat(kTaken), set,
          static_cast<uint32_t>(exits_.size() - 1)});
    if (terms_.cells != nullptr) continue;
    // Whichever is entered, what it needs has arrived by then.
    for (const Box* next : exits.into) {
      if (next->is_baked()) view_->layer().Prefetch(next->id);
    }
  }
  return any_lesser;
}

float CorridorSearch::WeightOf(const ExitSet& set) const {
  if (!set.into_lesser) return haste_;
  return haste_ > 1 ? haste_ * cost_.small_box_weight : cost_.speck_weight;
}

Lanes CorridorSearch::Price(const ExitSet& set, const Crossings& exits) const {
  const Visit& visit = visits_[set.visit];
  // Reading landmarks costs a cache miss a box, so it waits until they matter.
  Lanes remaining = cost_.straight_weight * (exits.rest + visit.beyond);
  if (visit.guided) {
    remaining = Max(remaining, guide_weight_ * guide_.Estimate(exits));
  }
  Lanes weight = Splat(WeightOf(set));
  if (haste_ > 1 && !set.into_lesser && set.least_bulky == Bulk::kSmall) {
    // It was expanded before small boxes were set apart.
    weight *= BoxLanes(exits.into, origin_).volume() < kLargeVolume
                  ? Splat(cost_.small_box_weight)
                  : Splat(1);
  }
  return (visit.cost + exits.step) * cost_.travelled_weight +
         remaining * weight;
}

// The price of an exit that gains on the target all that the box allows.
float CorridorSearch::Bound(const ExitSet& set) const {
  const Visit& visit = visits_[set.visit];
  const VoxelBox box = visit.box->voxels.Moved(-origin_);
  const SearchPoint lo(box.lo);
  const SearchPoint hi(box.hi);
  const float gain =
      visit.guided
          ? std::min(visit.remaining / guide_weight_,
                     glm::length(glm::max(visit.entry - lo, hi - visit.entry)))
          : glm::distance(visit.entry, visit.aim) -
                glm::distance(glm::clamp(visit.aim, lo, hi), visit.aim);
  const float saved =
      gain * (visit.guided ? guide_weight_ : cost_.straight_weight);
  return visit.cost + gain +
         WeightOf(set) * std::max(0.0F, visit.remaining - saved);
}

// Prices every exit that is still open anew.
[[gnu::flatten]] void CorridorSearch::RaiseWeights() {
  haste_ = std::min(haste_ * cost_.haste_step, cost_.most_haste);
  next_raise_ = haste_ < cost_.most_haste ? 4 * expansions_ : 0;
  ranks_.SetFirst(open_.size(), [&](size_t index) {
    OpenEntry& entry = open_[index];
    const Lanes anew = entry.exits == OpenEntry::kUnpriced
                           ? Splat(Bound(entry.set))
                           : Price(entry.set, exits_[entry.exits]);
    entry.priorities = entry.priorities < kTaken ? anew : entry.priorities;
    return LeastKeyOf(entry.priorities, index);
  });
}

void CorridorSearch::Open(const OpenEntry& entry) {
  ranks_.Add(open_.size(), LeastKeyOf(entry.priorities, open_.size()));
  open_.push_back(entry);
}

[[gnu::flatten]] void CorridorSearch::TakeCheapestExit() {
  const auto place = static_cast<uint32_t>(ranks_.least());
  const size_t lane = place % kLanes;
  const size_t index = place / kLanes;
  const OpenEntry entry = open_[index];
  const auto taken = IntLanes{0, 1, 2, 3} == static_cast<int>(lane);
  const Lanes left = taken ? Splat(kTaken) : entry.priorities;
  open_[index].priorities = left;
  ranks_.Set(index, LeastKeyOf(left, index));
  if (entry.exits == OpenEntry::kUnpriced) {
    OpenExits(entry.set);
    return;
  }
  const Crossings& exits = exits_[entry.exits];
  const Box& next = *exits.into[lane];
  if (closed_.Contains(next)) return;
  Enter(next, exits.point(lane),
        visits_[entry.set.visit].cost + exits.step[lane], entry.set.visit);
}

uint32_t CorridorSearch::Foremost() const {
  if (IsTarget(*visits_.back().box)) return entered() - 1;
  // Once all is searched, or where there is no estimate, distance is the guide.
  const auto left = [&](const Visit& visit) {
    return exhausted_ || cost_.straight_weight == 0
               ? glm::distance(target_.EndIn(visit.box->voxels),
                               target_.place.point)
               : visit.remaining;
  };
  return static_cast<uint32_t>(
      std::min_element(
          visits_.begin(), visits_.end(),
          [&](const Visit& a, const Visit& b) { return left(a) < left(b); }) -
      visits_.begin());
}

void CorridorSearch::GetCorridor(uint32_t visit,
                                 std::vector<VoxelBox>& corridor,
                                 Line& entries) const {
  corridor.clear();
  entries.clear();
  TraceBack(visit, [&](const Box& each, const GridPoint& entry) {
    corridor.push_back(each.voxels);
    entries.push_back(entry);
  });
  std::reverse(corridor.begin(), corridor.end());
  std::reverse(entries.begin(), entries.end());
}

}  // namespace airlane
