#include "engine/runtime/worlds/world_log.h"

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/format/airmap.h"
#include "engine/format/container.h"
#include "engine/runtime/worlds/part_maps.h"

namespace airlane {
namespace {

constexpr std::chrono::seconds kAfterFailedCheckpoint(30);

// ABORTED makes the world catch up, which finds that it was deleted, and
// unloads it.
absl::Status AsJournalStatus(const absl::Status& status) {
  return absl::IsNotFound(status) ? absl::AbortedError("") : status;
}

}  // namespace

Tally TallyOf(const Snapshot& snapshot) {
  const Contents& contents = snapshot.contents();
  return {contents.obstacles.size(), contents.bodies.size(),
          contents.zones.size()};
}

// Only a shared store can lose updates while a server runs, so only it needs
// terms.
uint64_t WorldLog::NewTerm() const {
  return store_.shared() == nullptr ? 0 : NewEpoch();
}

Revision WorldLog::RevisionAt(uint64_t number) const {
  const std::lock_guard lock(terms_mutex_);
  const auto later = terms_.upper_bound(number);
  return {epoch(), number,
          later == terms_.begin() ? 0 : std::prev(later)->second};
}

void WorldLog::AddTerms(const Terms& terms) {
  const std::lock_guard lock(terms_mutex_);
  terms_.insert(terms.begin(), terms.end());
  while (terms_.size() > limits::kRememberedTerms) terms_.erase(terms_.begin());
}

absl::Status WorldLog::Write(std::span<const Edit> edits,
                             const Receipts& receipts, const Snapshot& after) {
  if (storage_ == Storage::kNone) return absl::OkStatus();
  if (storage_ == Storage::kUncertain) return absl::AbortedError("");
  const Instant began = Instant::clock::now();
  const LogEntry entry{RevisionAt(after.revision() - 1), own_term_, edits,
                       receipts, TallyOf(after)};
  const absl::StatusOr<AppendOutcome> outcome = store_.Append(id(), entry);
  observer_.RecordStoreWrite(outcome.status(), Instant::clock::now() - began);
  if (!outcome.ok()) {
    // A Redis node may have stored the record anyway. A new term keeps the next
    // record from being mistaken for it.
    own_term_ = NewTerm();
    return AsJournalStatus(outcome.status());
  }
  AIRLANE_RETURN_IF_ERROR(outcome->earlier_refusal);
  if (entry.term != entry.before.term) AddTerms({{entry.number(), entry.term}});
  checkpoint_is_due_ = outcome->checkpoint_is_due;
  return absl::OkStatus();
}

absl::Status WorldLog::Refuse(const EditBatch& batch, const absl::Status& why,
                              uint64_t revision) {
  if (storage_ == Storage::kNone) return absl::OkStatus();
  if (storage_ == Storage::kUncertain) return absl::AbortedError("");
  return AsJournalStatus(store_.Refuse(id(), RevisionAt(revision), batch, why));
}

absl::Status WorldLog::Create(World& world, absl::string_view map_file) {
  const SnapshotPtr snapshot = world.snapshot();
  const Change checkpoint = world.Checkpoint();
  WorldHead head = head_;
  head.revision = {epoch(), checkpoint.revision, own_term_};
  head.tally = TallyOf(*snapshot);
  storage_ = Storage::kUncertain;
  absl::Status status = store_.Create(head, checkpoint, map_file);
  if (absl::IsFailedPrecondition(status)) {
    // Only memory has that version of the map now.
    const absl::StatusOr<std::string> file =
        EncodeAirmap(snapshot->baked_map());
    if (file.ok()) head.map_hash = ContentHash(*file);
    status = file.ok() ? store_.Create(head, checkpoint, *file) : file.status();
  }
  // A store that is only full can still tell that it has not taken the world.
  if (!absl::IsUnavailable(status) ||
      absl::IsNotFound(store_.Find(id()).status())) {
    storage_ = status.ok() ? Storage::kStored : Storage::kNone;
  }
  return status;
}

absl::Status WorldLog::Restore(World& world) {
  storage_ = Storage::kStored;
  terms_.clear();  // No other thread has the world yet.
  AIRLANE_ASSIGN_OR_RETURN(StoredHistory stored,
                           store_.Read(id(), epoch(), std::nullopt));
  return Replay(std::move(stored), world).status();
}

absl::StatusOr<bool> WorldLog::CatchUp(World& world) {
  if (storage_ == Storage::kUncertain) {
    absl::Status status = Create(world);
    if (storage_ == Storage::kUncertain) return status;
  }
  if (storage_ == Storage::kNone) return false;
  const Revision latest = RevisionAt(world.snapshot()->revision());
  absl::StatusOr<StoredHistory> stored = store_.Read(id(), epoch(), latest);
  if (absl::IsNotFound(stored.status())) return WhyMissing();
  if (absl::IsOutOfRange(stored.status()) && is_shared()) {
    // The lost revision numbers would be given out again, so the world needs a
    // new epoch.
    absl::Status changed = store_.shared()->ChangeEpoch(id(), epoch());
    if (absl::IsUnavailable(changed)) return changed;
    observer_.Log(Severity::kError,
                  absl::StrCat("the store has lost updates of world ", id(),
                               " up to revision ", latest.number,
                               ", so it gets a new epoch"));
  }
  AIRLANE_RETURN_IF_ERROR(stored.status());
  AIRLANE_ASSIGN_OR_RETURN(const size_t changes,
                           Replay(*std::move(stored), world));
  observer_.RecordReplay(changes);
  return changes > 0;
}

absl::StatusOr<size_t> WorldLog::Replay(StoredHistory stored, World& world) {
  AIRLANE_RETURN_IF_ERROR(
      LoadParts(maps_, world.snapshot()->baked_map(), stored.history));
  AddTerms(stored.terms);  // Before any search can see their revisions.
  return world.Replay(stored.history);
}

absl::Status WorldLog::WhyMissing() {
  if (!is_shared()) return absl::NotFoundError("");
  AIRLANE_ASSIGN_OR_RETURN(const bool was_deleted,
                           store_.shared()->WasDeleted(epoch()));
  if (was_deleted) return absl::NotFoundError("");
  observer_.Log(Severity::kError, absl::StrCat("the store has lost world ",
                                               id(), " of epoch ", epoch()));
  return absl::OutOfRangeError("");
}

bool WorldLog::ClaimCheckpoint() {
  Instant next = next_checkpoint_;
  return checkpoint_is_due_ && next <= Instant::clock::now() &&
         next_checkpoint_.compare_exchange_strong(next, kNever);
}

void WorldLog::Compact(World& world) {
  const Change checkpoint = world.Checkpoint();
  const absl::Status status =
      store_.Compact(id(), RevisionAt(checkpoint.revision), checkpoint);
  const bool failed = !status.ok() && !absl::IsNotFound(status);
  if (failed) {
    observer_.Log(
        Severity::kWarning,
        absl::StrCat("cannot compact world ", id(), ": ", status.message()));
  }
  checkpoint_is_due_ = false;
  next_checkpoint_ =
      failed ? Instant::clock::now() + kAfterFailedCheckpoint : Instant();
}

}  // namespace airlane
