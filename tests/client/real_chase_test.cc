// Two hundred drones chase four players through real levels, among sliding
// doors and a lift, on default settings.

#include <random>
#include <set>

#include "client/sdk/chaser.h"
#include "client/sdk/path_follower.h"
#include "engine/avoidance/avoid.h"
#include "engine/bake/bake.h"
#include "engine/search/pathfinder.h"
#include "gmock/gmock.h"
#include "tests/support/crowds.h"
#include "tests/support/needs_data.h"

namespace airlane {
namespace {

constexpr size_t kDrones = 200;
constexpr size_t kPlayers = 4;

class RealChase : public OnRealLevel {
 protected:
  void SetUp() override {
    OnRealLevel::SetUp();
    if (IsSkipped()) return;
    map_ = Bake(level().Read(), level().options()).value();
    const std::vector<Query> queries = level().Queries(/*every=*/1);
    for (const Query& query : queries) {
      for (const Vec3& end : {query.start, query.goal}) {
        if (!PathBetween(queries[0].start, end).empty()) places_.push_back(end);
      }
    }
    while (players_.size() < kPlayers) {
      const std::vector<Vec3> path = PathBetween(Anywhere(), Anywhere());
      if (path.size() < 4) continue;
      doors_.push_back(path[path.size() / 2]);
      players_.push_back({Anywhere()});
    }
    lift_ = Anywhere();
  }

  std::vector<Vec3> PathBetween(const Vec3& from, const Vec3& to) {
    return pathfinder_.Find(Snapshot(map_), {from, to}).points;
  }
  Vec3 Anywhere() { return places_[random_() % places_.size()]; }

  // Moves a player, who runs from one place to the next.
  void Run(std::vector<Vec3>& way, double distance) {
    while (true) {
      if (way.size() == 1) way = PathBetween(way[0], Anywhere());
      const double leg = glm::distance(way[0], way[1]);
      if (leg > distance) break;
      distance -= leg;
      way.erase(way.begin());
    }
    way[0] += UnitOrZero(way[1] - way[0]) * distance;
  }

  // Moves the players, the doors and the lift to where they are on that tick.
  void MoveThings(World& world, size_t tick) {
    const double seconds = static_cast<double>(tick) * CrowdRun::kTick;
    const auto swing = [&](double phase) {
      return std::abs(std::fmod(seconds / 8 + phase, 1) - 0.5) * 2;
    };
    AddObstacle lift{
        "lift", Cuboid{{4, 0.5, 4}}, {lift_ + Vec3(0, 8 * swing(0) - 4, 0)}};
    // Avoid() remembers nothing, so it must be told.
    if (gives_velocities_) lift.velocity.y = std::fmod(seconds, 8) < 4 ? -2 : 2;
    std::vector<Edit> edits = {lift};
    for (size_t i = 0; i < kPlayers; ++i) {
      Run(players_[i], 3 * CrowdRun::kTick);
      edits.emplace_back(
          SetBody{absl::StrCat("player-", i), Sphere{0.3}, {players_[i][0]}});
      const double lifted =
          std::clamp(12 * swing(static_cast<double>(i) / 4) - 4, 0.0, 4.0);
      edits.emplace_back(
          AddObstacle{absl::StrCat("door-", i),
                      Cuboid{i % 2 == 0 ? Vec3(4, 4, 0.3) : Vec3(0.3, 4, 4)},
                      {doors_[i] + Vec3(0, lifted, 0)}});
    }
    world.Apply(edits).value();
  }

  std::shared_ptr<const Map> map_;
  std::vector<Vec3> places_;
  std::vector<std::vector<Vec3>> players_;
  std::vector<Vec3> doors_;  // Each at the middle corner of some path.
  Vec3 lift_{0};
  bool gives_velocities_ = false;
  Pathfinder pathfinder_;
  std::mt19937 random_;
};

TEST_P(RealChase, EveryDroneArrivesAndNoneStalls) {
  World world(map_);
  CrowdRun run(world, /*delay=*/1);
  const double radius = map_->layers()[0].radius();
  for (size_t i = 0; i < kDrones; ++i) {
    run.Add(
        places_[i], {.radius = radius, .max_speed = 6, .max_acceleration = 20},
        Follow{.body = absl::StrCat("player-", i % kPlayers), .distance = 2});
  }

  std::vector<bool> has_arrived(kDrones);
  std::vector<size_t> flying_since(kDrones);
  for (size_t tick = 0; tick < 900; ++tick) {
    MoveThings(world, tick);
    const SnapshotPtr snapshot = world.snapshot();
    const Solid& platform = snapshot->obstacles().Find("lift")->solid;
    for (AgentId drone = 0; drone < kDrones; ++drone) {
      const Vec3& position = run.position(drone);
      ASSERT_TRUE(tick < 60 || !platform.IsNear(position, position, radius))
          << "the lift hit " << drone << " on tick " << tick;
      const AgentState state = run.pose(drone).state;
      has_arrived[drone] = has_arrived[drone] || state == AgentState::kArrived;
      if (state != AgentState::kMoving && state != AgentState::kStuck) {
        flying_since[drone] = tick;
      }
      if (tick < flying_since[drone] + 90) continue;
      ASSERT_GT(LengthOf(std::span(run.track(drone)).last(90)), 1)
          << drone << " stalled before tick " << tick;
    }
    run.Tick();
  }
  EXPECT_EQ(std::ranges::count(has_arrived, true), kDrones);
  EXPECT_TRUE(run.KeptLimitsAndApart());
}

// The manual's recipe for a game that steers by itself.
TEST_P(RealChase, SelfSteeredDronesDodgeTheLiftAndNeverStallSilently) {
  struct Drone {
    Chaser chaser{{.goal_tolerance = 2, .margin = 0.5}};
    PathFollower follower =
        PathFollower::Create({.max_speed = 6, .max_acceleration = 20}).value();
    bool has_arrived = false;
    Vec3 resting_at{0};
    size_t resting_since = 0;
  };
  World world(map_);
  gives_velocities_ = true;
  const double radius = map_->layers()[0].radius();
  std::vector<Drone> drones(kDrones);
  Swarm swarm{.time_step = CrowdRun::kTick};
  for (size_t i = 0; i < kDrones; ++i) {
    swarm.agents.push_back({.position = places_[i],
                            .radius = radius,
                            .max_speed = 6,
                            .max_acceleration = 20});
  }
  std::set<size_t> hit;
  std::set<size_t> silent;
  for (size_t tick = 0; tick < 900; ++tick) {
    MoveThings(world, tick);
    const SnapshotPtr snapshot = world.snapshot();
    const Solid& platform = snapshot->obstacles().Find("lift")->solid;
    for (size_t i = 0; i < kDrones; ++i) {
      Drone& drone = drones[i];
      SwarmAgent& agent = swarm.agents[i];
      const Vec3& target = players_[i % kPlayers][0];
      if (const auto request = drone.chaser.Update(
              agent.position, agent.velocity, target, CrowdRun::kTick)) {
        drone.follower.Follow(pathfinder_.Find(*snapshot, *request));
      }
      const Steering steering =
          drone.follower.Steer(agent.position, agent.velocity, CrowdRun::kTick);
      agent.preferred_velocity = steering.velocity;
      const bool is_lost = steering.state != FollowState::kFollowing &&
                           steering.state != FollowState::kArrived;
      if (is_lost) drone.chaser.AskAgain();

      // Fifty drones make a ball round their player.
      const bool is_near = glm::distance(agent.position, target) < 5;
      drone.has_arrived = drone.has_arrived || is_near;
      if (is_near || is_lost ||
          glm::distance(agent.position, drone.resting_at) >
              FollowerOptions().arrival_distance) {
        drone.resting_at = agent.position;
        drone.resting_since = tick;
      }
      if (tick >= drone.resting_since + 90) silent.insert(i);
      if (tick >= 60 &&
          platform.IsNear(agent.position, agent.position, radius)) {
        hit.insert(i);
      }
    }
    const std::vector<Vec3> velocities = Avoid(*snapshot, swarm).value();
    for (size_t i = 0; i < kDrones; ++i) {
      SwarmAgent& agent = swarm.agents[i];
      ASSERT_LE(glm::distance(velocities[i], agent.velocity),
                20 * CrowdRun::kTick + 1e-9);
      agent.velocity = velocities[i];
      agent.position += agent.velocity * CrowdRun::kTick;
    }
  }
  EXPECT_THAT(hit, testing::IsEmpty()) << "the lift hit these";
  EXPECT_THAT(silent, testing::IsEmpty())
      << "these stalled, and did not say so";
  // Such drones do not take turns, so they are not promised to arrive.
  RecordProperty("arrived", std::to_string(std::ranges::count(
                                drones, true, &Drone::has_arrived)));
}

INSTANTIATE_TEST_SUITE_P(Level, RealChase, testing::Values("zdm2", "dungeon"),
                         [](const auto& level) { return level.param; });

}  // namespace
}  // namespace airlane
