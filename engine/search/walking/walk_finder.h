// The search for walkers: runs the A* over slabs, pulls the corridor straight,
// and lays the line on the ground.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "engine/search/astar/corridor_search.h"
#include "engine/search/search_options.h"
#include "engine/surface/drape.h"
#include "engine/surface/taut_walk.h"

namespace airlane {

// Reuses its memory. One thread at a time.
class WalkFinder {
 public:
  using State = CorridorSearch::State;

  // kSearching means that the budget ran out although there is a walk, and
  // `line` then leads as near as the search got. With kExhausted there is no
  // walk, and no line. Fails if interrupted.
  absl::StatusOr<State> Find(const Ground& ground, const Footing& start,
                             const Footing& goal, const SearchOptions& options,
                             uint32_t budget, Interrupt interrupt, Line& line);

  // These describe the last walk. They are 0 and empty if none was found.
  uint32_t expansions() const { return expansions_; }
  std::span<const Footing> corners() const { return corners_; }

  // Runs one Dijkstra search from the goal. For each walker that can reach the
  // goal, it calls `take` with the walker's index and line. During that call,
  // corners() holds the line's corners. Fails if interrupted.
  absl::Status Spread(const Ground& ground, const Footing& goal,
                      std::span<const Footing> walkers, Interrupt interrupt,
                      absl::FunctionRef<void(size_t, const Line&)> take);

  // For a search of the caller's own, and to read what Find() expanded.
  CorridorSearch& search() { return search_; }

 private:
  absl::StatusOr<State> Search(const Ground& ground, const Footing& start,
                               const Footing& goal,
                               const SearchOptions& options, uint32_t budget,
                               Interrupt interrupt);

  // Fills corridor_ with the slabs from that visit back to the search's start.
  void TraceCorridor(uint32_t visit);

  CorridorSearch search_;
  TautWalk taut_;
  Drape drape_;
  std::vector<Box> corridor_;
  std::vector<Footing> corners_;
  uint32_t expansions_ = 0;
};

}  // namespace airlane
