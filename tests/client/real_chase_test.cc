// Two hundred drones chase four players through real levels, among sliding
// doors and a lift, on default settings.

#include <random>

#include "engine/bake/bake.h"
#include "engine/search/pathfinder.h"
#include "gmock/gmock.h"
#include "tests/support/crowds.h"
#include "tests/support/real_levels.h"

namespace airlane {
namespace {

constexpr size_t kDrones = 200;
constexpr size_t kPlayers = 4;

class RealChase : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    const std::vector<RealLevel> levels = RealLevels();
    const auto level = std::ranges::find(levels, GetParam(), &RealLevel::name);
    if (level == levels.end()) {
      GTEST_SKIP() << "AIRLANE_DATA_DIR lacks the level";
    }
    map_ = Bake(level->Read(), level->options()).value();
    const std::vector<Query> queries = level->Queries(/*every=*/1);
    for (const Query& query : queries) {
      for (const Vec3& end : {query.start, query.goal}) {
        if (!PathBetween(queries[0].start, end).empty()) places_.push_back(end);
      }
    }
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

  std::shared_ptr<const Map> map_;
  std::vector<Vec3> places_;
  Pathfinder pathfinder_;
  std::mt19937 random_;
};

TEST_P(RealChase, EveryDroneArrivesAndNoneStalls) {
  World world(map_);
  CrowdRun run(world, /*delay=*/1);
  const double radius = map_->layers()[0].radius();
  std::vector<std::vector<Vec3>> players;
  std::vector<Vec3> doors;  // Each at the middle corner of some path.
  while (players.size() < kPlayers) {
    const std::vector<Vec3> path = PathBetween(Anywhere(), Anywhere());
    if (path.size() < 4) continue;
    doors.push_back(path[path.size() / 2]);
    players.push_back({Anywhere()});
  }
  const Vec3 lift = Anywhere();
  for (size_t i = 0; i < kDrones; ++i) {
    run.Add(
        places_[i], {.radius = radius, .max_speed = 6, .max_acceleration = 20},
        Follow{.body = absl::StrCat("player-", i % kPlayers), .distance = 2});
  }

  std::vector<bool> has_arrived(kDrones);
  std::vector<size_t> flying_since(kDrones);
  for (size_t tick = 0; tick < 900; ++tick) {
    const auto swing = [&](double period, double phase) {
      return std::abs(std::fmod(run.seconds() / period + phase, 1) - 0.5) * 2;
    };
    std::vector<Edit> edits = {AddObstacle{
        "lift", Cuboid{{4, 0.5, 4}}, {lift + Vec3(0, 8 * swing(8, 0) - 4, 0)}}};
    for (size_t i = 0; i < kPlayers; ++i) {
      Run(players[i], 3 * CrowdRun::kTick);
      edits.emplace_back(
          SetBody{absl::StrCat("player-", i), Sphere{0.3}, {players[i][0]}});
      const double lifted =
          std::clamp(12 * swing(8, static_cast<double>(i) / 4) - 4, 0.0, 4.0);
      edits.emplace_back(
          AddObstacle{absl::StrCat("door-", i),
                      Cuboid{i % 2 == 0 ? Vec3(4, 4, 0.3) : Vec3(0.3, 4, 4)},
                      {doors[i] + Vec3(0, lifted, 0)}});
    }
    world.Apply(edits).value();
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

INSTANTIATE_TEST_SUITE_P(Level, RealChase, testing::Values("zdm2", "dungeon"),
                         [](const auto& level) { return level.param; });

}  // namespace
}  // namespace airlane
