#include "engine/world/world.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/world/draft.h"

namespace airlane {
namespace {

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
    return NoSuch(kind, remove->name);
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

}  // namespace

std::vector<Edit> EditsToRestore(const Contents& contents) {
  const Instant now = Instant::clock::now();
  std::vector<Edit> edits;
  for (const NamedShape* shape : contents.shapes.SortedByName()) {
    edits.emplace_back(RegisterShape{shape->name, shape->form->shape()});
  }
  for (const Obstacle* obstacle : contents.obstacles.SortedByName()) {
    edits.emplace_back(obstacle->AsEdit(now));
  }
  for (const Body* body : contents.bodies.SortedByName()) {
    edits.emplace_back(body->AsEdit());
  }
  for (const Zone* zone : contents.zones.SortedByName()) {
    edits.emplace_back(zone->AsEdit());
  }
  return edits;
}

World::World(const Snapshot& original, Journal* journal)
    : journal_(journal),
      latest_(std::make_shared<const Snapshot>(original, 0)) {
  original.obstacles().ForEach([this](const Obstacle& obstacle) {
    next_expiry_ = std::min(next_expiry_.load(), obstacle.expiry);
  });
}

SnapshotPtr World::snapshot() const {
  const std::lock_guard lock(latest_mutex_);
  return latest_;
}

absl::StatusOr<EditResult> World::Apply(std::span<const Edit> edits,
                                        uint64_t key, Interrupt interrupt) {
  return Update(edits, key, /*alone=*/false, interrupt);
}

absl::StatusOr<EditResult> World::Apply(const Edit& edit, Interrupt interrupt,
                                        uint64_t key) {
  return Update(std::span(&edit, 1), key, /*alone=*/true, interrupt);
}

absl::StatusOr<EditResult> World::Update(std::span<const Edit> edits,
                                         uint64_t key, bool alone,
                                         Interrupt interrupt) {
  const std::lock_guard updating(update_mutex_);
  if (const auto known = outcomes_.find(key); known != outcomes_.end()) {
    AIRLANE_RETURN_IF_ERROR(known->second.status);
    return EditResult{.revision = known->second.revision, .repeated = true};
  }
  const Instant began = Instant::clock::now();
  const SnapshotPtr before = snapshot();
  Draft draft(before->map(), before->contents(), began);
  absl::Status refusal =
      alone ? CheckExistence(*before, edits[0]) : ApplyAll(edits, draft);
  if (alone && refusal.ok()) refusal = draft.Apply(edits[0]);
  if (refusal.ok()) return Commit(*before, draft, edits, key, began, interrupt);

  if (journal_ != nullptr) {
    AIRLANE_RETURN_IF_ERROR(journal_->ConfirmLatest(before->revision()));
  }
  Remember(key, {refusal});
  return refusal;
}

World::Expired World::Expire(Instant now) {
  const std::lock_guard updating(update_mutex_);
  const Instant began = Instant::clock::now();
  const SnapshotPtr before = snapshot();
  Draft draft(before->map(), before->contents(), now);
  const std::vector<Edit> removals = draft.Expire();
  Expired expired;
  if (!removals.empty()) {
    const auto result =
        Commit(*before, draft, removals, 0, began, NeverInterrupt);
    if (!result.ok()) return {.status = result.status()};
    expired = {removals.size(), *result};
  }
  next_expiry_ = draft.first_expiry();
  return expired;
}

absl::StatusOr<EditResult> World::Commit(const Snapshot& before,
                                         const Draft& draft,
                                         std::span<const Edit> edits,
                                         uint64_t key, Instant began,
                                         Interrupt interrupt) {
  EditResult result;
  AIRLANE_ASSIGN_OR_RETURN(
      SnapshotPtr after,
      before.Next(draft.contents(), result.rebuilt_chunks, interrupt));
  result.revision = after->revision();
  result.rebuild_time = Instant::clock::now() - began;
  if (interrupt()) return absl::CancelledError("update interrupted");
  if (journal_ != nullptr) {
    AIRLANE_RETURN_IF_ERROR(journal_->Write(edits, key, *after));
  }
  Remember(key, {absl::OkStatus(), result.revision});
  Publish(std::move(after), draft);
  return result;
}

absl::StatusOr<size_t> World::Replay(const History& history) {
  const std::lock_guard updating(update_mutex_);
  const SnapshotPtr before = snapshot();
  std::span<const Change> changes = history.changes;
  const bool afresh = history.starts_with_checkpoint && !changes.empty() &&
                      changes.back().revision >= before->revision();
  while (!afresh && !changes.empty() &&
         changes[0].revision <= before->revision()) {
    changes = changes.subspan(1);
  }
  if (changes.empty()) return 0;

  Draft draft(before->map(), afresh ? Contents() : before->contents(),
              Instant::clock::now());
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
  for (const Change& change : changes) {
    for (const AppliedBatch& batch : change.batches) {
      Remember(batch.key, {absl::OkStatus(), batch.revision});
    }
  }
  Publish(std::move(after), draft);
  return changes.size();
}

Change World::Checkpoint() {
  Change checkpoint;
  std::unique_lock updating(update_mutex_);
  const SnapshotPtr latest = snapshot();
  for (const uint64_t key : keys_) {
    const Outcome& outcome = outcomes_.at(key);
    if (outcome.status.ok()) {
      checkpoint.batches.push_back({key, outcome.revision});
    }
  }
  updating.unlock();
  checkpoint.revision = latest->revision();
  checkpoint.edits = EditsToRestore(latest->contents());
  return checkpoint;
}

// The caller holds the last snapshot, so that is not freed under the lock.
void World::Publish(SnapshotPtr snapshot, const Draft& draft) {
  next_expiry_ = std::min(next_expiry_.load(), draft.first_expiry());
  const std::lock_guard lock(latest_mutex_);
  latest_ = std::move(snapshot);
}

void World::Remember(uint64_t key, Outcome outcome) {
  if (key == 0 || !outcomes_.insert_or_assign(key, std::move(outcome)).second) {
    return;
  }
  keys_.push_back(key);
  if (keys_.size() > limits::kRememberedBatches) {
    outcomes_.erase(keys_.front());
    keys_.pop_front();
  }
}

}  // namespace airlane
