#include "server/worlds/bake_queue.h"

#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <optional>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "engine/bake/bake.h"
#include "engine/base/invariant.h"
#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "server/ops/log.h"

namespace airlane {
namespace {

constexpr std::chrono::milliseconds kReportInterval(50);
// A report is sent this often even if nothing has changed.
constexpr int kRoundsPerHeartbeat = 10;
constexpr size_t kMostWarnings = 100;
constexpr size_t kFailuresKept = 256;

// Raises the calling thread's niceness by 10. Competing with a busy worker, it
// then gets a tenth of a core, which is enough to finish. Linux keeps niceness
// for each thread, and new threads inherit it.
void LowerThreadPriority() {
  const auto thread = static_cast<id_t>(gettid());
  setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + 10);
}

}  // namespace

struct BakeQueue::Job {
  Requester& requester;
  Level level{};
  BakeOptions options{};
  std::atomic<bool> cancelled = false;

  BakeProgress progress{};
  std::optional<absl::StatusOr<MapInfo>> outcome{};
};

absl::StatusOr<MapInfo> BakeQueue::Bake(const std::string& name,
                                        Requester& requester) {
  AIRLANE_RETURN_IF_ERROR(CheckName("map name", name));
  Job job{requester};
  AIRLANE_RETURN_IF_ERROR(Admit(name, job));
  ForgetFailure(name);
  absl::StatusOr<MapInfo> map = Serve(name, job);
  if (!map.ok() && (job.cancelled || requester.HasLeft())) {
    map = absl::CancelledError("the bake was cancelled");
  }
  Finish(name, map.status());
  return map;
}

absl::Status BakeQueue::Admit(const std::string& name, Job& job) {
  const std::lock_guard lock(mutex_);
  if (jobs_.contains(name)) {
    return absl::AlreadyExistsError(absl::StrCat(
        "map \"", name, "\" is already baking; cancel that bake first"));
  }
  if (jobs_.size() == limits::kBakes) {
    return absl::ResourceExhaustedError(absl::StrCat(
        limits::kBakes, " bakes are already under way; retry later"));
  }
  jobs_[name] = &job;
  return absl::OkStatus();
}

// The bake runs on its own thread, so a client that is slow to read its reports
// does not delay other bakes.
absl::StatusOr<MapInfo> BakeQueue::Serve(const std::string& name, Job& job) {
  AIRLANE_RETURN_IF_ERROR(job.requester.Receive(
      maps_.WorkingBytes() / limits::kBakes, job.level, job.options));
  const std::jthread baker([&] {
    LowerThreadPriority();
    absl::StatusOr<MapInfo> map = BakeInTurn(name, job);
    const std::lock_guard lock(mutex_);
    job.outcome = std::move(map);
    changed_.notify_all();
  });

  int round = 0;
  for (double reported = -1;;) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, kReportInterval,
                      [&] { return job.outcome.has_value(); });
    const BakeProgress progress{job.progress.share,
                                std::exchange(job.progress.warnings, {})};
    const std::optional<absl::StatusOr<MapInfo>> outcome = job.outcome;
    if (job.requester.HasLeft()) {
      job.cancelled = true;
      changed_.notify_all();
    }
    lock.unlock();

    if (std::exchange(reported, progress.share) != progress.share ||
        !progress.warnings.empty() || ++round % kRoundsPerHeartbeat == 0) {
      job.requester.Report(progress);
    }
    if (outcome) return *outcome;
  }
}

absl::StatusOr<MapInfo> BakeQueue::BakeInTurn(const std::string& name,
                                              Job& job) {
  const absl::Cleanup leave_queue = [&] {
    const std::lock_guard lock(mutex_);
    std::erase(queue_, &job);
    changed_.notify_all();
  };
  {
    std::unique_lock lock(mutex_);
    queue_.push_back(&job);
    changed_.wait(lock,
                  [&] { return job.cancelled || queue_.front() == &job; });
  }
  if (job.cancelled) return absl::CancelledError();

  size_t warnings = 0;
  BakeOptions& options = job.options;
  options.threads = std::max(1, UsableCores() / 2);
  options.memory_limit_bytes = maps_.WorkingBytes();
  options.interrupt = [&] { return job.cancelled.load(); };
  options.progress = [&](double share) {
    const std::lock_guard lock(mutex_);
    job.progress.share = share;
  };
  options.warn = [&](const std::string& warning) {
    const std::lock_guard lock(mutex_);
    if (++warnings <= kMostWarnings) job.progress.warnings.push_back(warning);
  };
  AIRLANE_ASSIGN_OR_RETURN(const auto map,
                           airlane::Bake(std::move(job.level), options));
  AIRLANE_ASSIGN_OR_RETURN(const std::string file, EncodeAirmap(*map));
  return maps_.Put(name, file, options.interrupt, map);
}

void BakeQueue::Finish(const std::string& name, const absl::Status& status) {
  if (!status.ok()) {
    Log(Severity::kWarning,
        absl::StrCat("bake of map ", name, " failed: ", status.message()));
  }
  const std::lock_guard lock(mutex_);
  AIRLANE_ASSERT(jobs_.contains(name));
  jobs_.erase(name);
  if (!status.ok()) failures_.emplace_back(name, status.message());
  if (failures_.size() > kFailuresKept) failures_.pop_front();
  changed_.notify_all();
}

absl::Status BakeQueue::Cancel(const std::string& name) {
  AIRLANE_RETURN_IF_ERROR(CheckName("map name", name));
  std::unique_lock lock(mutex_);
  const auto found = jobs_.find(name);
  if (found == jobs_.end()) {
    return absl::NotFoundError(
        absl::StrCat("map \"", name, "\" is not baking"));
  }
  found->second->cancelled = true;
  found->second->requester.Dismiss();
  changed_.notify_all();
  changed_.wait(lock, [&] {
    return !jobs_.contains(name) || !jobs_.at(name)->cancelled;
  });
  return absl::OkStatus();
}

absl::btree_map<std::string, BakeStatus> BakeQueue::Unready() const {
  const std::lock_guard lock(mutex_);
  absl::btree_map<std::string, BakeStatus> unready;
  for (const auto& [name, reason] : failures_) {
    unready[name] = {MapState::kFailed, 0, reason};
  }
  for (const auto& [name, job] : jobs_) {
    unready[name] = {MapState::kBaking, job->progress.share};
  }
  return unready;
}

void BakeQueue::ForgetFailure(const std::string& name) {
  const std::lock_guard lock(mutex_);
  std::erase_if(failures_,
                [&](const auto& failure) { return failure.first == name; });
}

}  // namespace airlane
