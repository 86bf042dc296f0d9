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
#include "engine/world/tolls.h"

namespace airlane {

// Finds clear lines between places. All the searches of one leg draw on one
// budget. It reuses its memory. One thread at a time.
class RouteFinder {
 public:
  // A Trace, in grid space.
  struct Record {
    std::vector<VoxelBox> cells;
    Line raw_line;
  };

  // How one leg's searches go. What it points to must outlast them.
  struct Settings {
    uint32_t budget = limits::kExpansions;
    const SearchOptions* options = nullptr;
    const Tolls* zone_costs = nullptr;
    bool for_curve = false;    // See Leeway.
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
    kAvoided,  // A brief search for a way round them. Its line is priced.
  };

  explicit RouteFinder(const SearchCost& cost) : cost_(cost) {}

  void Begin(const Settings& settings) {
    settings_ = settings;
    spent_ = 0;
  }
  const SearchOptions& options() const { return *settings_.options; }
  uint32_t spent() const { return spent_; }

  // Unless it arrives or the target is sealed off, `line` leads as near to the
  // target as the search got. Fails only if interrupted.
  absl::StatusOr<Outcome> Find(const View& view, const Place& start,
                               const Target& target, Zones zones,
                               Interrupt interrupt, Line& line);

  // After kOutOfBand, all the space that the start can reach within the band.
  std::vector<VoxelBox> ReachedCells() const;

  // Gives each stretch of `line` that is blocked in `view` a detour, and
  // returns true, if they are all quick to find and make it at most `longest`
  // times as long.
  bool Repair(const View& view, const Band& band, double longest,
              Interrupt interrupt, Line& line);

  // Lowers the cost, zones included, of a clear line to the target.
  void ReduceCost(const View& view, const Target& target, Line& line) const;

  // Frees what a rare, huge search has left.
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

  // These leave what they found in corridor_ and entries_. `limit` is for
  // spent_.
  absl::StatusOr<Outcome> Search(const Query& query);
  absl::StatusOr<Outcome> FollowCoarseRoute(const Query& query, double length,
                                            uint32_t limit);
  absl::StatusOr<Outcome> FinishSearch(State state, uint32_t limit,
                                       Interrupt interrupt);

  // Lets search_ go on for up to that many expansions, and counts them.
  absl::StatusOr<State> Continue(uint32_t expansions, Interrupt interrupt);

  // For the line through that corridor.
  SmoothingSpace SpaceFor(const View& view, const Place& start,
                          const Target& target, bool for_curve) const {
    return {view.tree(), target.band, start.point,
            target.EndIn(corridor_.back()), for_curve};
  }
  void Smooth(const SmoothingSpace& space, const Tolls* zone_costs, Line& line);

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
