// Sets up and runs the A* for a flight, and smooths the corridor of boxes that
// it finds into a clear line. If a search runs long, this checks whether the
// target is reachable at all, and may restart the search with a coarse route as
// its guide.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/base/interrupt.h"
#include "engine/base/limits.h"
#include "engine/search/astar/coarse_route.h"
#include "engine/search/astar/corridor_search.h"
#include "engine/search/search_options.h"
#include "engine/search/smoothing/string_puller.h"
#include "engine/world/zone_costs.h"

namespace airlane {

// All the searches of one leg share one budget of expansions. A RouteFinder
// reuses its memory. One thread at a time.
class RouteFinder {
 public:
  // A Trace, in grid space.
  struct Record {
    std::vector<VoxelBox> cells;
    Line raw_line;
  };

  // The settings for one leg. What they point to must outlive its searches.
  struct Settings {
    uint32_t budget = limits::kExpansions;
    const SearchOptions* options = nullptr;
    const ZoneCosts* zone_costs = nullptr;
    bool for_curve = false;    // See SmoothingSpace.
    Record* record = nullptr;  // Null for none.
  };

  enum class Outcome {
    kArrived,
    kOutOfBudget,
    kOutOfBand,    // Every route leaves the target's band.
    kUnreachable,  // There is no route at all.
  };
  enum class Zones {
    kIgnored,
    kPriced,
    kAvoided,  // A brief search for a way around; smoothed by real costs.
  };

  explicit RouteFinder(const SearchCost& cost) : cost_(cost) {}

  void Begin(const Settings& settings) {
    settings_ = settings;
    spent_ = 0;
  }
  const SearchOptions& options() const { return *settings_.options; }
  uint32_t spent() const { return spent_; }

  // Stores the route in `line`. With kOutOfBudget or kOutOfBand, the line leads
  // as near to the target as the search got. With kUnreachable it is unchanged.
  // Fails only if interrupted.
  absl::StatusOr<Outcome> Find(const View& view, const Place& start,
                               const Target& target, Zones zones,
                               Interrupt interrupt, Line& line);

  // After kOutOfBand, all the space that the start can reach within the band.
  std::vector<VoxelBox> ReachedCells() const;

  // Replaces each part of `line` that is blocked in `view` by a detour, and
  // tightens the result within `band`. Returns false if a detour takes too long
  // to find, or if the detours make the line over `longest` times as long.
  bool Repair(const View& view, const Band& band, double longest,
              Interrupt interrupt, Line& line);

  // Lowers the cost, zones included, of a clear line to the target.
  void ReduceCost(const View& view, const Target& target, Line& line) const;

  // Frees the memory that an unusually long search has left.
  void Trim() { search_.Trim(); }

 private:
  using State = CorridorSearch::State;

  struct Query {
    const View& view;
    const Place& start;
    const Target& target;
    SearchCost cost;
    SearchTerms terms;
    uint32_t most_expansions;
    Interrupt interrupt;
  };

  // These three store their result in corridor_ and entries_. They stop when
  // spent_ reaches `limit`.
  absl::StatusOr<Outcome> Search(const Query& query);
  absl::StatusOr<Outcome> FollowCoarseRoute(const Query& query, double length,
                                            uint32_t limit);
  absl::StatusOr<Outcome> FinishSearch(State state, uint32_t limit,
                                       Interrupt interrupt);

  // Lets search_ go on for up to that many expansions, and counts them.
  absl::StatusOr<State> Continue(uint32_t expansions, Interrupt interrupt);

  // The space for smoothing a line through corridor_.
  SmoothingSpace SpaceFor(const View& view, const Place& start,
                          const Target& target, bool for_curve) const {
    return {view.tree(), target.band, start.point,
            target.EndIn(corridor_.back()), for_curve};
  }
  void Smooth(const SmoothingSpace& space, const ZoneCosts* zone_costs,
              Line& line);

  CorridorSearch search_;
  CoarseRoute coarse_route_;
  StringPuller puller_;
  std::vector<VoxelBox> corridor_;
  Line entries_;
  Line repaired_;
  SearchCost cost_;
  Settings settings_;
  uint32_t spent_ = 0;
};

}  // namespace airlane
