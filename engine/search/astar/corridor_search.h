// The engine's one A*. It finds a corridor: a chain of neighbouring boxes from
// a start to a target, which smoothing then turns into a path.
//
//   search.Begin(&view, start, target, SearchCost(), SearchTerms());
//   if (search.Continue(budget) == CorridorSearch::State::kArrived) {
//     search.GetCorridor(search.Foremost(), corridor, entries);
//   }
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

// The search enters each box once, which is called a visit. It enters at the
// point of the portal that is best for the way from the previous entry point to
// the target, so costs follow any-angle lengths however large the boxes are.
//
// The open list holds exits: portals from a visited box into its neighbours.
// Most exits are never taken, so an expansion spends little on them:
//  - Exits into big neighbours get their priorities four at a time, with SIMD.
//    Each group of four is one entry of the open list.
//  - Exits into small neighbours are deferred. They share one entry, with a
//    lower bound on their priorities, and are evaluated only if that entry
//    reaches the front.
//
// Distances are in voxels. The object owns its memory and reuses it from search
// to search. Only one thread may use it at a time.
class CorridorSearch {
 public:
  enum class State { kSearching, kArrived, kExhausted };

  // `view` and whatever `terms` points to must outlive the search. `view` may
  // be null if `terms.cells` is set, and the search then uses no landmarks.
  void Begin(const View* view, const Place& start, const Target& target,
             const SearchCost& cost, const SearchTerms& terms);

  // Frees the memory if a search has made it unusually large. The next call
  // must be to Begin().
  void Trim();

  // Searches until it reaches the target, runs out of boxes, or expansions()
  // reaches `limit`.
  State Continue(uint32_t limit);

  // The same, but polls `interrupt` as it goes. Fails only if that fires.
  absl::StatusOr<State> Continue(uint32_t limit, Interrupt interrupt);

  // The unweighted estimate of the route's length, made at the start.
  double first_estimate() const { return first_estimate_; }

  uint32_t expansions() const { return expansions_; }

  // Visits are numbered in order, from 0 for the start's box to entered() - 1.
  uint32_t entered() const { return static_cast<uint32_t>(visits_.size()); }
  const Box& box(uint32_t visit) const { return *visits_[visit].box; }
  uint32_t parent(uint32_t visit) const { return visits_[visit].parent; }
  float cost(uint32_t visit) const { return visits_[visit].cost; }
  GridPoint entry(uint32_t visit) const {
    return GridPoint(visits_[visit].entry) + GridPoint(origin_);
  }

  // Returns the visit that reached the target or, if none has, the visit that
  // seems nearest to it.
  uint32_t Foremost() const;

  // Calls `step(box, entry_point)` for each box from `visit` back to the start.
  template <typename Step>
  void TraceBack(uint32_t visit, Step step) const {
    for (;; visit = visits_[visit].parent) {
      step(box(visit), entry(visit));
      if (visit == 0) return;
    }
  }

  // Lists the boxes from the start to `visit`, and the entry point of each.
  void GetCorridor(uint32_t visit, std::vector<VoxelBox>& corridor,
                   Line& entries) const;

 private:
  // A box that the search has entered. All but the last are expanded.
  struct Visit {
    const Box* box;
    SearchPoint entry;
    SearchPoint aim;  // The target, or the next bend of a coarse route.
    float beyond;     // From `aim` to the target.
    float cost;       // From the start to `entry`.
    float remaining;  // The weighted estimate from there to the target.
    bool guided;      // Whether `remaining` came from the landmarks.
    uint32_t parent;
  };

  // The exits of one visit into either its big or its small neighbours.
  struct ExitSet {
    uint32_t visit;
    Bulk min_bulk;  // The smallest class that counted as big at expansion.
    bool deferred;  // Whether these lead into the small neighbours.
  };

  // An entry of the open list: up to four exits of a set, or a whole deferred
  // set that has not been evaluated yet.
  struct OpenEntry {
    static constexpr uint32_t kDeferred = ~uint32_t{0};

    Lanes priorities;  // Infinite for an exit that is taken or absent.
    ExitSet set;
    uint32_t exits;  // An index into exits_, or kDeferred.
  };

  bool IsTarget(const Box& box) const {
    const Box& target = target_.place.box;
    if (box.is_baked() && target.is_baked()) return box.id == target.id;
    return target_.IsMetIn(box.voxels) && box.is_slab() == target.is_slab();
  }
  void Enter(const Box& box, const SearchPoint& entry, float cost,
             uint32_t parent);
  void Expand(uint32_t visit);
  // Adds the set's exits to the open list. Returns whether the visit may also
  // have exits into small boxes.
  bool OpenExits(const ExitSet& set);
  // These two list the set's unvisited neighbours in gathered_, and return how
  // many there are. They read the view and `terms_.cells` respectively.
  size_t GatherBoxes(const ExitSet& set, bool& any_deferred);
  size_t GatherCells(const ExitSet& set, bool& any_deferred);
  // Appends a copy of a temporary box to gathered_, if it belongs to the set.
  void GatherCopy(const Box& box, const ExitSet& set, size_t& count,
                  bool& any_deferred);
  Lanes Priorities(const ExitSet& set, const Crossings& exits) const;
  float LowerBound(const ExitSet& set) const;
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
  float guide_weight_ = 1;  // Of the landmarks' estimate. 0 turns it off.
  float weight_scale_ = 1;  // RaiseWeights() increases it in a long search.
  uint32_t expansions_ = 0;
  uint32_t next_raise_ = 0;  // The expansion count for RaiseWeights().
  bool exhausted_ = false;

  std::vector<Visit> visits_;
  std::vector<Crossings> exits_;
  std::vector<OpenEntry> open_;
  Tournament queue_;  // Slot i has the key of the cheapest exit of open_[i].
  ClosedBoxes closed_;
  Neighbours neighbours_;
  std::vector<const Box*> gathered_;
  std::deque<Box> copies_;  // Owns the gathered boxes that no graph stores.
};

}  // namespace airlane
