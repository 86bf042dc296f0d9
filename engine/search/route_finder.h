#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "engine/base/interrupt.h"
#include "engine/search/corridor_search.h"
#include "engine/search/string_puller.h"

namespace airlane {

// A polyline in grid space.
using Line = std::vector<GridPoint>;

// Finds clear lines between places. All the searches of one request draw on one
// budget. It reuses its memory. One thread at a time.
class RouteFinder {
 public:
  static constexpr uint32_t kNoLimit = std::numeric_limits<uint32_t>::max();

  explicit RouteFinder(const SearchCost& cost) : cost_(cost) {}

  void ResetBudget(uint32_t expansions) {
    budget_ = expansions;
    spent_ = 0;
  }
  uint32_t spent() const { return spent_; }

  // By the search that is running, for its interrupt to read.
  uint32_t expanded() const { return search_.expansions(); }

  // Returns whether it arrived. If the budget ran out first, `line` leads as
  // near to the target as the search got. Fails only if interrupted.
  absl::StatusOr<bool> Find(const View& view, const Place& start,
                            const Target& target, Interrupt interrupt,
                            Line& line);

  // Gives each stretch of `line` that is blocked in `view` a detour, and
  // returns true, if they are all quick to find and add little to its length.
  // Before a detour to the very end, it asks whether that `may_be_reached`.
  bool Mend(const View& view, absl::FunctionRef<bool()> may_be_reached,
            Interrupt interrupt, Line& line);

 private:
  absl::StatusOr<bool> Search(const View& view, const Place& start,
                              const Target& target, uint32_t most_expansions,
                              Interrupt interrupt);

  // Through the last search's corridor.
  Line& Pull(const View& view, const Place& start, const Target& target);

  CorridorSearch search_;
  StringPuller puller_;
  std::vector<VoxelBox> corridor_;
  Line mended_;
  SearchCost cost_;
  uint32_t budget_ = kNoLimit;
  uint32_t spent_ = 0;
};

// Cuts a line off before its first blocked segment, but leaves it two points.
void KeepClearPart(const Octree& tree, Line& line);

}  // namespace airlane
