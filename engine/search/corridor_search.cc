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

uint64_t KeyOf(float priority, uint64_t index) {
  return uint64_t{std::bit_cast<uint32_t>(priority)} << 32 | index;
}

}  // namespace

void CorridorSearch::Begin(const View* view, const Place& start,
                           const Target& target, const SearchCost& cost,
                           const SearchTerms& terms) {
  if (exits_.capacity() > kMostGroupsKept) *this = CorridorSearch();
  visits_.clear();
  exits_.clear();
  priorities_.clear();
  offers_.clear();
  fans_.clear();
  cells_.clear();
  closed_.Reset(view == nullptr ? 0 : view->layer().graph().size());
  expansions_ = 0;

  view_ = view;
  terms_ = terms;
  exhausted_ = false;
  start_box_ = start.box;
  target_ = target;
  origin_ = Voxel(start.point);
  goal_ = SearchPoint(target.center - GridPoint(origin_));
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
      exhausted_ = offers_.empty();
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
  const bool any_lesser =
      PriceFan(fans_.emplace_back(Fan{index, least_bulky, false}));
  OfferCheapestExit(static_cast<uint32_t>(fans_.size() - 1));
  if (!any_lesser) return;
  fans_.push_back({index, least_bulky, true});
  OfferCheapestExit(static_cast<uint32_t>(fans_.size() - 1));
}

size_t CorridorSearch::GatherBoxes(const Fan& fan, size_t& open) {
  const Visit& visit = visits_[fan.visit];
  size_t count = 0;
  view_->ForEachNeighbour(*visit.box, [&](const Neighbour& next) {
    if (count == neighbours_.size()) neighbours_.resize(2 * count + 16);
    neighbours_[count] = next.box;
    // No branches, which would be hard to predict.
    const size_t is_open = closed_.Contains(*next.box, next.id) ? 0 : 1;
    open += is_open;
    count +=
        is_open & ((next.bulk < fan.least_bulky) == fan.into_lesser ? 1U : 0U);
  });
  // Fetched together, the boxes and landmarks cost one wait rather than many.
  for (size_t i = 0; i < count; ++i) __builtin_prefetch(neighbours_[i]);
  for (size_t i = 0; visit.guided && i < count; ++i) {
    __builtin_prefetch(
        &view_->layer().landmarks().at(view_->BakedBoxAt(*neighbours_[i])));
  }

  return count;
}

[[gnu::noinline]] size_t CorridorSearch::GatherCells(const Fan& fan,
                                                     size_t& open) {
  neighbours_.clear();
  terms_.cells->VisitNeighbours(*visits_[fan.visit].box, [&](const Box& cell) {
    if (closed_.Contains(cell, cell.id)) return;
    ++open;
    if ((BulkOf(cell.voxels) < fan.least_bulky) == fan.into_lesser) {
      neighbours_.push_back(&cells_.emplace_back(cell));
    }
  });
  return neighbours_.size();
}

[[gnu::flatten]] bool CorridorSearch::PriceFan(Fan& fan) {
  const Visit& visit = visits_[fan.visit];
  size_t open = 0;
  const size_t count =
      terms_.cells == nullptr ? GatherBoxes(fan, open) : GatherCells(fan, open);

  fan.priced = true;
  fan.first_group = static_cast<uint32_t>(exits_.size());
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
    priorities_.push_back(in_use ? Price(fan, exits) : Splat(kTaken));
  }
  fan.end_group = static_cast<uint32_t>(exits_.size());
  return open > count;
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
  offers_.clear();
  for (uint32_t index = 0; index < fans_.size(); ++index) {
    const Fan& fan = fans_[index];
    for (uint32_t group = fan.first_group; group < fan.end_group; ++group) {
      priorities_[group] = priorities_[group] < kTaken
                               ? Price(fan, exits_[group])
                               : priorities_[group];
    }
    OfferCheapestExit(index);
  }
}

void CorridorSearch::OfferCheapestExit(uint32_t index) {
  const Fan& fan = fans_[index];
  if (!fan.priced) {
    Push(KeyOf(Bound(fan), ~index), index);
    return;
  }
  Lanes least = Splat(kTaken);
  IntLanes least_group{};
  for (uint32_t group = fan.first_group; group < fan.end_group; ++group) {
    least_group = priorities_[group] < least
                      ? IntLanes{} + static_cast<int>(group)
                      : least_group;
    least = Min(priorities_[group], least);
  }
  const auto key_of = [&](size_t lane) {
    return KeyOf(least[lane],
                 static_cast<uint64_t>(least_group[lane]) * kLanes + lane);
  };
  const uint64_t key = std::min({key_of(0), key_of(1), key_of(2), key_of(3)});
  if (key >= KeyOf(kTaken, 0)) return;
  Push(key, index);

  const auto exit = static_cast<uint32_t>(key);
  if (const Box& next = *exits_[exit / kLanes].into[exit % kLanes];
      next.is_baked()) {
    __builtin_prefetch(&view_->layer().landmarks().at(next.id));
    __builtin_prefetch(view_->layer().graph().neighbours(next.id).data());
  }
}

void CorridorSearch::Push(uint64_t key, uint32_t fan) {
  offers_.push_back({key, fan});
  std::push_heap(offers_.begin(), offers_.end());
}

void CorridorSearch::TakeCheapestOffer() {
  std::pop_heap(offers_.begin(), offers_.end());
  const Offer offer = offers_.back();
  offers_.pop_back();
  Fan& fan = fans_[offer.fan];
  if (!fan.priced) {
    PriceFan(fan);
    OfferCheapestExit(offer.fan);
    return;
  }
  const size_t group = static_cast<uint32_t>(offer.key) / kLanes;
  const size_t lane = offer.key % kLanes;
  priorities_[group][lane] = kTaken;
  OfferCheapestExit(offer.fan);

  const Crossings& exits = exits_[group];
  const Box& next = *exits.into[lane];
  if (closed_.Contains(next, next.id)) return;
  Enter(next, exits.point(lane), visits_[fan.visit].cost + exits.step[lane],
        fan.visit);
}

uint32_t CorridorSearch::Foremost() const {
  if (IsTarget(*visits_.back().box)) return entered() - 1;
  // Once all is searched, or where there is no estimate, distance is the guide.
  const auto left = [&](const Visit& visit) {
    return exhausted_ || cost_.straight_weight == 0
               ? glm::distance(target_.EndIn(visit.box->voxels), target_.center)
               : visit.remaining;
  };
  return static_cast<uint32_t>(
      std::min_element(
          visits_.begin(), visits_.end(),
          [&](const Visit& a, const Visit& b) { return left(a) < left(b); }) -
      visits_.begin());
}

void CorridorSearch::GetCorridor(std::vector<VoxelBox>& corridor,
                                 Line& entries) const {
  corridor.clear();
  entries.clear();
  TraceBack(Foremost(), [&](const Box& each, const GridPoint& entry) {
    corridor.push_back(each.voxels);
    entries.push_back(entry);
  });
  std::reverse(corridor.begin(), corridor.end());
  std::reverse(entries.begin(), entries.end());
}

}  // namespace airlane
