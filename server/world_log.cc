#include "server/world_log.h"

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"
#include "server/log.h"

namespace airlane {
namespace {

constexpr std::chrono::seconds kAfterFailedCheckpoint(30);

}  // namespace

Tally TallyOf(const Snapshot& snapshot) {
  const Contents& contents = snapshot.contents();
  return {contents.obstacles.size(), contents.bodies.size(),
          contents.zones.size()};
}

absl::Status WorldLog::Write(std::span<const Edit> edits, uint64_t key,
                             const Snapshot& after) {
  const Instant began = Instant::clock::now();
  const absl::StatusOr<bool> is_due = store_.Append(
      id_, {epoch_, after.revision()}, edits, key, TallyOf(after));
  metrics_.RecordStoreWrite(is_due.status(), Instant::clock::now() - began);
  checkpoint_is_due_ = is_due.value_or(false);
  // Catching up finds that the world has gone, and lets go of it.
  return absl::IsNotFound(is_due.status()) ? absl::AbortedError("")
                                           : is_due.status();
}

absl::Status WorldLog::ConfirmLatest(uint64_t revision) {
  if (!is_shared()) return absl::OkStatus();
  const absl::StatusOr<WorldHead> head = store_.Find(id_);
  if (!head.ok() && !absl::IsNotFound(head.status())) return head.status();
  return head.ok() && head->revision == Revision{epoch_, revision}
             ? absl::OkStatus()
             : absl::AbortedError("");
}

absl::Status WorldLog::Restore(World& world) {
  AIRLANE_ASSIGN_OR_RETURN(const History history,
                           store_.Read(id_, epoch_, std::nullopt));
  return world.Replay(history).status();
}

absl::StatusOr<bool> WorldLog::CatchUp(World& world) {
  const uint64_t revision = world.snapshot()->revision();
  const absl::StatusOr<History> history = store_.Read(id_, epoch_, revision);
  if (absl::IsOutOfRange(history.status()) && is_shared()) {
    // Its numbers would be given out again, so it must become another world.
    LogError(absl::StrCat("the store has lost updates of world ", id_,
                          " up to revision ", revision,
                          ", so it gets a new epoch"));
    AIRLANE_RETURN_IF_ERROR(store_.shared()->ChangeEpoch(id_, epoch_));
    return absl::NotFoundError("");
  }
  AIRLANE_RETURN_IF_ERROR(history.status());
  AIRLANE_ASSIGN_OR_RETURN(const size_t changes, world.Replay(*history));
  metrics_.RecordReplay(changes);
  return changes > 0;
}

bool WorldLog::ClaimCheckpoint() {
  Instant next = next_checkpoint_;
  return checkpoint_is_due_ && next <= Instant::clock::now() &&
         next_checkpoint_.compare_exchange_strong(next, kNever);
}

void WorldLog::Compact(World& world) {
  const absl::Status status = store_.Compact(id_, epoch_, world.Checkpoint());
  const bool failed = !status.ok() && !absl::IsNotFound(status);
  if (failed) {
    LogWarning(
        absl::StrCat("cannot compact world ", id_, ": ", status.message()));
  }
  checkpoint_is_due_ = false;
  next_checkpoint_ =
      failed ? Instant::clock::now() + kAfterFailedCheckpoint : Instant();
}

}  // namespace airlane
