#include "tests/support/real_levels.h"

#include "engine/search/pathfinder.h"
#include "tests/support/flight.h"
#include "tests/support/matchers.h"
#include "tests/support/needs_data.h"
#include "tests/support/oracle.h"

namespace airlane {

void PrintTo(const RealLevel& level, std::ostream* out) { *out << level.name; }

namespace {

class RealLevelPaths : public NeedsData,
                       public testing::WithParamInterface<RealLevel> {};

TEST_P(RealLevelPaths, AreFoundFlyableAndShort) {
  const RealLevel& level = GetParam();
  const Snapshot snapshot(Bake(level.Read(), level.options()).value());
  const Oracle oracle(snapshot);
  Pathfinder pathfinder;
  double ratios = 0;
  int complete = 0;
  for (const Query& query : level.Queries()) {
    SCOPED_TRACE(query.row);
    const Path path = pathfinder.Find(snapshot, {query.start, query.goal});
    ASSERT_EQ(path.status, query.reference_length < 0 ? PathStatus::kUnreachable
                                                      : PathStatus::kComplete);
    if (query.reference_length <= 0) continue;
    ratios += path.length / query.reference_length;
    EXPECT_LE(path.length, 1.12 * query.reference_length);
    // The oracle tries every solid cell, so it gets a sample of those levels.
    if (++complete % 20 == 0 || level.is_mesh) {
      ASSERT_TRUE(oracle.IsFlyable(path.points, level.radius));
    }
  }
  EXPECT_LE(ratios / complete, level.most_length);
}

TEST_P(RealLevelPaths, OfAScatteredGroupAreFlyableAndLittleLonger) {
  const RealLevel& level = GetParam();
  const Snapshot snapshot(Bake(level.Read(), level.options()).value());
  const Oracle oracle(snapshot);
  GroupRequest group;
  for (const Query& query : level.Queries()) {
    if (query.reference_length <= 0) continue;
    group.starts.push_back(query.start);
    group.each.goal = query.goal;
  }
  Pathfinder pathfinder;
  const std::vector<Path> paths = pathfinder.FindGroup(snapshot, group).value();
  double length = 0;
  double length_alone = 0;
  for (size_t i = 0; i < paths.size(); ++i) {
    const Path alone =
        pathfinder.Find(snapshot, {group.starts[i], group.each.goal});
    ASSERT_EQ(paths[i].status, alone.status);
    length += paths[i].length;
    length_alone += alone.length;
    if (alone.length > 0 && i % (level.is_mesh ? 2 : 40) == 0) {
      ASSERT_TRUE(oracle.IsFlyable(paths[i].points, level.radius));
    }
  }
  EXPECT_LT(length, 1.005 * length_alone);
}

TEST_P(RealLevelPaths, MakeCurvesThatKeepToTheirLimitsAndAreLittleLonger) {
  const RealLevel& level = GetParam();
  const Snapshot snapshot(Bake(level.Read(), level.options()).value());
  const Oracle oracle(snapshot);
  Pathfinder pathfinder;
  double ratios = 0;
  int curves = 0;
  for (const Query& query : level.Queries()) {
    SCOPED_TRACE(query.row);
    if (query.reference_length <= 0) continue;
    const Path curve = pathfinder.Find(
        snapshot,
        {.start = query.start, .goal = query.goal, .curve = CurveRequest()});
    ASSERT_TRUE(KeepsToItsLimits(curve));
    ratios += curve.length /
              pathfinder.Find(snapshot, {query.start, query.goal}).length;
    if (++curves % (level.is_mesh ? 10 : 200) == 0) {
      ASSERT_TRUE(oracle.IsFlyable(curve.points, level.radius));
    }
  }
  EXPECT_LE(ratios / curves, 1.03);
}

class RealMeshes : public NeedsData {
 protected:
  const std::string folder_ = RealLevel::DataDirectory() + "/levels/";
};

TEST_F(RealMeshes, AllBake) {
  for (const auto& [name, triangles] : {std::pair("dungeon.gltf", 10'133),
                                        {"proto-level.glb", 26'773},
                                        {"dive_level.glb", 2245},
                                        {"nav_test.obj", 1612},
                                        {"undulating.obj", 5202}}) {
    const ImportedLevel imported = ImportScene({.files = {{folder_ + name}},
                                                .options = {.voxel_size = 0.5}})
                                       .value();
    EXPECT_EQ(imported.level.triangles.size() + imported.degenerate_triangles,
              triangles)
        << name;
    EXPECT_THAT(Bake(imported.level, imported.options), IsOk()) << name;
  }
}

TEST_F(RealMeshes, GiveTheSamePathsInAnyFormatAndFrame) {
  const RealLevel dungeon{"dungeon", true, 1, 0.25, 0.5};
  const Level original = dungeon.Read();
  const Oracle oracle(original, original.Bounds().Grown(2.6));
  const auto total_length = [&](const std::string& file,
                                const std::string& engine, const Vec3& offset) {
    const Frame frame =
        engine.empty() ? Frame() : FrameOfEngine(engine).value();
    const Snapshot snapshot(
        Bake(ImportScene({.files = {{folder_ + file, {{Vec3(1), {offset}}}}},
                          .engine = engine})
                 .value()
                 .level,
             {.voxel_size = 0.25 / frame.metres, .radii = {0.5 / frame.metres}})
            .value());
    const auto there = [&](const Vec3& point) {
      return Apply(Frame().To(frame), point) + offset;
    };
    double total = 0;
    for (const Query& query : dungeon.Queries()) {
      if (query.reference_length < 0) continue;
      Path path =
          Pathfinder().Find(snapshot, {there(query.start), there(query.goal)});
      for (Vec3& point : path.points) {
        point = Apply(frame.To(Frame()), point - offset);
      }
      EXPECT_TRUE(oracle.IsFlyable(path.points, 0.5))
          << file << " " << engine << " row " << query.row;
      total += LengthOf(path.points);
    }
    return total;
  };
  const double expected = total_length("dungeon.obj", "", Vec3(0));
  EXPECT_NEAR(total_length("dungeon.obj", "", {5e6, 0, -3e6}) / expected, 1,
              0.01);
  for (const std::string& engine : EngineNames()) {
    EXPECT_NEAR(total_length("dungeon.gltf", engine, Vec3(0)) / expected, 1,
                0.01)
        << engine;
  }
}

TEST_F(RealMeshes, TwoHundredAgentsFollowTheirPathsThroughTheDungeon) {
  const RealLevel dungeon{"dungeon", true, 1, 0.25, 0.5};
  const Snapshot snapshot(Bake(dungeon.Read(), dungeon.options()).value());
  const Oracle oracle(snapshot);
  std::vector<Query> queries = dungeon.Queries();
  std::erase_if(queries,
                [](const Query& query) { return query.reference_length <= 0; });
  for (size_t agent = 0; agent < 200; ++agent) {
    SCOPED_TRACE(agent);
    const Query& query = queries[agent % queries.size()];
    PathRequest request{.start = query.start,
                        .goal = query.goal,
                        .margin = agent % 3 == 0 ? 0 : 0.4,
                        .report_clearances = true};
    if (agent >= queries.size()) std::swap(request.start, request.goal);
    if (agent % 2 == 0) request.curve.emplace();
    Pilot pilot{PathFollower::Create({}).value(), {request.start}};
    pilot.follower.Follow(Pathfinder().Find(snapshot, request));
    ASSERT_EQ(pilot.Fly(120), FollowState::kArrived);
    ASSERT_LE(glm::distance(pilot.trail.back(), request.goal), 0.1);
    ASSERT_TRUE(oracle.IsFlyable(pilot.trail, dungeon.radius));
  }
}

INSTANTIATE_TEST_SUITE_P(Data, RealLevelPaths, testing::ValuesIn(RealLevels()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace airlane
