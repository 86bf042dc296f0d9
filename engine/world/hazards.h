// The scheduled bodies that one flyer must miss.
#pragma once

#include <optional>
#include <span>

#include "engine/world/obstacle.h"

namespace airlane {

// When a flight first comes too near a body.
struct Encounter {
  double time;
  const ScheduledBody* body;
  size_t segment = 0;  // Of a flight with several.

  // That time on the clock of the body's timetable.
  double own_time() const { return time - body->delay; }
};

// It only refers to what it is given, so it is cheap to make.
struct Hazards {
  bool Counts(const ScheduledBody& body) const {
    return (body.groups & avoids) != 0 && body.timetable.get() != exempt &&
           !ignore.Covers(body.name, body.tags);
  }

  // Whether any of them ever comes near the segment. True proves nothing.
  bool MayCross(const Vec3& from, const Vec3& to) const;

  // `extra` widens the flyer. Of two bodies at the same time, the answer is the
  // same whatever the order in which they were added.
  std::optional<Encounter> FirstOn(const TimedPoint& from, const TimedPoint& to,
                                   double extra = 0) const;
  std::optional<Encounter> FirstAlong(std::span<const Vec3> points,
                                      std::span<const double> times) const;

  const SolidTable<ScheduledBody>& bodies;
  const Ignore& ignore;
  Separation separation{};

  // A search keeps each body's precision too, so that a later check of its path
  // is sure to pass.
  bool is_for_search = false;

  uint32_t avoids = ~uint32_t{0};     // A mask of groups.
  const Timetable* exempt = nullptr;  // The flyer's own, or its target's.
};

}  // namespace airlane
