#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/base/tournament.h"
#include "engine/graph/view.h"
#include "engine/search/astar/closed_boxes.h"
#include "engine/search/astar/crossings.h"
#include "engine/search/astar/landmark_guide.h"
#include "engine/search/astar/place.h"
#include "engine/search/astar/search_terms.h"
#include "engine/search/search_options.h"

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
  // terms have cells, and the search then has no landmarks.
  void Begin(const View* view, const Place& start, const Target& target,
             const SearchCost& cost, const SearchTerms& terms);

  // Frees what a rare, huge search has left. Begin() must come next.
  void Trim();

  // Searches on until expansions() reaches `limit`.
  State Continue(uint32_t limit);

  // The same, but polls `interrupt` as it goes. Fails only if that fires.
  absl::StatusOr<State> Continue(uint32_t limit, Interrupt interrupt);

  // Of the route's length, from the start and with no weight.
  double first_estimate() const { return first_estimate_; }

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
    SearchPoint aim;  // The target, or the next turn of the course.
    float beyond;     // From `aim` to the target.
    float cost;       // From the start to `entry`.
    float remaining;  // The weighted estimate from there to the target.
    bool guided;      // Whether that came from the landmarks.
    uint32_t parent;
  };

  // The exits of one visit into either its bulky or its lesser neighbours.
  struct ExitSet {
    uint32_t visit;
    Bulk least_bulky;  // What counted as bulky at the expansion.
    bool into_lesser;
  };

  // An entry of the open list: up to four exits of a set, or all of a set that
  // has no prices yet.
  struct OpenEntry {
    static constexpr uint32_t kUnpriced = ~uint32_t{0};

    Lanes priorities;  // Infinite once taken.
    ExitSet set;
    uint32_t exits;  // In exits_.
  };

  bool IsTarget(const Box& box) const {
    const Box& target = target_.place.box;
    if (box.is_baked() && target.is_baked()) return box.id == target.id;
    return target_.IsMetIn(box.voxels) && box.is_slab() == target.is_slab();
  }
  void Enter(const Box& box, const SearchPoint& entry, float cost,
             uint32_t parent);
  void Expand(uint32_t visit);
  // Returns whether the visit may have an open exit into a lesser box.
  bool OpenExits(const ExitSet& set);
  // These list the set's open neighbours in gathered_, and return how many.
  size_t GatherBoxes(const ExitSet& set, bool& any_lesser);
  size_t GatherCells(const ExitSet& set, bool& any_lesser);
  void GatherCopy(const Box& box, const ExitSet& set, size_t& count,
                  bool& any_lesser);
  Lanes Price(const ExitSet& set, const Crossings& exits) const;
  float Bound(const ExitSet& set) const;
  float WeightOf(const ExitSet& set) const;
  void RaiseWeights();
  void Open(const OpenEntry& entry);
  void TakeCheapestExit();

  LandmarkGuide guide_;
  const View* view_ = nullptr;
  SearchTerms terms_;
  double first_estimate_ = 0;
  Target target_;
  Box start_box_;
  Voxel origin_{0};

  SearchCost cost_;
  float guide_weight_ = 1;
  float haste_ = 1;
  uint32_t expansions_ = 0;
  uint32_t next_raise_ = 0;  // The expansions at which the weights next rise.
  bool exhausted_ = false;

  std::vector<Visit> visits_;
  std::vector<Crossings> exits_;
  std::vector<OpenEntry> open_;
  Tournament ranks_;  // Of the cheapest exit of each open entry.
  ClosedBoxes closed_;
  Neighbours neighbours_;
  std::vector<const Box*> gathered_;
  std::deque<Box> copies_;  // Of the gathered boxes that no graph stores.
};

}  // namespace airlane
