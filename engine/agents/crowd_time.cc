// The world as a crowd sees it at the time of a step.

#include "absl/strings/str_cat.h"
#include "engine/agents/crowd.h"
#include "engine/world/draft.h"

namespace airlane {

// Returns the time at which the game will show the agents where they now are.
double Crowd::ReadClock(const Snapshot& snapshot, double seconds,
                        uint32_t delay) {
  const WorldClock& set = snapshot.contents().clock;
  if (!clock_ || clock_->settings != set.settings) clock_ = set;
  return std::min(limits::kMagnitude,
                  std::exchange(clock_->seconds, clock_->seconds + seconds) +
                      delay * seconds);
}

SnapshotPtr Crowd::AtOwnTime(const Snapshot& snapshot, double clock,
                             double began) const {
  if (snapshot.contents().schedules.size() == 0 && aircraft_ == 0) {
    return nullptr;
  }
  Contents contents = snapshot.contents();
  if (contents.clock.seconds != clock) {
    Draft draft(snapshot.baked_map(), contents, Instant());
    draft.Apply(SetClock{clock}).IgnoreError();
    contents = draft.contents();
  }
  for (size_t agent = 0; aircraft_ > 0 && agent < size(); ++agent) {
    const Autopilot* pilot = navigators_[agent].autopilot();
    if (pilot == nullptr || pilot->timetable() == nullptr) continue;
    // No body's name has a space in it.
    contents.schedules.Put({absl::StrCat("agent ", navigators_[agent].agent()),
                            {},
                            pilot->timetable(),
                            clock - began,
                            members_[agent].options.groups});
  }
  return snapshot.WithBodiesOf(contents);
}

}  // namespace airlane
