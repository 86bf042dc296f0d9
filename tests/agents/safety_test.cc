// Tries to break the promise about agents, which it judges from their positions
// alone.

#include "gmock/gmock.h"
#include "tests/support/crowds.h"
#include "tests/support/oracle.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

class RandomAgents : public SeededTest {
 protected:
  AgentOrder RandomOrder(AgentId agent, const Aabb& bounds,
                         const Vec3& meeting) {
    switch (UniformInt(0, 5)) {
      case 0:
        return MoveTo{PointIn(bounds)};
      case 1:
        return Follow{.agent = agent == 0 ? 1 : agent - 1};
      case 2:
        return Patrol{{PointIn(bounds), meeting}};
      case 3:
        return Wander{meeting, MaxComponent(bounds.size()) / 8};
      default:
        return MoveTo{meeting};
    }
  }
};

TEST_P(RandomAgents, KeepTheirLimitsAndTheirDistance) {
  const auto world = RandomWorld();
  const Map& map = world->snapshot()->map();
  const Aabb& bounds = map.grid().bounds();
  const double voxel = map.grid().voxel_size();
  const auto delay = static_cast<uint32_t>(GetParam() % 4);
  CrowdRun run(*world, delay);
  Oracle oracle(*world->snapshot());
  const Vec3 meeting = PointIn(bounds);
  std::vector<AgentOptions> agents;
  for (int tries = 0; tries < 4000 && agents.size() < 30; ++tries) {
    const Vec3 position = PointIn(bounds);
    const AgentOptions options{
        .radius = Uniform(0.3, 1) * map.layers().back().radius(),
        .max_speed = Uniform(3, 40) * voxel,
        .max_acceleration = Uniform(10, 200) * voxel,
        .priority = UniformInt(0, 1)};
    bool fits = oracle.Clearance(position) > *options.radius + voxel / 100;
    for (AgentId other = 0; other < run.size(); ++other) {
      fits = fits && glm::distance(run.position(other), position) >
                         *options.radius + *agents[other].radius;
    }
    if (!fits) continue;
    run.Add(position, options, RandomOrder(run.size(), bounds, meeting));
    agents.push_back(options);
  }
  ASSERT_FALSE(agents.empty());
  run.RunFor(2);

  // An obstacle appears, and each agent that then has room to brake must keep
  // off it.
  const AddObstacle obstacle = RandomObstacle("late", bounds);
  world->Apply(obstacle).value();
  Oracle late(Level(), bounds.Grown(1000 * voxel));
  late.Add(obstacle.shape, obstacle.pose);
  const size_t appeared = run.track(0).size() - 1;
  for (AgentId agent = 0; agent < run.size(); agent += 3) {
    run.Apply(OrderAgent{agent, RandomOrder(agent, bounds, meeting)});
  }
  run.RunFor(3);

  EXPECT_TRUE(run.KeptLimitsAndApart());
  double flown = 0;
  for (AgentId agent = 0; agent < run.size(); ++agent) {
    const AgentOptions& its = agents[agent];
    const std::vector<Vec3>& track = run.track(agent);
    flown += LengthOf(track);
    ASSERT_TRUE(oracle.IsFlyable(track, *its.radius)) << agent;
    const double speed = *its.max_speed;
    const double room = speed * delay * CrowdRun::kTick +
                        speed * speed / (2 * *its.max_acceleration);
    if (late.Clearance(track[appeared]) > *its.radius + room + voxel / 100) {
      ASSERT_TRUE(
          late.IsFlyable(std::span(track).subspan(appeared), *its.radius))
          << agent;
    }
  }
  RecordProperty("voxels_flown", std::to_string(flown / voxel));
}

TEST_P(RandomAgents, StepsAreDeterministic) {
  World world(TwoRooms({1}));
  std::array runs{CrowdRun(world), CrowdRun(world)};
  const Aabb room{Vec3(20), Vec3(44)};
  for (AgentId agent = 0; agent < 20; ++agent) {
    const Vec3 start = PointIn(room);
    const AgentOrder order = RandomOrder(agent, room, Vec3(32));
    for (CrowdRun& run : runs) run.Add(start, {}, order);
  }
  for (CrowdRun& run : runs) run.RunFor(2);
  for (AgentId agent = 0; agent < 20; ++agent) {
    EXPECT_EQ(runs[0].track(agent), runs[1].track(agent));
  }
}

AIRLANE_RUN_WITH_SEEDS(RandomAgents, 24);

const AgentOptions kHoverer{
    .radius = 0.5, .max_speed = 6, .max_acceleration = 20};

class MovingThings : public testing::TestWithParam<uint32_t> {
 protected:
  // Plays for that long, with the shape where `pose_at` says, and expects it to
  // touch no agent.
  template <typename Put>
  void Play(const Shape& shape, double seconds,
            const std::function<Pose(double)>& pose_at) {
    while (run_.seconds() < seconds) {
      const Pose pose = pose_at(run_.seconds());
      world_.Apply(std::vector<Edit>{Put{"thing", shape, pose}}).value();
      Oracle oracle(Level(), {Vec3(-100), Vec3(200)});
      oracle.Add(shape, pose);
      for (AgentId agent = 0; agent < run_.size(); ++agent) {
        ASSERT_GE(oracle.Clearance(run_.position(agent)), 0.5)
            << agent << " at " << run_.seconds() << " s";
      }
      run_.Tick();
    }
    EXPECT_TRUE(run_.KeptLimitsAndApart());
  }

  World world_{BakeIn({64, 24, 32}, {}, {0.5})};
  CrowdRun run_{world_, GetParam()};
};

TEST_P(MovingThings, ALiftCrushesNoAgentAgainstTheFloorOrTheCeiling) {
  for (int i = 0; i < 18; ++i) {
    const Vec3 post = Vec3(30.5, 1.5, 14.5) +
                      Vec3(glm::ivec3(i % 3, i / 9 * 14, i / 3 % 3)) * 1.5;
    run_.Add(post, kHoverer, MoveTo{post});
  }
  Play<AddObstacle>(Cuboid{{6, 1, 6}}, 20, [](double time) {
    return Pose{{32, 0.5 + std::abs(std::fmod(3 * time + 11.5, 46) - 23), 16}};
  });
}

TEST_P(MovingThings, AgentsDodgeAFastBodyAndGoBack) {
  for (int i = 0; i < 9; ++i) {
    const Vec3 post =
        Vec3(40, 10.5, 14.5) + Vec3(glm::ivec3(0, i % 3, i / 3)) * 1.5;
    run_.Add(post, kHoverer, MoveTo{post});
  }
  Play<SetBody>(Cuboid{{8, 4, 4}}, 7, [](double time) {
    return Pose{{20 * time - 20, 12, 16}};
  });
  EXPECT_EQ(run_.CountIn(AgentState::kArrived), 9);
}

TEST_P(MovingThings, AgentsCrossTheSweepOfATurningArm) {
  for (int i = 0; i < 10; ++i) {
    run_.Add({15.0 + i, 12, 6.0 + 2 * i}, kHoverer,
             Patrol{{{48, 12, 8.0 + 1.5 * i}, {16, 12, 8.0 + 1.5 * i}}});
  }
  Play<AddObstacle>(Cuboid{{14, 2, 1}}, 15, [](double time) {
    return Pose{{32, 12, 16},
                {.y = std::sin(time / 4), .w = std::cos(time / 4)}};
  });
  EXPECT_GE(run_.events().size(), 10);
}

INSTANTIATE_TEST_SUITE_P(Delay, MovingThings, testing::Values(0, 3),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace airlane
