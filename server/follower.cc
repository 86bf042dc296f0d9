#include "server/follower.h"

#include "absl/strings/str_cat.h"
#include "server/log.h"

namespace airlane {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kBeat(200);

// After an outage, the other replicas get this long to renew their leases.
constexpr milliseconds kLeaseGrace(5'000);

// A replica that falls far behind can miss notices.
constexpr milliseconds kReviewInterval(60'000);
constexpr std::chrono::minutes kLongestIdle(10);

}  // namespace

void Follower::Run(const std::stop_token& stop) {
  for (bool is_up = true; !stop.stop_requested();) {
    const auto notices = store_.AwaitNotices(kBeat);
    metrics_.SetStoreUp(notices.ok());
    if (std::exchange(is_up, notices.ok()) != notices.ok()) {
      LogWarning(notices.ok() ? "the store is back"
                              : absl::StrCat("lost the store: ",
                                             notices.status().message()));
    }
    if (!notices.ok()) {
      in_touch_since_ = kNever;
      std::this_thread::sleep_for(kBeat / 2);
      continue;
    }
    const Instant now = Instant::clock::now();
    for (const auto& notice : *notices) Heed(notice);
    if (in_touch_since_ == kNever || now >= reviewed_ + kReviewInterval) {
      ReviewWorlds(now);
    }
    in_touch_since_ = std::min(in_touch_since_, now);
    if (now >= leases_kept_ + kBeat) KeepLeases(now);
  }
  KeepLeases(Instant::clock::now());
}

void Follower::Heed(const SharedWorldStore::Notice& notice) {
  const LiveWorldPtr world = registry_.FindWorld(notice.id).value_or(nullptr);
  if (world != nullptr && world->is_shared() &&
      (notice.revision.epoch == 0 || !world->HasReached(notice.revision))) {
    world->CatchUpSoon();
  }
}

void Follower::KeepLeases(Instant now) {
  std::vector<std::string> used;
  for (const LiveWorldPtr& world : registry_.ListWorlds()) {
    if (world->is_shared() && world->settings().lease.count() > 0 &&
        world->last_use() >= leases_kept_) {
      used.push_back(world->settings().id);
    }
  }
  if (!used.empty() && !store_.RenewLeases(used).ok()) return;
  leases_kept_ = now;
  if (now - kLeaseGrace < in_touch_since_) return;
  for (const std::string& id :
       store_.DeleteLapsed().value_or(std::vector<std::string>())) {
    metrics_.RecordLapsedLease();
    LogInfo(absl::StrCat("deleted world ", id, ": its lease ran out"));
  }
}

void Follower::ReviewWorlds(Instant now) {
  reviewed_ = now;
  for (const LiveWorldPtr& world : registry_.ListWorlds()) {
    if (!world->is_shared()) continue;
    if (now - world->last_use() > kLongestIdle && !world->IsWatched()) {
      registry_.Unload(*world);
      continue;
    }
    // Asking here spares a thread and a connection for each world.
    const std::string& id = world->settings().id;
    if (store_.Find(id).value_or(WorldHead()).revision !=
        world->Head().revision) {
      world->CatchUpSoon();
    }
  }
}

}  // namespace airlane
