#include "engine/search/pathfinder.h"

#include "engine/search/planning/planner.h"

namespace airlane {

Pathfinder::Pathfinder(const SearchCost& cost, uint32_t max_expansions)
    : planner_(std::make_unique<Planner>(cost, max_expansions)) {}

Pathfinder::Pathfinder(Pathfinder&&) noexcept = default;
Pathfinder& Pathfinder::operator=(Pathfinder&&) noexcept = default;
Pathfinder::~Pathfinder() = default;

Path Pathfinder::Find(const Snapshot& snapshot, const PathRequest& request) {
  return *Find(snapshot, request, NeverInterrupt);
}

absl::StatusOr<Path> Pathfinder::Find(const Snapshot& snapshot,
                                      const PathRequest& request,
                                      Interrupt interrupt) {
  return planner_->Find(snapshot, planner_->Parse(snapshot, request),
                        interrupt);
}

absl::StatusOr<std::vector<Path>> Pathfinder::FindGroup(
    const Snapshot& snapshot, const GroupRequest& group, Interrupt interrupt) {
  return planner_->FindGroup(snapshot, group, interrupt);
}

}  // namespace airlane
