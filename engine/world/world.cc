// How an update runs:
//
//  1. World::Apply() asks BatchMemory whether the batch is a retry.
//  2. Draft (draft.h) checks each edit and applies it to a copy of the tables.
//  3. World::Commit() calls Snapshot::Next(), which compares the old and the
//     new tables to find the obstacles that changed.
//  4. For each layer, Rebuild() (rebuild.h) descends the octree to the chunks
//     that those obstacles touch, and Rebuilder::UpdateChunk() redraws each.
//  5. Commit() writes to the journal, if there is one, and Publish() swaps in
//     the new snapshot. A failure before then leaves the world as it was.

#include "engine/world/world.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/invariant.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/world/batch_memory.h"
#include "engine/world/draft.h"
#include "engine/world/journal.h"
#include "engine/world/snapshot.h"

namespace airlane {
namespace {

// Refuses to add an item that exists, or to remove one that does not.
template <typename Add, typename Remove, typename Item>
absl::Status CheckExistence(absl::string_view kind,
                            const NameTable<Item>& table, const Edit& edit) {
  if (const auto* add = std::get_if<Add>(&edit);
      add != nullptr && table.Find(add->name) != nullptr) {
    return absl::AlreadyExistsError(
        absl::StrCat(kind, " \"", add->name, "\" already exists"));
  }
  if (const auto* remove = std::get_if<Remove>(&edit);
      remove != nullptr && table.Find(remove->name) == nullptr) {
    return NotFoundByName(kind, remove->name);
  }
  return absl::OkStatus();
}

absl::Status CheckExistence(const Snapshot& snapshot, const Edit& edit) {
  absl::Status status = CheckExistence<AddObstacle, RemoveObstacle>(
      "obstacle", snapshot.obstacles(), edit);
  status.Update(CheckExistence<AddZone, RemoveZone>(
      "zone", snapshot.contents().zones, edit));
  return status;
}

absl::Status ApplyAll(std::span<const Edit> edits, Draft& draft) {
  for (size_t i = 0; i < edits.size(); ++i) {
    if (const absl::Status status = draft.Apply(edits[i]); !status.ok()) {
      return InContext(absl::StrCat("update ", i), status);
    }
  }
  return absl::OkStatus();
}

// Applies the batch to the draft, as its mode says. Returns the edits that were
// skipped, or an error if the whole batch fails.
absl::StatusOr<std::vector<RefusedEdit>> ApplyBatch(const EditBatch& batch,
                                                    const Snapshot& before,
                                                    Draft& draft) {
  std::vector<RefusedEdit> refused;
  if (batch.mode == EditBatch::Mode::kAllOrNothing) {
    AIRLANE_RETURN_IF_ERROR(ApplyAll(batch.edits, draft));
    return refused;
  }
  for (size_t i = 0; i < batch.edits.size(); ++i) {
    if (batch.mode == EditBatch::Mode::kStrict) {
      AIRLANE_RETURN_IF_ERROR(CheckExistence(before, batch.edits[i]));
      AIRLANE_RETURN_IF_ERROR(draft.Apply(batch.edits[i]));
    } else if (absl::Status why = draft.Apply(batch.edits[i]); !why.ok()) {
      refused.push_back({i, std::move(why)});
    }
  }
  return refused;
}

// The edits that were not refused. `refused` is in order of index.
std::vector<Edit> AcceptedOf(std::span<const Edit> edits,
                             std::span<const RefusedEdit> refused) {
  std::vector<Edit> accepted;
  for (size_t i = 0; i < edits.size(); ++i) {
    if (!refused.empty() && refused.front().index == i) {
      refused = refused.subspan(1);
    } else {
      accepted.push_back(edits[i]);
    }
  }
  return accepted;
}

}  // namespace

World::World(std::shared_ptr<const Map> map)
    : World(Snapshot(std::move(map))) {}

World::World(const Snapshot& original, Journal* journal,
             std::function<Instant()> clock)
    : journal_(journal),
      clock_(std::move(clock)),
      batches_(std::make_unique<BatchMemory>()),
      latest_(std::make_shared<const Snapshot>(original, 0)) {
  original.obstacles().ForEach([this](const Obstacle& obstacle) {
    next_expiry_ = std::min(next_expiry_.load(), obstacle.expiry);
  });
}

World::~World() = default;

uint64_t World::revision() const { return snapshot()->revision(); }

SnapshotPtr World::snapshot() const {
  const std::lock_guard lock(latest_mutex_);
  return latest_;
}

absl::StatusOr<EditResult> World::Apply(std::span<const Edit> edits,
                                        uint64_t key, Interrupt interrupt) {
  return Apply({edits, EditBatch::Mode::kAllOrNothing, key}, interrupt);
}

absl::StatusOr<EditResult> World::Apply(const Edit& edit, Interrupt interrupt,
                                        uint64_t key) {
  return Apply({std::span(&edit, 1), EditBatch::Mode::kStrict, key}, interrupt);
}

absl::StatusOr<EditResult> World::Apply(const EditBatch& batch,
                                        Interrupt interrupt) {
  const std::lock_guard updating(update_mutex_);
  if (auto known = batches_->Find(batch)) return *std::move(known);
  const Instant began = Instant::clock::now();
  const SnapshotPtr before = snapshot();
  Draft draft(before->baked_map(), before->contents(), clock_());
  absl::StatusOr<std::vector<RefusedEdit>> refused =
      ApplyBatch(batch, *before, draft);
  if (refused.ok() && refused->empty()) {
    return Commit(*before, draft, batch, {}, began, interrupt);
  }
  if (refused.ok() && refused->size() < batch.edits.size()) {
    const std::vector<Edit> accepted = AcceptedOf(batch.edits, *refused);
    return Commit(*before, draft,
                  {accepted, batch.mode, batch.key, batch.order},
                  *std::move(refused), began, interrupt);
  }

  // Nothing was accepted. Record the refusal, so that a retry gets it too.
  const absl::Status why =
      refused.ok() ? refused->front().status : refused.status();
  if (journal_ != nullptr) {
    AIRLANE_RETURN_IF_ERROR(journal_->Refuse(batch, why, before->revision()));
  }
  BatchMemory::Outcome outcome = why;
  if (refused.ok()) {
    outcome = EditResult{.revision = before->revision(),
                         .applied = false,
                         .refused = *std::move(refused)};
  }
  batches_->AddRefusal(batch, outcome);
  return outcome;
}

bool World::Remembers(uint64_t key) {
  const std::lock_guard updating(update_mutex_);
  return batches_->Knows(key);
}

World::Expired World::Expire(Instant now) {
  const std::lock_guard updating(update_mutex_);
  const Instant began = Instant::clock::now();
  const SnapshotPtr before = snapshot();
  Draft draft(before->baked_map(), before->contents(), now);
  const std::vector<Edit> removals = draft.Expire();
  Expired expired;
  if (!removals.empty()) {
    const auto result =
        Commit(*before, draft, {removals}, {}, began, NeverInterrupt);
    if (!result.ok()) return {.status = result.status()};
    expired = {removals.size(), *result};
  }
  next_expiry_ = draft.first_expiry();
  return expired;
}

absl::StatusOr<EditResult> World::Commit(const Snapshot& before,
                                         const Draft& draft,
                                         const EditBatch& accepted,
                                         std::vector<RefusedEdit> refused,
                                         Instant began, Interrupt interrupt) {
  EditResult result{.refused = std::move(refused)};
  AIRLANE_ASSIGN_OR_RETURN(
      SnapshotPtr after,
      before.Next(draft.contents(), result.rebuilt_chunks, interrupt));
  result.revision = after->revision();
  result.rebuild_time = Instant::clock::now() - began;
  if (interrupt()) return absl::CancelledError("update interrupted");
  const Receipts receipts = ReceiptsFor(accepted, result);
  if (journal_ != nullptr) {
    AIRLANE_RETURN_IF_ERROR(journal_->Write(accepted.edits, receipts, *after));
  }
  batches_->Add(receipts);
  Publish(std::move(after), draft);
  return result;
}

absl::StatusOr<size_t> World::Replay(const History& history) {
  const std::lock_guard updating(update_mutex_);
  const SnapshotPtr before = snapshot();
  std::span<const Change> changes = history.changes;
  // Start afresh from a checkpoint, or else skip the changes already applied.
  const bool afresh = history.starts_with_checkpoint && !changes.empty() &&
                      changes.back().revision >= before->revision();
  while (!afresh && !changes.empty() &&
         changes[0].revision <= before->revision()) {
    changes = changes.subspan(1);
  }
  if (changes.empty()) return 0;

  Draft draft(before->baked_map(), afresh ? Contents() : before->contents(),
              clock_());
  uint64_t due = afresh ? changes[0].revision : before->revision() + 1;
  for (const Change& change : changes) {
    const absl::Status status = change.revision == due
                                    ? ApplyAll(change.edits, draft)
                                    : absl::NotFoundError("it is missing");
    if (!status.ok()) {
      return absl::DataLossError(
          absl::StrCat("cannot replay revision ", due, ": ", status.message()));
    }
    ++due;
  }
  size_t chunks = 0;
  AIRLANE_ASSIGN_OR_RETURN(
      SnapshotPtr after,
      before->Next(draft.contents(), chunks, NeverInterrupt));
  if (after->revision() != changes.back().revision) {
    after = std::make_shared<const Snapshot>(*after, changes.back().revision);
  }
  for (const Change& change : changes) batches_->Add(change.receipts);
  Publish(std::move(after), draft);
  return changes.size();
}

Change World::Checkpoint() {
  std::unique_lock updating(update_mutex_);
  const SnapshotPtr latest = snapshot();
  Receipts receipts = batches_->ToReceipts();
  updating.unlock();
  return {latest->revision(), EditsToRestore(latest->contents(), clock_()),
          std::move(receipts)};
}

// The caller still holds the previous snapshot, so it is not freed under the
// lock.
void World::Publish(SnapshotPtr snapshot, const Draft& draft) {
  next_expiry_ = std::min(next_expiry_.load(), draft.first_expiry());
  const std::lock_guard lock(latest_mutex_);
  AIRLANE_ASSERT(snapshot->revision() >= latest_->revision());
  latest_ = std::move(snapshot);
}

}  // namespace airlane
