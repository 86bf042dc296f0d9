// Spreads one request over several frames of a game.
//
//   SlicedSearch search(pathfinder, world.snapshot(), request);
//   ...
//   // On each frame:
//   if (std::optional<Path> path = search.Continue(500us)) Fly(path->points);
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "engine/search/pathfinder.h"

namespace airlane {

// The answer is that of Pathfinder::Find(), however the time is sliced.
//
// The search keeps its place on the stack of a thread of its own, which runs
// only while Continue() waits for it. The pathfinder must outlive it, and serve
// nothing else until then. One thread at a time.
class SlicedSearch {
 public:
  SlicedSearch(Pathfinder& pathfinder, SnapshotPtr snapshot,
               PathRequest request);

  // Abandons a search that is not done.
  ~SlicedSearch();

  // Searches for about that long, and returns the path once there is one.
  std::optional<Path> Continue(std::chrono::nanoseconds slice);

 private:
  // These run on the search's thread, and return whether to abandon it.
  bool Pause();
  bool AwaitTurn();

  std::mutex mutex_;
  std::condition_variable turn_changed_;
  bool searching_ = false;  // Whether it is the search's turn.
  bool abandoned_ = false;
  std::chrono::steady_clock::time_point pause_at_;
  std::optional<Path> path_;
  std::thread thread_;
};

}  // namespace airlane
