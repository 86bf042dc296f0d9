// Scheduled bodies for tests, and a slow twin of the test for meeting one.
#pragma once

#include <span>

#include "tests/support/scenes.h"

namespace airlane {

// A yard from the origin to kRailYard, with a radius of 0.5 baked.
inline constexpr Vec3 kRailYard(240, 24, 60);
MapPtr RailYard();

// 80 m long and 4 m wide, it runs along z = 30 at 25 m/s, every 16 s.
SetBody Train(double height = 5);

// Tumbling rocks that loop through the middle of the yard.
std::vector<SetBody> Asteroids(size_t count);

// Trips across the yard, from low z to high z.
std::vector<PathRequest> TripsAcross(size_t count, double highest);

Pose PoseAt(const Schedule& schedule, double time);

// Whether a sphere that flies straight between timed points never touches the
// body. It steps by the gap over the greatest closing speed, so it covers every
// instant. It shares no code with the engine.
testing::AssertionResult Misses(const SetBody& body,
                                std::span<const Vec3> points,
                                std::span<const double> times, double radius);

}  // namespace airlane
