#pragma once

#include <atomic>
#include <mutex>
#include <string>

#include "engine/runtime/observer.h"
#include "engine/runtime/worlds/map_store.h"
#include "engine/runtime/worlds/world_store.h"
#include "engine/world/snapshot.h"
#include "engine/world/world.h"

namespace airlane {

Tally TallyOf(const Snapshot& snapshot);

// Writes one world's updates to a store, and reads back those of other
// replicas. Until Create() or Restore(), the world is not in the store, and
// every update is accepted. A write fails with ABORTED if the world must catch
// up first.
//
// It is thread-safe, but Create(), Restore(), CatchUp() and the world's updates
// must not overlap.
class WorldLog final : public Journal {
 public:
  // It uses all of `head` but the tally and the revision's number. The store,
  // the maps and the observer must outlast its calls.
  WorldLog(WorldStore& store, WorldHead head, MapStore& maps,
           Observer& observer)
      : store_(store),
        head_(std::move(head)),
        maps_(maps),
        observer_(observer) {}

  bool is_stored() const { return storage_ != Storage::kNone; }
  bool is_shared() const { return is_stored() && store_.shared() != nullptr; }

  // The full revision for a number that the world has reached.
  Revision RevisionAt(uint64_t number) const;

  absl::Status Write(std::span<const Edit> edits, const Receipts& receipts,
                     const Snapshot& after) override;
  absl::Status Refuse(const EditBatch& batch, const absl::Status& why,
                      uint64_t revision) override;

  // Puts the world in the store. After UNAVAILABLE the store may or may not
  // have it, so the world takes no update until CatchUp() has found out.
  absl::Status Create(World& world, absl::string_view map_file = {});

  // Replays the stored checkpoint and log into a new world.
  absl::Status Restore(World& world);

  // Returns whether there was anything new. NOT_FOUND means that the world has
  // been deleted, and OUT_OF_RANGE that the store has lost some of its updates.
  absl::StatusOr<bool> CatchUp(World& world);

  // Returns true to one caller when a checkpoint is due. That caller must call
  // Compact().
  bool ClaimCheckpoint();
  void Compact(World& world);

 private:
  enum class Storage : uint8_t { kNone, kUncertain, kStored };

  const std::string& id() const { return head_.settings.id; }
  uint64_t epoch() const { return head_.revision.epoch; }
  uint64_t NewTerm() const;
  void AddTerms(const Terms& terms);
  absl::StatusOr<size_t> Replay(StoredHistory stored, World& world);

  // Tells a world that was deleted from one that the store has lost.
  absl::Status WhyMissing();

  WorldStore& store_;
  const WorldHead head_;
  MapStore& maps_;
  Observer& observer_;
  std::atomic<Storage> storage_ = Storage::kNone;
  uint64_t own_term_ = NewTerm();
  std::atomic<bool> checkpoint_is_due_ = false;
  std::atomic<Instant> next_checkpoint_ = Instant();  // kNever during one.

  mutable std::mutex terms_mutex_;
  Terms terms_ = {{0, own_term_}};
};

}  // namespace airlane
