#include <cmath>
#include <numbers>

#include "engine/avoidance/avoid.h"
#include "engine/avoidance/velocity_solver.h"
#include "tests/support/matchers.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

// Agents that head straight for their goals, and fly what avoidance gives them.
struct Flock {
  void Add(const Vec3& position, const Vec3& goal, double radius = 0.5,
           double max_speed = 2) {
    swarm.agents.push_back(
        {.position = position, .radius = radius, .max_speed = max_speed});
    goals.push_back(goal);
  }

  // Returns how many have still to arrive.
  size_t Step(const Snapshot& snapshot) {
    std::vector<SwarmAgent>& agents = swarm.agents;
    for (size_t i = 0; i < agents.size(); ++i) {
      agents[i].preferred_velocity = (goals[i] - agents[i].position) * 2.0;
    }
    const std::vector<Vec3> velocities = Avoid(snapshot, swarm).value();
    size_t away = 0;
    for (size_t i = 0; i < agents.size(); ++i) {
      EXPECT_LE(glm::length(velocities[i]), agents[i].max_speed * (1 + 1e-9));
      if (const double most = agents[i].max_acceleration; most > 0) {
        EXPECT_LE(glm::distance(velocities[i], agents[i].velocity),
                  most * swarm.time_step * (1 + 1e-9));
      }
      // With a delay, the answer is flown on the next step.
      agents[i].position +=
          (swarm.delay > 0 ? agents[i].velocity : velocities[i]) *
          swarm.time_step;
      agents[i].velocity = velocities[i];
      away += glm::distance(agents[i].position, goals[i]) > 0.1 ? 1 : 0;
      for (size_t j = 0; j < i; ++j) {
        least_gap = std::min(
            least_gap, glm::distance(agents[i].position, agents[j].position) -
                           agents[i].radius - agents[j].radius);
      }
    }
    return away;
  }

  // Returns the seconds until all have arrived, or `most`.
  double Fly(const Snapshot& snapshot, double most) {
    double seconds = 0;
    while (seconds < most && Step(snapshot) > 0) seconds += swarm.time_step;
    return std::min(seconds, most);
  }

  Swarm swarm{.time_step = 0.1};
  std::vector<Vec3> goals{};
  double least_gap = kInfinity;
};

TEST(Avoidance, FiveHundredSwapPlacesAcrossASphere) {
  constexpr int kAgents = 500;
  Flock crowd;
  for (int i = 0; i < kAgents; ++i) {
    const double height = 1 - (2 * i + 1.0) / kAgents;
    const double angle = i * 2 * std::numbers::pi / std::numbers::phi;
    const Vec3 out = Vec3(std::cos(angle), 0, std::sin(angle)) *
                         std::sqrt(1 - height * height) +
                     Vec3(0, height, 0);
    crowd.Add(Vec3(32) + out * 20.0, Vec3(32) - out * 20.0);
  }
  // Alone, each would take 21 s.
  EXPECT_LT(crowd.Fly(Snapshot(BakeIn(Vec3(64))), 60), 60);
  EXPECT_GE(crowd.least_gap, -1e-9);
}

TEST(Avoidance, RingsThatMeetSquarelyPassEachOtherEvenInAThinBand) {
  const Snapshot snapshot(BakeIn(Vec3(64)));
  for (const int count : {2, 3, 4, 6, 8, 12, 24}) {
    for (const int plane : {0, 1, 2}) {
      Flock crowd;
      if (plane == 2) crowd.swarm.altitude = {31.9, 32.1};
      for (int i = 0; i < count; ++i) {
        const double angle = i * 2 * std::numbers::pi / count;
        const Vec3 out = plane == 0 ? Vec3(std::sin(angle), std::cos(angle), 0)
                                    : Vec3(std::cos(angle), 0, std::sin(angle));
        crowd.Add(Vec3(32) + out * 15.0, Vec3(32) - out * 15.0, 1, 5);
      }
      // Alone, each would take 7 s.
      EXPECT_LT(crowd.Fly(snapshot, 30), 30) << count << " " << plane;
      EXPECT_GE(crowd.least_gap, -1e-9);
    }
  }
}

TEST(Avoidance, TwoFormationsSwapPlacesAndSettle) {
  for (const double spacing : {2.2, 2.5, 3.0}) {
    Flock crowd;
    ForEachVoxel({Voxel(0), {3, 1, 3}}, 1, [&](const Voxel& slot) {
      const Vec3 west = Vec3(10, 32, 30) + Vec3(slot) * spacing;
      const Vec3 east = west + Vec3(30, 0, 0);
      crowd.Add(west, east, 1, 5);
      crowd.Add(east, west, 1, 5);
    });
    EXPECT_LT(crowd.Fly(Snapshot(BakeIn(Vec3(64))), 40), 40) << spacing;
  }
}

TEST(Avoidance, ALoneAgentGetsItsWishAndTwoAtOnePointPart) {
  const Snapshot snapshot(BakeIn(Vec3(64)));
  const SwarmAgent agent{Vec3(32), Vec3(0), {1, 2, 2}, 0.5, 5};
  EXPECT_THAT(Avoid(snapshot, {{agent}, 0.1}).value(),
              testing::ElementsAre(Vec3(1, 2, 2)));
  const std::vector<Vec3> velocities =
      Avoid(snapshot, {{agent, agent}, 0.1}).value();
  EXPECT_GT(glm::distance(velocities[0], velocities[1]), 5);
}

TEST(Avoidance, SlidesAlongAWallThatItIsToldToFlyInto) {
  Flock crowd;
  crowd.Add({28, 5, 5}, {40, 20, 5});
  crowd.Fly(Snapshot(TwoRooms()), 60);
  EXPECT_LT(glm::distance(crowd.swarm.agents[0].position, {29.5, 20, 5}), 0.05);
}

TEST(Avoidance, DodgesABodyButNotItsOwn) {
  World world(BakeIn(Vec3(64)));
  Flock crowd;
  crowd.Add(Vec3(32), Vec3(32), 0.5, 4);
  crowd.swarm.agents[0].body = "self";
  double farthest = 0;
  for (int step = 0; step < 200; ++step) {
    const Vec3 ship(12 + 0.2 * step, 32, 32);
    const Vec3 position = crowd.swarm.agents[0].position;
    world.Apply(SetBody{"self", Sphere{0.5}, {position}}).value();
    world.Apply(SetBody{"ship", Capsule{2, 1}, {ship}, {2, 0, 0}}).value();
    ASSERT_GT(glm::distance(position, ship), 2.5);
    ASSERT_TRUE(step > 10 || position == Vec3(32));
    farthest = std::max(farthest, glm::distance(position, Vec3(32)));
    crowd.Step(*world.snapshot());
  }
  EXPECT_THAT(farthest, testing::AllOf(testing::Gt(2), testing::Lt(5)));
  EXPECT_EQ(crowd.Step(*world.snapshot()), 0);
}

TEST(Avoidance, GetsOutFromUnderAnObstacleThatHasAVelocity) {
  World world(BakeIn(Vec3(32)));
  Flock crowd;
  crowd.Add({16, 1, 16}, {16, 1, 16}, 0.5, 6);
  crowd.swarm.agents[0].max_acceleration = 20;
  world.Apply(AddObstacle{"lift", Cuboid{{6, 1, 6}}, {{16, 12, 16}}}).value();
  for (int step = 0; step < 38; ++step) {
    const Vec3 lift(16, 12 - 0.3 * step, 16);
    world
        .Apply(MoveObstacle{
            .name = "lift", .position = lift, .velocity = {0, -3, 0}})
        .value();
    const Aabb touched = Aabb{lift - Vec3(3, 0.5, 3), lift + Vec3(3, 0.5, 3)};
    const Vec3& position = crowd.swarm.agents[0].position;
    ASSERT_GE(
        glm::distance(position, glm::clamp(position, touched.lo, touched.hi)),
        0.5)
        << step;
    crowd.Step(*world.snapshot());
  }
}

TEST(Avoidance, SixtyCrossADoorwayBothWays) {
  Level level;
  level.solids = {BoxBetween({12, 0, 0}, {12.3, 5, 5.4}),
                  BoxBetween({12, 0, 6.6}, {12.3, 5, 12}),
                  BoxBetween({12, 2.2, 0}, {12.3, 5, 12})};
  const Snapshot snapshot(BakeIn({24, 5, 12}, level));
  Flock crowd;
  crowd.swarm.time_step = 1.0 / 30;
  const Vec3 door(12.15, 1.1, 6);
  std::vector<Vec3> ends;
  for (int i = 0; i < 60; ++i) {
    const Vec3 side(i % 2 == 0 ? 1 : -1, 1, 1);
    const Vec3 place =
        Vec3(4, 0, -2) + Vec3(glm::ivec3(i / 20, i / 10 % 2, i / 2 % 5));
    crowd.Add(door + place * side, door, 0.3, 6);
    crowd.swarm.agents.back().max_acceleration = 20;
    ends.push_back(door + (place + Vec3(3, 0, 0)) * side * Vec3(-1, 1, 1));
  }
  int through = 0;
  int step = 0;
  for (; step < 1800 && through < 60; ++step) {
    through = 0;
    for (size_t i = 0; i < 60; ++i) {
      // It heads for the door at full speed, until it is through.
      const Vec3& position = crowd.swarm.agents[i].position;
      const Vec3 onward(i % 2 == 0 ? -1 : 1, 0, 0);
      const double beyond = glm::dot(position - door, onward);
      through += beyond > 1 ? 1 : 0;
      crowd.goals[i] =
          beyond > 0
              ? ends[i]
              : position + UnitOrZero(door + onward * 0.5 - position) * 3.0;
    }
    crowd.Step(snapshot);
  }
  RecordProperty("steps", step);
  EXPECT_LE(step, 600);
  EXPECT_GE(crowd.least_gap, 0);
}

TEST(Avoidance, RefusesWrongInput) {
  const Snapshot snapshot(BakeIn(Vec3(16)));
  const SwarmAgent agent{.radius = 1};
  EXPECT_THAT(Avoid(snapshot, {{agent}}), IsInvalid("time_step"));
  EXPECT_THAT(Avoid(snapshot, {{agent, {}}, 1}), IsInvalid("agent 1: radius"));
  EXPECT_THAT(Avoid(snapshot, {{{.velocity = Vec3(NAN)}}, 1}),
              IsInvalid("velocity"));
  EXPECT_THAT(Avoid(snapshot, {{agent}, 1, 1, 65}), IsInvalid("neighbours"));
}

class RandomCrowds : public SeededTest {};

TEST_P(RandomCrowds, NeverTouchGeometryOrEachOther) {
  const auto world = RandomWorld();
  const Map& map = world->snapshot()->map();
  const Aabb& bounds = map.grid().bounds();
  const double voxel = map.grid().voxel_size();
  const AddZone zone = RandomZone("z", bounds);
  world->Apply(zone).value();
  const SnapshotPtr snapshot = world->snapshot();
  Oracle oracle(*snapshot);
  Flock crowd;
  if (Chance(0.5)) {
    crowd.swarm.forbidden_zones = {"z"};
    oracle.Add(zone.shape, zone.pose);
  }
  const double ceiling = bounds.center().y + 9 * voxel;
  crowd.swarm.altitude.highest = ceiling;
  crowd.swarm.neighbours = static_cast<uint32_t>(UniformInt(1, 8));

  // They all press towards one point, which may be behind walls or the bounds.
  const Vec3 goal = PointIn(bounds.Grown(5 * voxel));
  std::vector<SwarmAgent>& agents = crowd.swarm.agents;
  for (int tries = 0; tries < 2000 && agents.size() < 40; ++tries) {
    const Vec3 position = PointIn(bounds);
    const double radius = Uniform(0.1, 2) * voxel;
    const auto touches = [&](const SwarmAgent& other) {
      return glm::distance(other.position, position) < other.radius + radius;
    };
    if (position.y < ceiling && oracle.Clearance(position) > radius &&
        std::none_of(agents.begin(), agents.end(), touches)) {
      crowd.Add(position, goal, radius, Uniform(2, 30) * voxel);
    }
  }
  ASSERT_FALSE(agents.empty());
  if (Chance(0.5)) crowd.swarm.delay = crowd.swarm.time_step;
  for (SwarmAgent& agent : agents) {
    agent.max_acceleration = Chance(0.7) ? Uniform(5, 100) * voxel : 0;
  }
  for (int step = 0; step < 60; ++step) {
    const std::vector<SwarmAgent> before = agents;
    crowd.Step(*snapshot);
    for (size_t i = 0; i < agents.size(); ++i) {
      ASSERT_TRUE(oracle.IsFlyable(
          std::array{before[i].position, agents[i].position}, agents[i].radius))
          << step << " " << i;
      ASSERT_LE(agents[i].position.y, ceiling + 1e-6 * voxel);
    }
  }
  EXPECT_GE(crowd.least_gap, -1e-6 * voxel);
}

TEST_P(RandomCrowds, TheSolverFindsTheNearestAllowedVelocity) {
  const Aabb cube{Vec3(-1), Vec3(1)};
  VelocitySolver solver;
  solver.Reset(1);
  std::vector<HalfSpace> spaces;
  for (int left = UniformInt(1, 12); left > 0; --left) {
    solver.Require(spaces.emplace_back(
        HalfSpace{glm::normalize(PointIn(cube)), Uniform(-0.7, 0)}));
  }
  const auto allows = [&](const Vec3& velocity) {
    return glm::length(velocity) <= 1 + 1e-9 &&
           std::all_of(
               spaces.begin(), spaces.end(), [&](const HalfSpace& space) {
                 return glm::dot(space.normal, velocity) >= space.offset - 1e-9;
               });
  };
  const Vec3 wish = PointIn(cube) * 2.0;
  const Vec3 best = solver.Solve(wish);
  ASSERT_TRUE(allows(best));
  for (int i = 0; i < 20'000; ++i) {
    const Vec3 other = best + PointIn(cube) * Uniform(0, 0.5);
    ASSERT_TRUE(!allows(other) ||
                glm::distance(other, wish) >= glm::distance(best, wish) - 1e-7);
  }
}

AIRLANE_RUN_WITH_SEEDS(RandomCrowds, 12);

}  // namespace
}  // namespace airlane
