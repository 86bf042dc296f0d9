#include "engine/runtime/batch_call.h"

#include "absl/strings/str_cat.h"
#include "engine/avoidance/avoid.h"
#include "engine/base/status_macros.h"
#include "engine/flight/route_check.h"
#include "engine/search/planning/request_plan.h"
#include "engine/spatial/surveyor.h"

namespace airlane {
namespace {

void Record(const Path& path, const Workspace& workspace) {
  workspace.observer.RecordPath(path);
  workspace.world.traffic().RecordSearch(Instant::clock::now() -
                                         workspace.arrived);
}

}  // namespace

absl::StatusOr<Path> Workspace::FindPath(
    const absl::StatusOr<PathRequest>& request) const {
  absl::StatusOr<Path> path =
      request.ok() ? pathfinder.Find(snapshot, *request, interrupt)
                   : InvalidPath(request.status(), snapshot.revision());
  if (path.ok()) Record(*path, *this);
  return path;
}

absl::StatusOr<std::vector<Path>> Workspace::FindGroupPaths(
    const GroupRequest& group) const {
  AIRLANE_ASSIGN_OR_RETURN(std::vector<Path> paths,
                           pathfinder.FindGroup(snapshot, group, interrupt));
  for (const Path& path : paths) Record(path, *this);
  return paths;
}

absl::StatusOr<std::optional<Blockage>> Workspace::CheckPath(
    const Route& route, size_t item) const {
  return InContext(absl::StrCat("route ", item),
                   CheckRoute(snapshot, route, interrupt));
}

absl::StatusOr<SpatialAnswer> Workspace::Query(
    const SpatialQuery& query) const {
  auto answer = Surveyor(snapshot, pathfinder, interrupt).AnswerAny(query);
  if (answer.ok()) observer.RecordQuery(query);
  return answer;
}

absl::StatusOr<std::vector<Vec3>> Workspace::Avoid(const Swarm& swarm) const {
  auto velocities = airlane::Avoid(snapshot, swarm, interrupt);
  if (velocities.ok()) observer.RecordAvoidance(velocities->size());
  return velocities;
}

void BatchCall::Start(const LiveWorldPtr& world, const Revision& least,
                      size_t items, Instant arrived, Instant deadline) {
  arrived_ = arrived;
  deadline_ = deadline;
  world->WhenReached(least, [this, world, items](absl::Status status) {
    if (status.ok()) status = Submit(world, items);
    if (!status.ok()) Conclude(status);
  });
}

void BatchCall::Abandon() {
  abandoned_ = true;
  runtime_.pool().Withdraw(*this);
}

absl::Status BatchCall::Submit(const LiveWorldPtr& world, size_t items) {
  if (items > limits::kPathsPerBatch) {
    return absl::InvalidArgumentError(
        absl::StrCat("a batch may hold at most ", limits::kPathsPerBatch,
                     " queries, but has ", items));
  }
  world_ = world;
  snapshot_ = world->snapshot();
  Prepare(world->RevisionAt(snapshot_->revision()), items);
  if (items > 0) return runtime_.pool().Submit(*this, items, {world->epoch()});
  Finish();
  return absl::OkStatus();
}

void BatchCall::Run(size_t task, WorkerPool::Worker& worker) {
  runtime_.observer().RecordQueueWait(Instant::clock::now() - arrived_);
  if (IsAbandoned()) return;
  const auto interrupt = [&] {
    worker.GiveWay();
    return IsAbandoned();
  };
  const absl::Status status =
      Answer(task, {*world_, *snapshot_, worker.pathfinder(),
                    runtime_.observer(), interrupt, arrived_});
  if (status.ok()) return;
  const std::lock_guard lock(failure_mutex_);
  if (failure_.ok() || task < failed_item_) {
    failure_ = status;
    failed_item_ = task;
  }
}

void BatchCall::Finish() {
  // Freeing a snapshot can be slow, so a worker does it, not the adapter's
  // thread.
  snapshot_.reset();
  world_.reset();
  Conclude(abandoned_ ? absl::CancelledError("the call was cancelled")
                      : failure_);
}

bool BatchCall::IsAbandoned() {
  if (Instant::clock::now() >= deadline_) abandoned_ = true;
  return abandoned_;
}

}  // namespace airlane
