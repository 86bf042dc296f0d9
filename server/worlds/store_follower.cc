#include "server/worlds/store_follower.h"

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"
#include "server/ops/log.h"

namespace airlane {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kHeartbeat(200);

// All worlds are compared with the store this often, because a replica that
// falls far behind can miss notices.
constexpr milliseconds kReviewInterval(60'000);
constexpr std::chrono::minutes kLongestIdle(10);

// An operator may change Redis's settings while it runs.
constexpr milliseconds kSettingsInterval(5'000);

}  // namespace

void StoreFollower::Run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    const auto news =
        store_.AwaitNotices(unreviewed_.empty() ? kHeartbeat : milliseconds(1));
    if (!news.ok()) {
      SetStoreStatus(news.status());
      RenewLocalLeases();
      std::this_thread::sleep_for(kHeartbeat / 2);
      continue;
    }
    for (const auto& notice : news->notices) HandleNotice(notice);
    const Instant now = Instant::clock::now();
    if (news->follows_a_break || now >= reviewed_ + kReviewInterval) {
      StartReview(now);
    }
    if (now >= settings_checked_ + kSettingsInterval) {
      // Rechecks the settings. If they are unsafe, the other calls then fail.
      store_.Connect().IgnoreError();
      settings_checked_ = now;
    }
    if (now >= leases_reported_ + kHeartbeat) SetStoreStatus(ReportLeases(now));
    ReviewWorlds();
  }
  ReportLeases(Instant::clock::now()).IgnoreError();
  store_.Leave().IgnoreError();
}

void StoreFollower::SetStoreStatus(const absl::Status& status) {
  metrics_.SetStoreUp(status.ok());
  if (std::exchange(is_store_down_, !status.ok()) == !status.ok()) return;
  Log(Severity::kWarning,
      status.ok() ? "the store is back"
                  : absl::StrCat("lost the store: ", status.message()));
}

void StoreFollower::HandleNotice(const SharedWorldStore::Notice& notice) {
  if (notice.asks_for_handover) {
    registry_.HandOver(notice.id);
    return;
  }
  const LiveWorldPtr world = registry_.FindWorld(notice.id).value_or(nullptr);
  if (world != nullptr && world->is_shared() &&
      (notice.revision.epoch == 0 || !world->HasReached(notice.revision))) {
    world->CatchUpSoon();
  }
}

absl::Status StoreFollower::ReportLeases(Instant now) {
  std::vector<std::string> used;
  for (const LiveWorldPtr& world : registry_.ListWorlds()) {
    if (world->is_shared() && world->settings().lease.count() > 0 &&
        world->last_use() >= leases_reported_) {
      used.push_back(world->settings().id);
    }
  }
  AIRLANE_ASSIGN_OR_RETURN(const auto report, store_.ReportUse(used));
  leases_reported_ = now;
  if (report.was_silent) StartReview(now);
  if (report.leases_are_held) RenewLocalLeases();
  for (const std::string& id : report.deleted) {
    metrics_.RecordLapsedLease();
    Log(Severity::kInfo,
        absl::StrCat("deleted world ", id, ": its lease ran out"));
  }
  return report.store_is_full
             ? absl::ResourceExhaustedError("Redis has reached its maxmemory")
             : absl::OkStatus();
}

void StoreFollower::RenewLocalLeases() {
  for (const LiveWorldPtr& world : registry_.ListWorlds()) {
    if (!world->is_shared()) world->RenewLease();
  }
}

void StoreFollower::StartReview(Instant now) {
  const std::vector<LiveWorldPtr> worlds = registry_.ListWorlds();
  unreviewed_.assign(worlds.begin(), worlds.end());
  reviewed_ = now;
}

void StoreFollower::ReviewWorlds() {
  const Instant deadline = Instant::clock::now() + kHeartbeat;
  while (!unreviewed_.empty() && Instant::clock::now() < deadline) {
    if (const LiveWorldPtr world = unreviewed_.back().lock()) Review(*world);
    unreviewed_.pop_back();
  }
}

void StoreFollower::Review(LiveWorld& world) {
  const std::string& id = world.settings().id;
  // A world that is being handed over counts as shared, unless the handover
  // fails.
  if (world.settings().ephemeral) registry_.Reclaim(world);
  if (world.closed() || !world.is_shared()) return;
  if (Instant::clock::now() - world.last_use() > kLongestIdle &&
      !world.IsWatched()) {
    registry_.Unload(world);
    return;
  }
  // Checking here first avoids using a thread and a connection for every world.
  const Revision stored = store_.Find(id).value_or(WorldHead()).revision;
  if (stored != world.Head().revision || !world.HasReached(stored)) {
    world.CatchUpSoon();
  }
}

}  // namespace airlane
