// Spreads one path request over several frames of a game.
//
//   SlicedSearch search(pathfinder, world.snapshot(), request);
//   ...
//   // On each frame:
//   if (std::optional<Path> path = search.Continue(500us)) Fly(path->points);
//
// The answer is the same as that of Pathfinder::Find(), however the time is
// sliced. To do this for all of a game's requests, see
// engine/runtime/runtime.h.
#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "engine/search/pathfinder.h"

namespace airlane {

class Fiber;

// The search runs only inside Continue(), on the caller's thread. Use it from
// one thread at a time.
class SlicedSearch {
 public:
  // The pathfinder must outlive the search, and serve no other until then.
  SlicedSearch(Pathfinder& pathfinder, std::shared_ptr<const Snapshot> snapshot,
               PathRequest request);

  // Abandons a search that has not ended.
  ~SlicedSearch();

  // Searches for about that long, and returns the path once there is one.
  std::optional<Path> Continue(std::chrono::nanoseconds slice);

 private:
  const std::unique_ptr<Fiber> fiber_;
  bool abandoned_ = false;
  std::optional<Path> path_;
};

}  // namespace airlane
