#pragma once

#include <chrono>
#include <deque>
#include <optional>

#include "engine/runtime/ticks/tick_session.h"

namespace airlane {

// The ticks that a stream has read and not yet taken. One thread at a time.
//
// As a rule a tick is taken at once. But after a slow rebuild, more may have
// piled up. The stream then reads them all first, and each obstacle that they
// move again and again goes straight to its last pose, which costs one rebuild.
// Every tick still gets its own batch, revision and answers.
class TickBacklog {
 public:
  bool empty() const { return ticks_.empty(); }
  bool wants_more() const { return ticks_.empty() || gather_until_; }

  // While the backlog gathers ticks to merge, this is when it stops waiting for
  // more.
  const std::optional<Instant>& gather_until() const { return gather_until_; }

  void Add(Tick tick, size_t bytes, Instant now);

  // Returns the next tick, or nothing while the backlog gathers more.
  std::optional<Tick> Take(LiveWorld& world, Instant now);

  // Call it with the rebuild time of each tick that Take() returned.
  void NoteRebuild(std::chrono::nanoseconds time);

 private:
  std::deque<Tick> ticks_;
  size_t bytes_ = 0;
  bool is_behind_ = false;
  std::optional<Instant> gather_until_;
};

}  // namespace airlane
