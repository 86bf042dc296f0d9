#include "engine/search/corridor_search.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace airlane {
namespace {

constexpr float kTaken = std::numeric_limits<float>::infinity();

// Most boxes that follow a slanted or curved surface hold fewer voxels.
constexpr float kSmallVolume = 216;

// A rare, huge search should not keep its memory for good.
constexpr size_t kMostGroupsKept = size_t{1} << 17;

}  // namespace

void CorridorSearch::Begin(const View& view, const Place& start,
                           const Target& target, const SearchCost& cost) {
  if (exits_.capacity() > kMostGroupsKept) *this = CorridorSearch();
  visits_.clear();
  exits_.clear();
  priorities_.clear();
  offers_.clear();
  rebuilt_boxes_.clear();
  closed_.Reset(view.layer().graph().size());
  expansions_ = 0;

  view_ = &view;
  start_box_ = start.box;
  target_ = target;
  origin_ = Voxel(start.point);
  goal_ = SearchPoint(target.center - GridPoint(origin_));
  guide_ = LandmarkGuide(view, target, origin_);

  const SearchPoint entry(start.point - GridPoint(origin_));
  const bool winding =
      guide_.Estimate(start_box_, entry) > glm::distance(entry, goal_);
  cost_ = cost;
  haste_ = 1;
  next_hastening_ = winding ? cost_.patience / 4 : cost_.patience;
  guide_weight_ = winding ? cost.winding_weight : cost.landmark_weight;
  Enter(start_box_, entry, 0, 0);
}

CorridorSearch::State CorridorSearch::Continue(uint32_t limit) {
  while (!target_.IsMetIn(visits_.back().box->voxels)) {
    if (expansions_ >= limit) return State::kSearching;
    Expand(expansions_++);
    if (expansions_ == next_hastening_) Hasten();
    while (visits_.size() == expansions_) {
      if (offers_.empty()) return State::kExhausted;
      TakeCheapestOffer();
    }
  }
  return State::kArrived;
}

void CorridorSearch::Enter(const Box& box, const SearchPoint& entry, float cost,
                           uint32_t parent) {
  const float straight = cost_.straight_weight * glm::distance(entry, goal_);
  const float guided = guide_weight_ * guide_.Estimate(box, entry);
  visits_.push_back({&box, entry, cost, std::max(straight, guided),
                     guided > straight, parent});
  closed_.Insert(box);
}

[[gnu::flatten]] void CorridorSearch::Expand(uint32_t index) {
  Visit& visit = visits_[index];
  const size_t count = CollectOpenNeighbours(*visit.box);
  // Fetched together, the landmarks cost one wait rather than one each.
  for (size_t i = 0; visit.guided && i < count; ++i) {
    if (neighbours_[i]->is_baked()) {
      __builtin_prefetch(&view_->layer().landmarks().at(neighbours_[i]->id));
    }
  }
  visit.first_group = static_cast<uint32_t>(exits_.size());
  for (size_t first = 0; first < count; first += kLanes) {
    const auto neighbour = [&](size_t lane) {
      return neighbours_[std::min(first + lane, count - 1)];
    };
    const Crossings& exits = exits_.emplace_back(
        visit.box->voxels,
        std::array{neighbour(0), neighbour(1), neighbour(2), neighbour(3)},
        origin_, visit.entry, goal_);

    const auto in_use = Lanes{0, 1, 2, 3} < static_cast<float>(count - first);
    priorities_.push_back(in_use ? Price(visit, exits) : Splat(kTaken));
  }
  visit.end_group = static_cast<uint32_t>(exits_.size());
  OfferCheapestExit(index);
}

Lanes CorridorSearch::Price(const Visit& visit, const Crossings& exits) const {
  // Reading landmarks costs a cache miss a box, so it waits until they matter.
  Lanes remaining = cost_.straight_weight * exits.rest;
  if (visit.guided) {
    remaining = Max(remaining, guide_weight_ * guide_.Estimate(exits));
  }
  if (haste_ > 1) {
    const auto weight = [&](size_t lane) {
      const VoxelBox& voxels = exits.into[lane]->voxels;
      const glm::vec3 size(voxels.hi - voxels.lo);
      return size.x * size.y * size.z < kSmallVolume ? cost_.small_box_weight
                                                     : 1;
    };
    remaining *= haste_ * Lanes{weight(0), weight(1), weight(2), weight(3)};
  }
  return visit.cost + exits.step + remaining;
}

// Raises the weights, and prices every exit that is still open anew.
void CorridorSearch::Hasten() {
  haste_ = std::min(haste_ * cost_.haste_step, cost_.most_haste);
  next_hastening_ = haste_ < cost_.most_haste ? 4 * expansions_ : 0;
  offers_.clear();
  for (uint32_t index = 0; index < expansions_; ++index) {
    const Visit& visit = visits_[index];
    for (uint32_t group = visit.first_group; group < visit.end_group; ++group) {
      priorities_[group] = priorities_[group] < kTaken
                               ? Price(visit, exits_[group])
                               : priorities_[group];
    }
    OfferCheapestExit(index);
  }
}

size_t CorridorSearch::CollectOpenNeighbours(const Box& box) {
  const BoxGraph& graph = view_->layer().graph();
  size_t count = 0;
  view_->ForEachNeighbour(box, [&](const Box& neighbour) {
    if (count == neighbours_.size()) neighbours_.resize(2 * count + 16);
    neighbours_[count] = neighbour.is_baked()
                             ? &graph.box(neighbour.id)
                             : &rebuilt_boxes_.emplace_back(neighbour);
    // No branch, which would be hard to predict.
    count += closed_.Contains(neighbour) ? 0U : 1U;
  });
  return count;
}

void CorridorSearch::OfferCheapestExit(uint32_t index) {
  const Visit& visit = visits_[index];
  Lanes least = Splat(kTaken);
  IntLanes least_group{};
  for (uint32_t group = visit.first_group; group < visit.end_group; ++group) {
    least_group = priorities_[group] < least
                      ? IntLanes{} + static_cast<int>(group)
                      : least_group;
    least = Min(priorities_[group], least);
  }
  const auto key_of = [&](size_t lane) {
    return uint64_t{std::bit_cast<uint32_t>(float{least[lane]})} << 32 |
           (static_cast<uint64_t>(least_group[lane]) * kLanes + lane);
  };
  const uint64_t key = std::min({key_of(0), key_of(1), key_of(2), key_of(3)});
  if (key >> 32 == std::bit_cast<uint32_t>(kTaken)) return;
  offers_.push_back({key, index});
  std::push_heap(offers_.begin(), offers_.end());

  const auto exit = static_cast<uint32_t>(key);
  if (const Box& next = *exits_[exit / kLanes].into[exit % kLanes];
      next.is_baked()) {
    __builtin_prefetch(&view_->layer().landmarks().at(next.id));
    __builtin_prefetch(view_->layer().graph().neighbours(next.id).data());
  }
}

void CorridorSearch::TakeCheapestOffer() {
  std::pop_heap(offers_.begin(), offers_.end());
  const Offer offer = offers_.back();
  offers_.pop_back();
  const size_t group = static_cast<uint32_t>(offer.key) / kLanes;
  const size_t lane = offer.key % kLanes;
  priorities_[group][lane] = kTaken;
  OfferCheapestExit(offer.visit);

  const Crossings& exits = exits_[group];
  if (closed_.Contains(*exits.into[lane])) return;
  Enter(*exits.into[lane], exits.point(lane),
        visits_[offer.visit].cost + exits.step[lane], offer.visit);
}

void CorridorSearch::GetCorridor(std::vector<VoxelBox>& corridor) const {
  const Visit* visit = &visits_.back();
  if (!target_.IsMetIn(visit->box->voxels)) {
    visit = &*std::min_element(visits_.begin(), visits_.end(),
                               [](const Visit& a, const Visit& b) {
                                 return a.remaining < b.remaining;
                               });
  }
  corridor = {visit->box->voxels};
  while (visit != visits_.data()) {
    visit = &visits_[visit->parent];
    corridor.push_back(visit->box->voxels);
  }
  std::reverse(corridor.begin(), corridor.end());
}

}  // namespace airlane
