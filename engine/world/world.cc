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

}  // namespace

World::World(const Snapshot& original)
    : latest_(std::make_shared<const Snapshot>(original, 0)) {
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
  const std::lock_guard updating(update_mutex_);
  if (const auto known = outcomes_.find(key); known != outcomes_.end()) {
    AIRLANE_RETURN_IF_ERROR(known->second.status);
    return EditResult{.revision = known->second.revision, .repeated = true};
  }
  absl::StatusOr<EditResult> result = ApplyBatch(edits, interrupt);
  if (key == 0 || absl::IsCancelled(result.status())) return result;

  outcomes_[key] = {result.status(), result.ok() ? result->revision : 0};
  keys_.push_back(key);
  if (keys_.size() > limits::kRememberedBatches) {
    outcomes_.erase(keys_.front());
    keys_.pop_front();
  }
  return result;
}

absl::StatusOr<EditResult> World::ApplyBatch(std::span<const Edit> edits,
                                             Interrupt interrupt) {
  const Instant began = Instant::clock::now();
  const SnapshotPtr before = snapshot();
  Draft draft(before->map(), before->contents(), began);
  for (size_t i = 0; i < edits.size(); ++i) {
    if (const absl::Status status = draft.Apply(edits[i]); !status.ok()) {
      return InContext(absl::StrCat("update ", i), status);
    }
  }
  return Commit(*before, draft, began, interrupt);
}

absl::StatusOr<EditResult> World::Apply(const Edit& edit, Interrupt interrupt) {
  const std::lock_guard updating(update_mutex_);
  const Instant began = Instant::clock::now();
  const SnapshotPtr before = snapshot();
  AIRLANE_RETURN_IF_ERROR(CheckExistence(*before, edit));
  Draft draft(before->map(), before->contents(), began);
  AIRLANE_RETURN_IF_ERROR(draft.Apply(edit));
  return Commit(*before, draft, began, interrupt);
}

World::Expired World::Expire(Instant now) {
  const std::lock_guard updating(update_mutex_);
  const Instant began = Instant::clock::now();
  const SnapshotPtr before = snapshot();
  Draft draft(before->map(), before->contents(), now);
  const size_t count = draft.Expire();
  next_expiry_ = draft.first_expiry();
  if (count == 0) return {};
  return {count, *Commit(*before, draft, began, NeverInterrupt)};
}

absl::StatusOr<EditResult> World::Commit(const Snapshot& before,
                                         const Draft& draft, Instant began,
                                         Interrupt interrupt) {
  EditResult result;
  AIRLANE_ASSIGN_OR_RETURN(
      SnapshotPtr after,
      before.Next(draft.contents(), result.rebuilt_chunks, interrupt));
  result.revision = after->revision();
  result.rebuild_time = Instant::clock::now() - began;
  if (interrupt()) return absl::CancelledError("update interrupted");
  next_expiry_ = std::min(next_expiry_.load(), draft.first_expiry());
  // The caller holds `before`, so it is not freed under the lock.
  const std::lock_guard lock(latest_mutex_);
  latest_ = std::move(after);
  return result;
}

}  // namespace airlane
