// A call that reads one revision of a world, such as a batch of path requests.
// Each item of the batch is one task on the worker pool.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/avoidance/swarm.h"
#include "engine/flight/route.h"
#include "engine/runtime/runtime_core.h"

namespace airlane {

// What a worker has with which to answer one item. Its methods also tell the
// observer. They fail with INVALID_ARGUMENT or CANCELLED.
struct Workspace {
  // A wrong request is no failure: its path has the status kInvalid.
  absl::StatusOr<Path> FindPath(
      const absl::StatusOr<PathRequest>& request) const;
  absl::StatusOr<std::vector<Path>> FindGroupPaths(
      const GroupRequest& group) const;
  absl::StatusOr<std::optional<Blockage>> CheckPath(const Route& route,
                                                    size_t item) const;
  absl::StatusOr<SpatialAnswer> Query(const SpatialQuery& query) const;
  absl::StatusOr<std::vector<Vec3>> Avoid(const Swarm& swarm) const;

  LiveWorld& world;
  const Snapshot& snapshot;
  Pathfinder& pathfinder;
  Observer& observer;
  Interrupt interrupt;
  Instant arrived;
};

// An adapter derives from it, to read the items and write the answers in its
// own form. The object must last until Conclude().
class BatchCall : private WorkerPool::Job {
 protected:
  explicit BatchCall(RuntimeCore& runtime) : runtime_(runtime) {}

  // Waits, without blocking, for the world to reach `least`, and then queues
  // the items. The call is abandoned at `deadline`.
  void Start(const LiveWorldPtr& world, const Revision& least, size_t items,
             Instant arrived, Instant deadline);

  // Stops the items that run, and drops the rest. Any thread may call it.
  void Abandon();

  // Called first, with the revision that all the items read.
  virtual void Prepare(const Revision& revision, size_t items) = 0;

  // Called for each item, on several workers at a time.
  virtual absl::Status Answer(size_t item, const Workspace& workspace) = 0;

  // Called last, and once. If items failed, it gets the failure of the first.
  virtual void Conclude(const absl::Status& status) = 0;

 private:
  absl::Status Submit(const LiveWorldPtr& world, size_t items);
  void Run(size_t task, WorkerPool::Worker& worker) override;
  void Finish() override;
  bool IsAbandoned();

  RuntimeCore& runtime_;
  Instant arrived_;
  Instant deadline_;
  LiveWorldPtr world_;
  SnapshotPtr snapshot_;
  std::atomic<bool> abandoned_ = false;

  std::mutex failure_mutex_;  // Guards the next two.
  absl::Status failure_;
  size_t failed_item_ = 0;
};

}  // namespace airlane
