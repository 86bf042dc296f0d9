// A live instance of a map, with its own obstacles.
//
//   World world(map);
//   world.Apply(AddObstacle{"ship", Sphere{4}, {.position = {10, 20, 30}}});
//   pathfinder.Find(*world.snapshot(), {.start = a, .goal = b});
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <span>

#include "absl/status/statusor.h"
#include "engine/base/instant.h"
#include "engine/base/interrupt.h"
#include "engine/world/edit.h"

namespace airlane {

class BatchMemory;
class Draft;
class Journal;
class Map;
class Snapshot;
struct Change;
struct EditBatch;
struct History;

using SnapshotPtr = std::shared_ptr<const Snapshot>;

// Thread-safe. Updates run one at a time and build their snapshot beside the
// live one, so searches and updates never wait for each other.
class World {
 public:
  explicit World(std::shared_ptr<const Map> map);

  // A clone, at revision 0. It shares the memory of `original`. A journal must
  // outlive it. Times to live run on `clock`.
  explicit World(const Snapshot& original, Journal* journal = nullptr,
                 std::function<Instant()> clock = Instant::clock::now);
  ~World();

  SnapshotPtr snapshot() const;
  uint64_t revision() const;

  // Applies all the edits, in order, as one revision, or else none of them.
  // Each dirty chunk is rebuilt once. Fails with INVALID_ARGUMENT, NOT_FOUND,
  // ALREADY_EXISTS, FAILED_PRECONDITION, RESOURCE_EXHAUSTED or CANCELLED.
  //
  // A batch with the `key` of a recent one gets that one's outcome, and changes
  // nothing. A refusal is repeated too, or a late retry could overtake the
  // batches that followed it. Zero is no key.
  absl::StatusOr<EditResult> Apply(std::span<const Edit> edits,
                                   uint64_t key = 0,
                                   Interrupt interrupt = NeverInterrupt);

  // Unlike a batch, refuses to add an obstacle or a zone that exists, or to
  // remove one that does not.
  absl::StatusOr<EditResult> Apply(const Edit& edit,
                                   Interrupt interrupt = NeverInterrupt,
                                   uint64_t key = 0);

  // The general form of those two.
  absl::StatusOr<EditResult> Apply(const EditBatch& batch,
                                   Interrupt interrupt = NeverInterrupt);

  // Whether a batch with that key would change nothing, being a repeat.
  bool Remembers(uint64_t key);

  struct Expired {
    size_t obstacles = 0;  // If none, there is no new revision.
    EditResult result{};
    absl::Status status{};  // The journal's. After a failure, try again later.
  };

  // Removes the obstacles whose time to live has run out by `now`. Nothing else
  // does: call it once next_expiry() has passed.
  Expired Expire(Instant now);
  Instant next_expiry() const { return next_expiry_; }

  // Catches up with what a journal was told, in one rebuild, and returns how
  // many changes were new to it. Fails with DATA_LOSS if they do not fit.
  absl::StatusOr<size_t> Replay(const History& history);

  Change Checkpoint();

 private:
  // Turns `draft`, which has had the `accepted` edits, into a revision.
  absl::StatusOr<EditResult> Commit(const Snapshot& before, const Draft& draft,
                                    const EditBatch& accepted,
                                    std::vector<RefusedEdit> refused,
                                    Instant began, Interrupt interrupt);
  void Publish(SnapshotPtr snapshot, const Draft& draft);

  Journal* const journal_;
  const std::function<Instant()> clock_;

  std::mutex update_mutex_;  // Guards the next.
  const std::unique_ptr<BatchMemory> batches_;

  std::atomic<Instant> next_expiry_ = kNever;  // Nothing expires before it.

  mutable std::mutex latest_mutex_;  // Held only to copy or swap the pointer.
  SnapshotPtr latest_;
};

}  // namespace airlane
