#include "server/live_world.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"

namespace airlane {

LiveWorld::LiveWorld(WorldSettings settings, MapEntry map,
                     const Snapshot& origin, Executor& executor,
                     Metrics& metrics)
    : settings_(std::move(settings)),
      map_(std::move(map)),
      epoch_(NewEpoch()),
      executor_(executor),
      metrics_(metrics),
      world_(origin) {}

void LiveWorld::Start(Callback lapsed) {
  lapsed_ = std::move(lapsed);
  if (settings_.lease.count() > 0) {
    const std::lock_guard lock(mutex_);
    lease_alarm_ =
        CallAt(last_use_.load() + settings_.lease, &LiveWorld::CheckLease);
  }
  Changed();  // A clone may have obstacles that expire.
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

absl::Status LiveWorld::Deleted() const {
  return absl::NotFoundError(
      absl::StrCat("world \"", settings_.id, "\" has been deleted"));
}

absl::StatusOr<EditResult> LiveWorld::Apply(std::span<const Edit> edits,
                                            uint64_t key, Interrupt interrupt) {
  AIRLANE_ASSIGN_OR_RETURN(const EditResult result,
                           world_.Apply(edits, key, interrupt));
  if (result.repeated) return result;
  metrics_.RecordEdits(edits, result);
  Changed();
  return result;
}

absl::StatusOr<EditResult> LiveWorld::Apply(const Edit& edit,
                                            Interrupt interrupt) {
  AIRLANE_ASSIGN_OR_RETURN(const EditResult result,
                           world_.Apply(edit, interrupt));
  metrics_.RecordEdits(std::span(&edit, 1), result);
  Changed();
  return result;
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
  if (least.number == 0 || least.number <= snapshot()->revision()) {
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
  waiters_.push_back({least.number, deadline, std::move(done)});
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
          waiter.revision > revision && waiter.deadline > now && !closed_;
      (waits ? waiters_ : settled).push_back(std::move(waiter));
    }
  }
  for (const Waiter& waiter : settled) {
    if (waiter.revision <= revision) {
      waiter.done(absl::OkStatus());
    } else if (closed_) {
      waiter.done(Deleted());
    } else {
      waiter.done(absl::FailedPreconditionError(
          absl::StrCat("min_revision is ", waiter.revision, ", but after ",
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
    if (const Instant due = world_.next_expiry();
        due < expiry_alarm_.first && !closed_) {
      executor_.Cancel(expiry_alarm_);
      expiry_alarm_ = CallAt(due, &LiveWorld::Expire);
    }
  }
  for (const auto& watcher : watchers) {
    if (const auto alive = watcher.lock()) (*alive)();
  }
  SettleWaiters();
}

void LiveWorld::CheckLease() {
  const Instant end = last_use_.load() + settings_.lease;
  if (end <= Instant::clock::now()) {
    lapsed_();
    return;
  }
  const std::lock_guard lock(mutex_);
  lease_alarm_ = CallAt(end, &LiveWorld::CheckLease);
}

void LiveWorld::Expire() {
  const World::Expired expired = world_.Expire(Instant::clock::now());
  if (expired.obstacles > 0) {
    metrics_.RecordExpiry(expired.obstacles, expired.result);
  }
  {
    const std::lock_guard lock(mutex_);
    if (!closed_) executor_.Cancel(std::exchange(expiry_alarm_, {kNever, 0}));
  }
  Changed();
}

Executor::Alarm LiveWorld::CallAt(Instant time, void (LiveWorld::*method)()) {
  if (closed_) return {kNever, 0};
  return executor_.PostAt(time, [weak = weak_from_this(), method] {
    if (const LiveWorldPtr world = weak.lock()) ((*world).*method)();
  });
}

}  // namespace airlane
