#include "engine/search/corridor_search.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace airlane {
namespace {

constexpr float kTaken = std::numeric_limits<float>::infinity();

// Expansions between two polls of an interrupt.
constexpr uint32_t kRound = 128;

// A rare, huge search should not keep its memory for good.
constexpr size_t kMostGroupsKept = size_t{1} << 17;

// The bits of a priority, which sort as the float does, above the exit's place.
// Places depend on the view alone, so they break ties reproducibly.
uint64_t KeyOf(float priority, uint64_t place) {
  return uint64_t{std::bit_cast<uint32_t>(priority)} << 32 | place;
}

uint64_t LeastKeyOf(Lanes priorities, size_t offer) {
  const auto key_of = [&](size_t lane) {
    return KeyOf(priorities[lane], offer * kLanes + lane);
  };
  const auto low = std::min(key_of(0), key_of(1));
  const auto high = std::min(key_of(2), key_of(3));
  return std::min(low, high);
}

}  // namespace

void CorridorSearch::Begin(const View* view, const Place& start,
                           const Target& target, const SearchCost& cost,
                           const SearchTerms& terms) {
  if (exits_.capacity() > kMostGroupsKept) *this = CorridorSearch();
  visits_.clear();
  exits_.clear();
  offers_.clear();
  ranks_.Reset();
  cells_.clear();
  closed_.Reset(view == nullptr ? 0 : view->layer().graph().size());
  expansions_ = 0;

  view_ = view;
  terms_ = terms;
  exhausted_ = false;
  start_box_ = start.box;
  target_ = target;
  origin_ = Voxel(start.point);
  goal_ = SearchPoint(target.place.point - GridPoint(origin_));
  const bool has_guide = view != nullptr && cost.landmark_weight > 0;
  if (has_guide) guide_ = LandmarkGuide(*view, target, origin_);

  const SearchPoint entry(start.point - GridPoint(origin_));
  const bool winding = has_guide && guide_.Estimate(start_box_, entry) >
                                        glm::distance(entry, goal_);
  cost_ = cost;
  haste_ = 1;
  next_hastening_ = winding ? cost_.patience / 4 : cost_.patience;
  guide_weight_ = winding ? cost.winding_weight : cost.landmark_weight;
  Enter(start_box_, entry, 0, 0);
}

CorridorSearch::State CorridorSearch::Continue(uint32_t limit) {
  while (!IsTarget(*visits_.back().box)) {
    if (expansions_ >= limit) return State::kSearching;
    Expand(expansions_++);
    if (expansions_ == next_hastening_) Hasten();
    while (visits_.size() == expansions_) {
      exhausted_ = ranks_.least() >= KeyOf(kTaken, 0);
      if (exhausted_) return State::kExhausted;
      TakeCheapestOffer();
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
  const float straight = cost_.straight_weight * glm::distance(entry, goal_);
  const float guided =
      guide_weight_ > 0 ? guide_weight_ * guide_.Estimate(box, entry) : 0;
  visits_.push_back({&box, entry, cost, std::max(straight, guided),
                     guided > straight, parent});
  closed_.Insert(box);
}

void CorridorSearch::Expand(uint32_t index) {
  Bulk least_bulky = haste_ > 1 ? Bulk::kLarge : Bulk::kSmall;
  if (!cost_.prefers_bulk) least_bulky = Bulk::kSpeck;
  if (!PriceFan({index, least_bulky, false})) return;
  const Fan lesser{index, least_bulky, true};
  Add({Lanes{Bound(lesser), kTaken, kTaken, kTaken}, lesser, Offer::kUnpriced});
}

size_t CorridorSearch::GatherBaked(const Fan& fan, bool& any_lesser) {
  const Visit& visit = visits_[fan.visit];
  const BoxGraph& graph = view_->layer().graph();
  const Landmarks& landmarks = view_->layer().landmarks();
  const std::span<const Link> links = graph.neighbours(visit.box->id);
  if (neighbours_.size() < links.size()) neighbours_.resize(links.size());
  size_t count = 0;
  const auto gather = [&, guided = visit.guided](Link link) {
    // Fetched together, the boxes and landmarks cost one wait rather than many.
    neighbours_[count] = &graph.box(link.id());
    __builtin_prefetch(neighbours_[count]);
    if (guided) __builtin_prefetch(&landmarks.at(link.id()));
    count += closed_.Contains(*neighbours_[count], link.id()) ? 0U : 1U;
  };
  const Bulk least = fan.least_bulky;
  if (fan.into_lesser) {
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
  return count;
}

[[gnu::noinline]] size_t CorridorSearch::GatherBoxes(const Fan& fan,
                                                     bool& any_lesser) {
  neighbours_.clear();
  view_->ForEachNeighbour(*visits_[fan.visit].box, [&](const Neighbour& next) {
    if (closed_.Contains(*next.box, next.id)) return;
    const bool lesser = next.bulk < fan.least_bulky;
    any_lesser |= lesser;
    if (lesser == fan.into_lesser) neighbours_.push_back(next.box);
  });
  return neighbours_.size();
}

[[gnu::noinline]] size_t CorridorSearch::GatherCells(const Fan& fan,
                                                     bool& any_lesser) {
  neighbours_.clear();
  terms_.cells->VisitNeighbours(*visits_[fan.visit].box, [&](const Box& cell) {
    if (closed_.Contains(cell, cell.id)) return;
    const bool lesser = BulkOf(cell.voxels) < fan.least_bulky;
    any_lesser |= lesser;
    if (lesser == fan.into_lesser) {
      neighbours_.push_back(&cells_.emplace_back(cell));
    }
  });
  return neighbours_.size();
}

[[gnu::flatten, gnu::noinline]] bool CorridorSearch::PriceFan(const Fan& fan) {
  const Visit& visit = visits_[fan.visit];
  bool any_lesser = false;
  const size_t count = terms_.cells != nullptr  ? GatherCells(fan, any_lesser)
                       : view_->has_obstacles() ? GatherBoxes(fan, any_lesser)
                                                : GatherBaked(fan, any_lesser);

  for (size_t first = 0; first < count; first += kLanes) {
    const auto neighbour = [&](size_t lane) {
      return neighbours_[std::min(first + lane, count - 1)];
    };
    Crossings& exits = exits_.emplace_back(
        visit.box->voxels,
        std::array{neighbour(0), neighbour(1), neighbour(2), neighbour(3)},
        origin_, visit.entry, goal_);
    if (terms_.pricing != nullptr) {
      terms_.pricing->Adjust(*visit.box, origin_, visit.entry,
                             std::min(kLanes, count - first), exits);
    }

    const auto in_use = Lanes{0, 1, 2, 3} < static_cast<float>(count - first);
    Add({in_use ? Price(fan, exits) : Splat(kTaken), fan,
         static_cast<uint32_t>(exits_.size() - 1)});
    // Whichever is entered, what it needs has arrived by then.
    for (const Box* next : exits.into) {
      if (next->is_baked()) view_->layer().Prefetch(next->id);
    }
  }
  return any_lesser;
}

float CorridorSearch::WeightOf(const Fan& fan) const {
  if (!fan.into_lesser) return haste_;
  return haste_ > 1 ? haste_ * cost_.small_box_weight : cost_.speck_weight;
}

Lanes CorridorSearch::Price(const Fan& fan, const Crossings& exits) const {
  const Visit& visit = visits_[fan.visit];
  // Reading landmarks costs a cache miss a box, so it waits until they matter.
  Lanes remaining = cost_.straight_weight * exits.rest;
  if (visit.guided) {
    remaining = Max(remaining, guide_weight_ * guide_.Estimate(exits));
  }
  Lanes weight = Splat(WeightOf(fan));
  if (haste_ > 1 && !fan.into_lesser && fan.least_bulky == Bulk::kSmall) {
    // It was expanded before small boxes were set apart.
    weight *= BoxLanes(exits.into, origin_).volume() < kLargeVolume
                  ? Splat(cost_.small_box_weight)
                  : Splat(1);
  }
  return (visit.cost + exits.step) * cost_.travelled_weight +
         remaining * weight;
}

// The price of an exit that gains on the target all that the box allows.
float CorridorSearch::Bound(const Fan& fan) const {
  const Visit& visit = visits_[fan.visit];
  const VoxelBox box = visit.box->voxels.Moved(-origin_);
  const SearchPoint lo(box.lo);
  const SearchPoint hi(box.hi);
  const float gain =
      visit.guided
          ? std::min(visit.remaining / guide_weight_,
                     glm::length(glm::max(visit.entry - lo, hi - visit.entry)))
          : glm::distance(visit.entry, goal_) -
                glm::distance(glm::clamp(goal_, lo, hi), goal_);
  const float saved =
      gain * (visit.guided ? guide_weight_ : cost_.straight_weight);
  return visit.cost + gain +
         WeightOf(fan) * std::max(0.0F, visit.remaining - saved);
}

// Raises the weights, and prices every exit that is still open anew.
[[gnu::flatten]] void CorridorSearch::Hasten() {
  haste_ = std::min(haste_ * cost_.haste_step, cost_.most_haste);
  next_hastening_ = haste_ < cost_.most_haste ? 4 * expansions_ : 0;
  ranks_.SetFirst(offers_.size(), [&](size_t index) {
    Offer& offer = offers_[index];
    const Lanes anew = offer.exits == Offer::kUnpriced
                           ? Splat(Bound(offer.fan))
                           : Price(offer.fan, exits_[offer.exits]);
    offer.priorities = offer.priorities < kTaken ? anew : offer.priorities;
    return LeastKeyOf(offer.priorities, index);
  });
}

void CorridorSearch::Add(const Offer& offer) {
  ranks_.Add(offers_.size(), LeastKeyOf(offer.priorities, offers_.size()));
  offers_.push_back(offer);
}

[[gnu::flatten]] void CorridorSearch::TakeCheapestOffer() {
  const auto place = static_cast<uint32_t>(ranks_.least());
  const size_t lane = place % kLanes;
  const size_t index = place / kLanes;
  const Offer offer = offers_[index];
  const auto taken = IntLanes{0, 1, 2, 3} == static_cast<int>(lane);
  const Lanes left = taken ? Splat(kTaken) : offer.priorities;
  offers_[index].priorities = left;
  ranks_.Set(index, LeastKeyOf(left, index));
  if (offer.exits == Offer::kUnpriced) {
    PriceFan(offer.fan);
    return;
  }
  const Crossings& exits = exits_[offer.exits];
  const Box& next = *exits.into[lane];
  if (closed_.Contains(next, next.id)) return;
  Enter(next, exits.point(lane),
        visits_[offer.fan.visit].cost + exits.step[lane], offer.fan.visit);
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
