#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/base/tournament.h"
#include "engine/graph/view.h"
#include "engine/search/closed_boxes.h"
#include "engine/search/crossings.h"
#include "engine/search/landmark_guide.h"
#include "engine/search/place.h"
#include "engine/search/search_cost.h"
#include "engine/search/search_terms.h"

namespace airlane {

// A* over boxes. A box is entered at the point of its portal that is best for
// the way from the previous point to the target, so costs follow any-angle
// lengths however large the boxes are.
//
// Most portals are never taken, so they get the least work. An expansion prices
// the exits into bulky boxes four at a time, and queues each four as one. The
// exits into lesser boxes are all queued as one, at a bound on their prices,
// and are looked at only if that comes up.
//
// It owns its memory and reuses it from search to search. One thread at a time.
class CorridorSearch {
 public:
  enum class State { kSearching, kArrived, kExhausted };

  // `view` and the terms must outlive the search. The view may be null if the
  // terms have cells, none of them baked, and no landmark has any weight.
  void Begin(const View* view, const Place& start, const Target& target,
             const SearchCost& cost, const SearchTerms& terms);

  // Searches on until expansions() reaches `limit`.
  State Continue(uint32_t limit);

  // The same, but polls `interrupt` as it goes. Fails only if that fires.
  absl::StatusOr<State> Continue(uint32_t limit, Interrupt interrupt);

  uint32_t expansions() const { return expansions_; }

  // The boxes that it has entered are numbered from 0, the start's, in order.
  uint32_t entered() const { return static_cast<uint32_t>(visits_.size()); }
  const Box& box(uint32_t visit) const { return *visits_[visit].box; }
  uint32_t parent(uint32_t visit) const { return visits_[visit].parent; }
  float cost(uint32_t visit) const { return visits_[visit].cost; }
  GridPoint entry(uint32_t visit) const {
    return GridPoint(visits_[visit].entry) + GridPoint(origin_);
  }

  // That of the target or, before it arrives, the one that seems nearest.
  uint32_t Foremost() const;

  // Shows `step` each box from that one back to the start's, and where the
  // search entered it.
  template <typename Step>
  void TraceBack(uint32_t visit, Step step) const {
    for (;; visit = visits_[visit].parent) {
      step(box(visit), entry(visit));
      if (visit == 0) return;
    }
  }

  // The neighbouring boxes from the start to that one, and those entries.
  void GetCorridor(uint32_t visit, std::vector<VoxelBox>& corridor,
                   Line& entries) const;

 private:
  // A box that the search has entered. All but the last are expanded.
  struct Visit {
    const Box* box;
    SearchPoint entry;
    float cost;       // From the start to `entry`.
    float remaining;  // The weighted estimate from there to the target.
    bool guided;      // Whether that came from the landmarks.
    uint32_t parent;
  };

  // The exits of one visit into either its bulky or its lesser neighbours.
  struct Fan {
    uint32_t visit;
    Bulk least_bulky;  // What counted as bulky at the expansion.
    bool into_lesser;
  };

  // Up to four exits of a fan, or all of a fan that has no prices yet.
  struct Offer {
    static constexpr uint32_t kUnpriced = ~uint32_t{0};

    Lanes priorities;  // Infinite once taken.
    Fan fan;
    uint32_t exits;  // In exits_.
  };

  bool IsTarget(const Box& box) const {
    return target_.IsMetIn(box.voxels) &&
           box.is_slab() == target_.place.box.is_slab();
  }
  void Enter(const Box& box, const SearchPoint& entry, float cost,
             uint32_t parent);
  void Expand(uint32_t index);
  // Returns whether the visit may have an open exit into a lesser box.
  bool PriceFan(const Fan& fan);
  // These list the fan's open neighbours in neighbours_, and return how many.
  size_t GatherBaked(const Fan& fan, bool& any_lesser);  // With no obstacles.
  size_t GatherBoxes(const Fan& fan, bool& any_lesser);
  size_t GatherCells(const Fan& fan, bool& any_lesser);
  Lanes Price(const Fan& fan, const Crossings& exits) const;
  float Bound(const Fan& fan) const;
  float WeightOf(const Fan& fan) const;
  void Hasten();
  void Add(const Offer& offer);
  void TakeCheapestOffer();

  LandmarkGuide guide_;
  const View* view_ = nullptr;
  Box start_box_;
  Target target_;
  Voxel origin_{0};
  SearchPoint goal_{0};

  SearchCost cost_;
  SearchTerms terms_;
  bool exhausted_ = false;
  float guide_weight_ = 1;
  float haste_ = 1;
  uint32_t expansions_ = 0;
  uint32_t next_hastening_ = 0;

  std::vector<Visit> visits_;
  std::vector<Crossings> exits_;
  std::vector<Offer> offers_;
  Tournament ranks_;  // Of the cheapest exit of each offer.
  ClosedBoxes closed_;
  std::vector<const Box*> neighbours_;
  std::deque<Box> cells_;  // Those of terms_.cells that an exit leads into.
};

}  // namespace airlane
