#include "engine/search/astar/corridor_search.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "engine/base/invariant.h"
#include "engine/base/prefetch.h"

namespace airlane {
namespace {

// The priority of an exit that has been taken, or of an unused lane.
constexpr float kTaken = std::numeric_limits<float>::infinity();

// Only routes longer than this many voxels use the landmarks. Their estimate
// can be a dozen voxels off, which on a short route would hide the best way.
constexpr double kLongRoute = 128;

constexpr uint32_t kExpansionsPerPoll = 32;

// Trim() frees the memory once the open list has room for more entries.
constexpr size_t kMaxEntriesKept = size_t{1} << 15;

// Returns an exit's key in the priority queue. The high half is the priority's
// bits, which sort as the float does. The low half is the exit's position in
// the open list, which depends only on the view, so ties break reproducibly.
uint64_t KeyOf(float priority, uint64_t position) {
  return uint64_t{std::bit_cast<uint32_t>(priority)} << 32 | position;
}

uint64_t SmallestKeyOf(Lanes priorities, size_t entry) {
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
  AIRLANE_ASSERT(view != nullptr || terms.cells != nullptr);
  visits_.clear();
  exits_.clear();
  open_.clear();
  queue_.Reset();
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
  weight_scale_ = 1;
  next_raise_ = cost.raise_weights_after;
  first_estimate_ = glm::distance(start.point, target.place.point);
  if (view != nullptr && view->has_landmarks() && cost.landmark_weight > 0) {
    guide_ = LandmarkGuide(*view, target, origin_);
    const double guided = guide_.Estimate(start_box_, entry);
    if (guided > kLongRoute) {
      // The route must wind if the landmarks' estimate exceeds the straight
      // one.
      const bool winding = guided > first_estimate_;
      guide_weight_ = winding ? cost.winding_weight : cost.landmark_weight;
      if (winding) next_raise_ /= 4;
    }
    first_estimate_ = std::max(first_estimate_, guided);
  }
  Enter(start_box_, entry, 0, 0);
}

void CorridorSearch::Trim() {
  if (open_.capacity() > kMaxEntriesKept) *this = CorridorSearch();
}

CorridorSearch::State CorridorSearch::Continue(uint32_t limit) {
  AIRLANE_ASSERT(!visits_.empty());  // Begin() has been called.
  while (!IsTarget(*visits_.back().box)) {
    if (expansions_ >= limit) return State::kSearching;
    Expand(expansions_++);
    if (expansions_ == next_raise_) RaiseWeights();
    // Take exits until one leads into a box that has not been visited.
    while (visits_.size() == expansions_) {
      exhausted_ = queue_.least() >= KeyOf(kTaken, 0);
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
    state = Continue(expansions_ +
                     std::min(kExpansionsPerPoll, limit - expansions_));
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
  Bulk min_bulk = weight_scale_ > 1 ? Bulk::kLarge : Bulk::kSmall;
  if (!cost_.prefers_large_boxes) min_bulk = Bulk::kSpeck;
  if (!OpenExits({visit, min_bulk, false})) return;
  const ExitSet deferred{visit, min_bulk, true};
  Open({Lanes(LowerBound(deferred), kTaken, kTaken, kTaken), deferred,
        OpenEntry::kDeferred});
}

size_t CorridorSearch::GatherBoxes(const ExitSet& set, bool& any_deferred) {
  const Visit& visit = visits_[set.visit];
  const BoxGraph& graph = view_->layer().graph();
  const Landmarks& landmarks = view_->layer().landmarks();
  view_->GetNeighbours(*visit.box, neighbours_);
  const std::span<const Link> links = neighbours_.baked;
  if (gathered_.size() < links.size()) gathered_.resize(links.size());
  size_t count = 0;
  const bool any_replaced = !neighbours_.replaced.empty();
  const auto gather = [&, guided = visit.guided](Link link) {
    // Prefetching lets the cache misses of all the neighbours overlap.
    gathered_[count] = &graph.box(link.id());
    PrefetchMemory(gathered_[count]);
    if (guided) PrefetchMemory(&landmarks.at(link.id()));
    if (any_replaced && neighbours_.IsReplaced(link.id())) return;
    count += closed_.Contains(link.id()) ? 0U : 1U;
  };
  // The links are sorted by size class, so each set is one end of the list.
  const Bulk least = set.min_bulk;
  if (set.deferred) {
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
  any_deferred = !links.empty() && links.back().bulk() < least;
  for (const Box& other : neighbours_.others) {
    GatherCopy(other, set, count, any_deferred);
  }
  return count;
}

[[gnu::noinline]] size_t CorridorSearch::GatherCells(const ExitSet& set,
                                                     bool& any_deferred) {
  size_t count = 0;
  terms_.cells->VisitNeighbours(*visits_[set.visit].box, [&](const Box& cell) {
    GatherCopy(cell, set, count, any_deferred);
  });
  return count;
}

[[gnu::noinline]] void CorridorSearch::GatherCopy(const Box& box,
                                                  const ExitSet& set,
                                                  size_t& count,
                                                  bool& any_deferred) {
  const bool is_small = BulkOf(box.voxels) < set.min_bulk;
  any_deferred |= is_small;
  if (is_small != set.deferred || closed_.Contains(box)) return;
  if (gathered_.size() == count) gathered_.emplace_back();
  gathered_[count++] = &copies_.emplace_back(box);
}

[[gnu::flatten, gnu::noinline]] bool CorridorSearch::OpenExits(
    const ExitSet& set) {
  const Visit& visit = visits_[set.visit];
  bool any_deferred = false;
  const size_t count = terms_.cells != nullptr ? GatherCells(set, any_deferred)
                                               : GatherBoxes(set, any_deferred);
  const VoxelBox extent = terms_.cells != nullptr
                              ? terms_.cells->ExtentOf(*visit.box)
                              : visit.box->voxels;
  for (size_t first = 0; first < count; first += kLanes) {
    // Unused lanes repeat the last neighbour.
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

    const Lanes in_use = Lanes(0, 1, 2, 3) < static_cast<float>(count - first);
    Open({Select(in_use, Priorities(set, exits), kTaken), set,
          static_cast<uint32_t>(exits_.size() - 1)});
    if (terms_.cells != nullptr) continue;
    // Any of these may be entered next, so start to load their data.
    for (const Box* next : exits.into) {
      if (next->is_baked()) view_->layer().Prefetch(next->id);
    }
  }
  return any_deferred;
}

// The factor on the estimate of the remaining distance, for a set's exits.
float CorridorSearch::WeightOf(const ExitSet& set) const {
  if (!set.deferred) return weight_scale_;
  return weight_scale_ > 1 ? weight_scale_ * cost_.small_box_weight
                           : cost_.tiny_box_weight;
}

// A*'s f = g + h for four exits, with weights on both terms.
Lanes CorridorSearch::Priorities(const ExitSet& set,
                                 const Crossings& exits) const {
  const Visit& visit = visits_[set.visit];
  Lanes remaining = cost_.straight_weight * (exits.rest + visit.beyond);
  // Reading a box's landmarks costs a cache miss, so they are read only where
  // they gave the larger estimate for the box being left.
  if (visit.guided) {
    remaining = Max(remaining, guide_weight_ * guide_.Estimate(exits));
  }
  Lanes weight = WeightOf(set);
  if (weight_scale_ > 1 && !set.deferred && set.min_bulk == Bulk::kSmall) {
    // The visit was expanded before the weights first rose, when Bulk::kSmall
    // still counted as big. Such boxes get their extra weight here.
    const Lanes volume = BoxLanes(exits.into, origin_).volume();
    weight = weight * Select(volume < kLargeVolume, cost_.small_box_weight, 1);
  }
  return (visit.cost + exits.step) * cost_.travelled_weight +
         remaining * weight;
}

// The priority of a deferred set: that of an imaginary exit that gets as much
// closer to the target as is possible within the box.
float CorridorSearch::LowerBound(const ExitSet& set) const {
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

// Makes a long search greedier, and recomputes the priority of every open exit.
[[gnu::flatten]] void CorridorSearch::RaiseWeights() {
  weight_scale_ =
      std::min(weight_scale_ * cost_.weight_growth, cost_.max_weight_growth);
  next_raise_ = weight_scale_ < cost_.max_weight_growth ? 4 * expansions_ : 0;
  queue_.SetFirst(open_.size(), [&](size_t index) {
    OpenEntry& entry = open_[index];
    const Lanes raised = entry.exits == OpenEntry::kDeferred
                             ? Lanes(LowerBound(entry.set))
                             : Priorities(entry.set, exits_[entry.exits]);
    entry.priorities =
        Select(entry.priorities < kTaken, raised, entry.priorities);
    return SmallestKeyOf(entry.priorities, index);
  });
}

void CorridorSearch::Open(const OpenEntry& entry) {
  queue_.Add(open_.size(), SmallestKeyOf(entry.priorities, open_.size()));
  open_.push_back(entry);
}

[[gnu::flatten]] void CorridorSearch::TakeCheapestExit() {
  const auto position = static_cast<uint32_t>(queue_.least());
  const size_t lane = position % kLanes;
  const size_t index = position / kLanes;
  AIRLANE_ASSERT(index < open_.size());
  const OpenEntry entry = open_[index];
  const Lanes taken = Lanes(0, 1, 2, 3) == static_cast<float>(lane);
  const Lanes left = Select(taken, kTaken, entry.priorities);
  open_[index].priorities = left;
  queue_.Set(index, SmallestKeyOf(left, index));
  if (entry.exits == OpenEntry::kDeferred) {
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
  // Compare visits by their estimates. If the search is exhausted or uses no
  // estimate, compare by the straight distance from each box to the target.
  const auto left = [&](const Visit& visit) {
    return exhausted_ || cost_.straight_weight == 0
               ? glm::distance(target_.EndIn(visit.box->voxels),
                               target_.place.point)
               : visit.remaining;
  };
  const auto nearest = std::ranges::min_element(visits_, {}, left);
  return static_cast<uint32_t>(nearest - visits_.begin());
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
  std::ranges::reverse(corridor);
  std::ranges::reverse(entries);
}

}  // namespace airlane
