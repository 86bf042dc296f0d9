// A live instance of a map, such as one match, with its own obstacles, bodies
// and zones. Lengths are in the level's world units.
//
//   World world(map);  // From Bake(), or loaded from an .airmap file.
//   absl::StatusOr<EditResult> result = world.Apply(
//       AddObstacle{"ship", Sphere{4}, {.position = {10, 20, 30}}});
//   SnapshotPtr snapshot = world.snapshot();
//   auto path = pathfinder.Find(*snapshot, {.start = a, .goal = b});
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

// Opaque handles, which a game only holds and passes on. A Map is a baked
// level, and any number of worlds may share one. A Snapshot is one revision of
// a world. Both are immutable, so any thread may use them. A snapshot stays
// valid after later updates, and even after its world is destroyed.
class Map;
class Snapshot;
using SnapshotPtr = std::shared_ptr<const Snapshot>;

// Internal to the engine.
class BatchMemory;
class Draft;
class Journal;
struct Change;
struct EditBatch;
struct History;

// Thread-safe. Updates run one at a time and build their snapshot beside the
// live one, so searches and updates never wait for each other.
class World {
 public:
  // Starts at revision 0, with nothing but the map.
  explicit World(std::shared_ptr<const Map> map);

  // Clones a world. The clone starts at revision 0, and shares memory with
  // `original`. Times to live are measured on `clock`. Only the engine's
  // runtime passes a journal, which must outlive the world.
  explicit World(const Snapshot& original, Journal* journal = nullptr,
                 std::function<Instant()> clock = Instant::clock::now);
  ~World();

  // The latest revision, and its number. Each successful update adds one.
  SnapshotPtr snapshot() const;
  uint64_t revision() const;

  // Applies all the edits, in order, as one revision, or else none of them.
  // Each dirty chunk is rebuilt once. Any snapshot taken after it returns has
  // the edits. Fails with INVALID_ARGUMENT, NOT_FOUND, ALREADY_EXISTS,
  // FAILED_PRECONDITION, RESOURCE_EXHAUSTED or CANCELLED.
  //
  // A `key` other than zero makes retries safe: a batch with the same key as a
  // recent one changes nothing, and gets the earlier batch's outcome. That
  // includes a refusal, or else a late retry could be applied after the batches
  // that followed it.
  absl::StatusOr<EditResult> Apply(std::span<const Edit> edits,
                                   uint64_t key = 0,
                                   Interrupt interrupt = NeverInterrupt);

  // Applies one edit. Unlike a batch, it refuses to add an obstacle or a zone
  // that exists, or to remove one that does not.
  absl::StatusOr<EditResult> Apply(const Edit& edit,
                                   Interrupt interrupt = NeverInterrupt,
                                   uint64_t key = 0);

  struct Expired {
    size_t obstacles = 0;  // How many. If none, there is no new revision.
    EditResult result{};
    absl::Status status{};  // Only a journal can fail. Try again later.
  };

  // Removes the obstacles whose time to live has run out by `now`. A world has
  // no timer of its own, so call this once next_expiry() has passed.
  Expired Expire(Instant now);
  Instant next_expiry() const { return next_expiry_; }

  // ---- Only for the engine's runtime. A game needs nothing below. ----

  // The general form of Apply(), with a mode and a send order (batch.h).
  absl::StatusOr<EditResult> Apply(const EditBatch& batch,
                                   Interrupt interrupt = NeverInterrupt);

  // Whether a batch with this key would be treated as a retry.
  bool Remembers(uint64_t key);

  // Applies stored changes (journal.h) in one rebuild, and returns how many
  // were new to this world. Fails with DATA_LOSS if one is missing or cannot be
  // applied.
  absl::StatusOr<size_t> Replay(const History& history);

  // The whole state as one change, from which Replay() can restore the world.
  Change Checkpoint();

 private:
  // Rebuilds, journals and publishes `draft`, which has the `accepted` edits.
  absl::StatusOr<EditResult> Commit(const Snapshot& before, const Draft& draft,
                                    const EditBatch& accepted,
                                    std::vector<RefusedEdit> refused,
                                    Instant began, Interrupt interrupt);
  void Publish(SnapshotPtr snapshot, const Draft& draft);

  Journal* const journal_;
  const std::function<Instant()> clock_;

  std::mutex update_mutex_;  // Held for a whole update. Guards batches_.
  const std::unique_ptr<BatchMemory> batches_;

  std::atomic<Instant> next_expiry_ = kNever;  // Nothing expires before it.

  mutable std::mutex latest_mutex_;  // Held only to copy or swap the pointer.
  SnapshotPtr latest_;
};

}  // namespace airlane
