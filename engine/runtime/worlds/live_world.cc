#include "engine/runtime/worlds/live_world.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/runtime/worlds/part_maps.h"

namespace airlane {
namespace {

// How long background work waits before it tries an unreachable store again.
constexpr std::chrono::milliseconds kRetryPause(500);

constexpr int kMostConflicts = 64;

// An alarm that is this late shows that the whole process has stood still.
constexpr std::chrono::seconds kStall(1);

}  // namespace

LiveWorld::LiveWorld(WorldSettings settings, MapInfo map,
                     const Snapshot& origin, MapStore& maps, Executor& executor,
                     Observer& observer, const WorldIdentity& identity)
    : settings_(std::move(settings)),
      map_(std::move(map)),
      epoch_(identity.epoch),
      maps_(maps),
      executor_(executor),
      observer_(observer),
      log_(identity.store == nullptr
               ? nullptr
               : std::make_unique<WorldLog>(
                     *identity.store,
                     WorldHead{
                         settings_, map_.name, map_.content_hash, {epoch_}},
                     maps, observer)),
      world_(origin, log_.get(), [&executor] { return executor.GameTime(); }) {}

void LiveWorld::Start(Callback lapsed, Callback gone) {
  lapsed_ = std::move(lapsed);
  gone_ = std::move(gone);
  if (settings_.lease.count() > 0 && !is_shared()) {
    const std::lock_guard lock(mutex_);
    lease_alarm_ =
        CallAt(last_use_.load() + settings_.lease, &LiveWorld::CheckLease);
  }
  Changed();  // A clone may have obstacles that expire.
}

WorldHead LiveWorld::Head() const {
  const SnapshotPtr latest = snapshot();
  return {settings_, map_.name, map_.content_hash,
          RevisionAt(latest->revision()), TallyOf(*latest)};
}

Revision LiveWorld::RevisionAt(uint64_t number) const {
  return log_ == nullptr ? Revision{epoch_, number} : log_->RevisionAt(number);
}

bool LiveWorld::HasReached(const Revision& revision) const {
  if (revision.epoch != 0 && revision.epoch != epoch_) return false;
  if (revision.number != 0 && revision.number > snapshot()->revision()) {
    return false;
  }
  if (revision.term == 0) return true;
  const uint64_t term = RevisionAt(revision.number).term;
  return term == 0 || term == revision.term;
}

absl::Status LiveWorld::Store(absl::string_view map_file) {
  const std::lock_guard lock(update_mutex_);
  return log_->Create(world_, map_file);
}

void LiveWorld::Close() {
  {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    executor_.Cancel(lease_alarm_);
    executor_.Cancel(expiry_alarm_);
  }
  Changed();
}

absl::Status LiveWorld::WhyClosed() const {
  if (has_lost_updates_) return LostUpdates();
  return absl::NotFoundError(
      absl::StrCat("world \"", settings_.id, "\" has been deleted"));
}

absl::Status LiveWorld::LostUpdates() const {
  return absl::DataLossError(
      absl::StrCat("updates of world \"", settings_.id,
                   "\" have been lost; send what it should hold again"));
}

absl::StatusOr<EditResult> LiveWorld::Apply(const EditBatch& batch,
                                            Interrupt interrupt) {
  EditBatch loaded = batch;
  std::vector<Edit> edits;
  if (std::ranges::any_of(batch.edits, [](const Edit& edit) {
        return std::holds_alternative<AddPart>(edit);
      })) {
    edits.assign(batch.edits.begin(), batch.edits.end());
    AIRLANE_RETURN_IF_ERROR(
        LoadParts(maps_, snapshot()->baked_map(), edits, interrupt));
    loaded.edits = edits;
  }
  absl::StatusOr<EditResult> result =
      UpdateWithRetries([&] { return world_.Apply(loaded, interrupt); });
  if (result.ok() && result->applied && !result->repeated) {
    observer_.RecordEdits(batch.edits, *result);
    Changed();
  }
  return result;
}

void LiveWorld::KeepTilesNear(const void* stream,
                              std::span<const AgentPose> poses) {
  const SnapshotPtr latest = snapshot();
  if (!latest->alterations().streaming.enabled ||
      !streamer_.NoteAgents(*latest, stream, poses) ||
      is_streaming_.exchange(true)) {
    return;
  }
  const std::lock_guard lock(mutex_);
  CallAt(Instant(), &LiveWorld::StreamTile);
}

void LiveWorld::StreamTile() {
  const SnapshotPtr before = snapshot();
  const std::vector<Edit> edits = streamer_.NextEdits(*before);
  const auto interrupt = [this] {
    executor_.GiveWay();
    return closed_.load();
  };
  const absl::Status status =
      edits.empty() ? absl::OkStatus() : Apply({edits}, interrupt).status();
  if (!status.ok() && !closed_) {
    streamer_.NoteFailure(std::get<AddPart>(edits.back()).name);
    observer_.Log(Severity::kError,
                  absl::StrCat("world ", settings_.id,
                               " cannot load a tile: ", status.message()));
  }
  const std::lock_guard lock(mutex_);
  // Freeing a tile takes long, so a tick must not be the last to hold it.
  if (edits.size() > 1 && !closed_) {
    executor_.PostAt(Instant::clock::now() + kRetryPause, [before] {});
  }
  is_streaming_ = !edits.empty();
  if (is_streaming_) CallAt(Instant(), &LiveWorld::StreamTile);
}

absl::StatusOr<EditResult> LiveWorld::UpdateWithRetries(
    absl::FunctionRef<absl::StatusOr<EditResult>()> update) {
  for (int conflicts = 0; conflicts < kMostConflicts; ++conflicts) {
    std::unique_lock lock(update_mutex_);
    absl::StatusOr<EditResult> result = update();
    lock.unlock();
    if (!absl::IsAborted(result.status())) return result;
    AIRLANE_RETURN_IF_ERROR(CatchUp());
  }
  return absl::UnavailableError(
      absl::StrCat("other replicas keep updating world \"", settings_.id,
                   "\" first; route its calls by their airlane-world header"));
}

absl::Status LiveWorld::CatchUp() {
  std::unique_lock lock(update_mutex_);
  const absl::StatusOr<bool> moved = log_->CatchUp(world_);
  lock.unlock();
  if (moved.value_or(false)) Changed();
  if (absl::IsOutOfRange(moved.status())) {
    MarkLost();
  } else if (!absl::IsNotFound(moved.status())) {
    return moved.status();
  }
  gone_();
  return WhyClosed();
}

void LiveWorld::CatchUpSoon() {
  if (notices_++ > 0) return;
  const std::lock_guard lock(mutex_);
  CallAt(Instant(), &LiveWorld::Follow);
}

void LiveWorld::Follow() {
  for (int handled = notices_; handled > 0 && !closed_;
       handled = notices_ -= handled) {
    const absl::Status status = CatchUp();
    if (absl::IsUnavailable(status)) {
      const std::lock_guard lock(mutex_);
      CallAt(Instant::clock::now() + kRetryPause, &LiveWorld::Follow);
      return;
    }
    // Unloads the world. The next call loads it again, and reports the damage.
    if (absl::IsDataLoss(status)) gone_();
  }
}

bool LiveWorld::IsWatched() {
  const std::lock_guard lock(mutex_);
  std::erase_if(watchers_, [](const auto& each) { return each.expired(); });
  return !watchers_.empty();
}

void LiveWorld::Watch(std::weak_ptr<const Callback> watcher) {
  const std::lock_guard lock(mutex_);
  std::erase_if(watchers_, [](const auto& each) { return each.expired(); });
  watchers_.push_back(std::move(watcher));
}

void LiveWorld::WhenReached(const Revision& least,
                            std::function<void(absl::Status)> done) {
  if (least.epoch != 0 && least.epoch != epoch_) {
    done(absl::FailedPreconditionError(absl::StrCat(
        "min_revision is of epoch ", least.epoch, ", but world \"",
        settings_.id, "\" has epoch ", epoch_, ": it is not the same world")));
    return;
  }
  if (HasReached(least)) {
    done(absl::OkStatus());
    return;
  }
  std::unique_lock lock(mutex_);
  if (waiters_.size() >= limits::kRevisionWaiters) {
    lock.unlock();
    done(absl::ResourceExhaustedError(
        absl::StrCat(limits::kRevisionWaiters,
                     " calls already wait for revisions of this world")));
    return;
  }
  const Instant deadline = Instant::clock::now() + limits::kRevisionWait;
  waiters_.push_back({least, deadline, std::move(done)});
  CallAt(deadline, &LiveWorld::SettleWaiters);
  lock.unlock();
  SettleWaiters();  // The revision may have come meanwhile.
}

void LiveWorld::SettleWaiters() {
  std::vector<Waiter> settled;
  uint64_t revision = 0;
  {
    const std::lock_guard lock(mutex_);
    if (waiters_.empty()) return;
    revision = snapshot()->revision();
    const Instant now = Instant::clock::now();
    for (Waiter& waiter : std::exchange(waiters_, {})) {
      const bool waits =
          waiter.least.number > revision && waiter.deadline > now && !closed_;
      (waits ? waiters_ : settled).push_back(std::move(waiter));
    }
  }
  for (const Waiter& waiter : settled) {
    if (waiter.least.number <= revision) {
      waiter.done(HasReached(waiter.least) ? absl::OkStatus() : LostUpdates());
    } else if (closed_) {
      waiter.done(WhyClosed());
    } else {
      waiter.done(absl::FailedPreconditionError(
          absl::StrCat("min_revision is ", waiter.least.number, ", but after ",
                       limits::kRevisionWait.count(), " seconds world \"",
                       settings_.id, "\" is still at ", revision)));
    }
  }
}

void LiveWorld::Changed() {
  std::vector<std::weak_ptr<const Callback>> watchers;
  {
    const std::lock_guard lock(mutex_);
    watchers = watchers_;
    if (is_stored() && log_->ClaimCheckpoint()) {
      CallAt(Instant(), &LiveWorld::Compact);
    }
    if (const Instant due = std::max(world_.next_expiry(), expiry_pause_);
        due < expiry_alarm_.first && !closed_) {
      executor_.Cancel(expiry_alarm_);
      expiry_alarm_ = CallAt(due, &LiveWorld::Expire, Executor::Clock::kGame);
    }
  }
  for (const auto& watcher : watchers) {
    if (const auto alive = watcher.lock()) (*alive)();
  }
  SettleWaiters();
}

void LiveWorld::CheckLease() {
  if (is_shared()) return;  // The store has taken the lease over.
  {
    // If the process stood still, no client could have renewed the lease.
    const std::lock_guard lock(mutex_);
    if (Instant::clock::now() > lease_alarm_.first + kStall) RenewLease();
  }
  Instant end = last_use_.load() + settings_.lease;
  if (end <= Instant::clock::now()) {
    lapsed_();
    end = Instant::clock::now() + kRetryPause;
  }
  const std::lock_guard lock(mutex_);
  lease_alarm_ = CallAt(end, &LiveWorld::CheckLease);
}

void LiveWorld::Expire() {
  const auto outcome = UpdateWithRetries([&]() -> absl::StatusOr<EditResult> {
    const World::Expired expired = world_.Expire(GameTime());
    AIRLANE_RETURN_IF_ERROR(expired.status);
    if (expired.obstacles > 0) {
      observer_.RecordExpiry(expired.obstacles, expired.result);
    }
    return expired.result;
  });
  {
    const std::lock_guard lock(mutex_);
    if (!outcome.ok()) expiry_pause_ = GameTime() + kRetryPause;
    if (!closed_) executor_.Cancel(std::exchange(expiry_alarm_, {kNever, 0}));
  }
  Changed();
}

Executor::Alarm LiveWorld::CallAt(Instant time, void (LiveWorld::*method)(),
                                  Executor::Clock clock) {
  if (closed_) return {kNever, 0};
  return executor_.PostAt(
      time,
      [weak = weak_from_this(), method] {
        if (const LiveWorldPtr world = weak.lock()) ((*world).*method)();
      },
      clock);
}

}  // namespace airlane
