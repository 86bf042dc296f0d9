#pragma once

#include <atomic>
#include <string>

#include "engine/world/world.h"
#include "server/metrics.h"
#include "server/store/world_store.h"

namespace airlane {

Tally TallyOf(const Snapshot& snapshot);

// One world's place in a store. As a journal it fails with ABORTED if another
// replica has gone ahead. Thread-safe.
class WorldLog final : public Journal {
 public:
  // The store and the metrics must outlast its calls.
  WorldLog(WorldStore& store, std::string id, uint64_t epoch, Metrics& metrics)
      : store_(store), id_(std::move(id)), epoch_(epoch), metrics_(metrics) {}

  bool is_shared() const { return store_.shared() != nullptr; }

  absl::Status Write(std::span<const Edit> edits, uint64_t key,
                     const Snapshot& after) override;
  absl::Status ConfirmLatest(uint64_t revision) override;

  // Gives a new world all that the store has.
  absl::Status Restore(World& world);

  // Returns whether there was anything new. NOT_FOUND means that the world is
  // no more.
  absl::StatusOr<bool> CatchUp(World& world);

  // Whoever gets true must call Compact().
  bool ClaimCheckpoint();
  void Compact(World& world);

 private:
  WorldStore& store_;
  const std::string id_;
  const uint64_t epoch_;
  Metrics& metrics_;
  std::atomic<bool> checkpoint_is_due_ = false;
  std::atomic<Instant> next_checkpoint_ = Instant();  // kNever during one.
};

}  // namespace airlane
