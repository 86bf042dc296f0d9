// What all of a crowd's agents share during one step.
#pragma once

#include "engine/agents/agent.h"
#include "engine/world/hazards.h"
#include "engine/world/snapshot.h"

namespace airlane {

struct StepContext {
  // When the step starts and ends on the crowd's own clock, which never jumps.
  double began() const { return now - seconds; }

  // Its scheduled bodies include the crowd's aircraft.
  const Snapshot& snapshot;
  double now;
  double seconds;
  double
      clock;  // On the world's clock, when the agents are where they now are.
  uint64_t
      changes;  // Counts the steps on which anything but a body's pose changed.
  AgentReport& report;

  // The snapshot with only the scheduled bodies that count.
  SnapshotPtr SnapshotWith(const Hazards& hazards) const {
    Contents contents = snapshot.contents();
    hazards.bodies.ForEach([&](const ScheduledBody& body) {
      if (!hazards.Counts(body)) contents.schedules.Erase(body.name);
    });
    return snapshot.WithBodiesOf(contents);
  }

  // A game may draw a step as of its start or its end, so agents allow for
  // scheduled bodies being this many seconds early or late.
  double time_margin() const {
    return std::min(1.5 * seconds, limits::kTimeMargin);
  }
};

}  // namespace airlane
