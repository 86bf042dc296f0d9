#include "engine/search/route_finder.h"

#include <algorithm>
#include <optional>

#include "engine/base/status_macros.h"
#include "engine/octree/sight.h"

namespace airlane {
namespace {

// Expansions between two polls of the interrupt.
constexpr uint32_t kRound = 128;

// The expansions that one detour may take, and how many times as long all of
// them may make a line.
constexpr uint32_t kDetourBudget = 96;
constexpr double kLongestMend = 1.01;

}  // namespace

absl::StatusOr<bool> RouteFinder::Find(const View& view, const Place& start,
                                       const Target& target,
                                       Interrupt interrupt, Line& line) {
  AIRLANE_ASSIGN_OR_RETURN(const bool arrived,
                           Search(view, start, target, kNoLimit, interrupt));
  line.swap(Pull(view, start, target));
  return arrived;
}

bool RouteFinder::Mend(const View& view,
                       absl::FunctionRef<bool()> may_be_reached,
                       Interrupt interrupt, Line& line) {
  const Octree& tree = view.tree();
  mended_ = {line.front()};
  for (size_t i = 1; i < line.size(); ++i) {
    if (InSight(tree, line[i - 1], line[i])) {
      mended_.push_back(line[i]);
      continue;
    }
    while (i + 1 < line.size() && !ClearBoxAt(tree, line[i])) ++i;
    const std::optional<Box> before = ClearBoxAt(tree, mended_.back());
    const std::optional<Box> after = ClearBoxAt(tree, line[i]);
    if (!before || !after || (i + 1 == line.size() && !may_be_reached())) {
      return false;
    }
    const Place from{mended_.back(), *before};
    const Target to = Target::At({line[i], *after});
    if (!Search(view, from, to, kDetourBudget, interrupt).value_or(false)) {
      return false;
    }
    const Line& detour = Pull(view, from, to);
    mended_.insert(mended_.end(), detour.begin() + 1, detour.end());
  }
  if (LengthOf(mended_) > kLongestMend * LengthOf(line)) return false;
  line.swap(mended_);
  return true;
}

absl::StatusOr<bool> RouteFinder::Search(const View& view, const Place& start,
                                         const Target& target,
                                         uint32_t most_expansions,
                                         Interrupt interrupt) {
  using State = CorridorSearch::State;
  const uint32_t limit = std::min(most_expansions, budget_ - spent_);
  search_.Begin(view, start, target, cost_);
  while (!interrupt()) {
    const uint32_t done = search_.expansions();
    const State state = search_.Continue(done + std::min(kRound, limit - done));
    if (state != State::kSearching || search_.expansions() == limit) {
      spent_ += search_.expansions();
      return state == State::kArrived;
    }
  }
  return absl::CancelledError("search interrupted");
}

Line& RouteFinder::Pull(const View& view, const Place& start,
                        const Target& target) {
  search_.GetCorridor(corridor_);
  Line& line = puller_.Pull(view.tree(), corridor_, start.point,
                            target.EndIn(corridor_.back()));
  target.Trim(line);
  return line;
}

void KeepClearPart(const Octree& tree, Line& line) {
  for (size_t i = 1; i < line.size(); ++i) {
    if (InSight(tree, line[i - 1], line[i])) continue;
    line[i] = line[i - 1];
    line.resize(std::max<size_t>(i, 2));
    return;
  }
}

}  // namespace airlane
