#include "engine/search/sliced_search.h"

#include <algorithm>
#include <utility>

namespace airlane {

SlicedSearch::SlicedSearch(Pathfinder& pathfinder, SnapshotPtr snapshot,
                           PathRequest request)
    : thread_([this, &pathfinder, snapshot = std::move(snapshot),
               request = std::move(request)] {
        if (AwaitTurn()) return;
        absl::StatusOr<Path> path = pathfinder.Find(*snapshot, request, [this] {
          return std::chrono::steady_clock::now() >= pause_at_ && Pause();
        });
        const std::lock_guard lock(mutex_);
        path_ = std::move(path).value_or(Path());
        searching_ = false;
        turn_changed_.notify_one();
      }) {}

SlicedSearch::~SlicedSearch() {
  {
    const std::lock_guard lock(mutex_);
    abandoned_ = true;
  }
  turn_changed_.notify_one();
  thread_.join();
}

std::optional<Path> SlicedSearch::Continue(std::chrono::nanoseconds slice) {
  constexpr std::chrono::nanoseconds kLongestSlice = std::chrono::hours(24);
  std::unique_lock lock(mutex_);
  if (path_) return path_;
  pause_at_ = std::chrono::steady_clock::now() + std::min(slice, kLongestSlice);
  searching_ = true;
  turn_changed_.notify_one();
  turn_changed_.wait(lock, [this] { return !searching_; });
  return path_;
}

bool SlicedSearch::Pause() {
  {
    const std::lock_guard lock(mutex_);
    searching_ = false;
  }
  turn_changed_.notify_one();
  return AwaitTurn();
}

bool SlicedSearch::AwaitTurn() {
  std::unique_lock lock(mutex_);
  turn_changed_.wait(lock, [this] { return searching_ || abandoned_; });
  return abandoned_;
}

}  // namespace airlane
