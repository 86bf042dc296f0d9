// Files that real engines and tools wrote. tests/data/exports says how.

#include "absl/strings/str_replace.h"
#include "client/import/level_file.h"
#include "client/import/query_file.h"
#include "engine/flight/route_check.h"
#include "engine/format/file.h"
#include "engine/spatial/surveyor.h"
#include "tests/support/fields.h"
#include "tests/support/folders.h"
#include "tests/support/matchers.h"
#include "tests/support/temp_directory.h"

namespace airlane {
namespace {

absl::StatusOr<ImportedLevel> ImportExport(const std::string& name,
                                           Scene scene = {}) {
  scene.files = {{SourcePath("tests/data/exports/" + name)}};
  scene.engine = "godot";
  return ImportScene(scene);
}

// Each corner of either is that near to the other.
void ExpectSameSurface(const Level& a, const Level& b, double slack) {
  const auto farthest = [](const Level& from, const Level& to) {
    double most = 0;
    for (const Triangle& triangle : from.triangles) {
      for (const Vec3& corner : triangle.corners) {
        double least = kInfinity;
        for (const Triangle& other : to.triangles) {
          least = std::min(
              least, glm::distance(corner, Facet(other).ClosestPoint(corner)));
        }
        most = std::max(most, least);
      }
    }
    return most;
  };
  ASSERT_FALSE(a.triangles.empty());
  EXPECT_LT(farthest(a, b), slack);
  EXPECT_LT(farthest(b, a), slack);
}

TEST(GodotExport, BlocksWhereGodotsOwnRaysHit) {
  ImportedLevel imported = ImportExport("godot.glb").value();
  imported.options.radii = {0.5};
  const Snapshot snapshot(Bake(imported.level, imported.options).value());
  Pathfinder pathfinder;
  const Surveyor surveyor(snapshot, pathfinder);
  const std::vector<Query> rays =
      ReadQueries(SourcePath("tests/data/exports/godot.rays")).value();
  ASSERT_GT(rays.size(), 100);
  for (const Query& ray : rays) {
    const Vec3 beyond = ray.goal + 0.01 * glm::normalize(ray.goal - ray.start);
    const std::optional<Hit> hit =
        surveyor.Answer(Cast{ray.start, beyond}).value().hit;
    ASSERT_TRUE(hit.has_value()) << "ray " << ray.row;
    EXPECT_LT(glm::distance(hit.value().point, ray.goal), 0.3)
        << "ray " << ray.row;
    EXPECT_FALSE(surveyor.Answer(IsFree{ray.goal}).value().free);
  }
  // Through the trigger, and through the doorway.
  EXPECT_EQ(pathfinder.Find(snapshot, {{-4, 4, 0}, {4, 4, 0}}).length, 8);
  EXPECT_EQ(pathfinder.Find(snapshot, {{-10, 2, 8}, {-10, 2, 16}}).length, 8);
}

TEST(CompressedGltf, HasTheSameSurfaces) {
  const Level plain = ImportExport("drawn.glb").value().level;
  for (const char* name :
       {"drawn-draco.glb", "drawn-meshopt.glb", "drawn-floats.glb"}) {
    SCOPED_TRACE(name);
    ExpectSameSurface(ImportExport(name).value().level, plain, 0.005);
  }
}

TEST(BlenderExport, HasItsSkinInTheSavedPose) {
  const Level posed = ImportExport("gate.obj").value().level;
  ExpectSameSurface(ImportExport("gate.fbx").value().level, posed, 0.001);
}

// Blender saves bones at rest in Collada, so the test raises one.
TEST(BlenderExport, InColladaMovesWithItsBone) {
  const TempDirectory folder;
  const std::string raised = folder.Write(
      "raised.dae",
      absl::StrReplaceAll(
          ReadFile(SourcePath("tests/data/exports/gate.dae")).value(),
          {{">1 0 0 0 0 0 -1 0 0 1 0 0 0 0 0 1<",
            ">1 0 0 0 0 0 -1 0 0 1 0 2 0 0 0 1<"}}));
  const Aabb rest = ImportExport("gate.dae").value().level.Bounds();
  const Aabb posed = ImportScene({.files = {{raised}}, .engine = "godot"})
                         .value()
                         .level.Bounds();
  EXPECT_NEAR(rest.lo.y, 0, 0.001);
  EXPECT_NEAR(rest.hi.y, 4, 0.001);
  EXPECT_LT(glm::distance(posed.lo, rest.lo + Vec3(0, 2, 0)), 0.001);
  EXPECT_LT(glm::distance(posed.hi, rest.hi + Vec3(0, 2, 0)), 0.001);
}

TEST(BlenderExport, WithAWeightedBlendShapeIsRefusedByName) {
  EXPECT_THAT(ImportExport("bent-gate.fbx"),
              IsInvalid("node \"Gate\": blend shapes"));
  EXPECT_THAT(ImportExport("bent-gate.fbx", {.exclude = {"Gate"}}), IsOk());
}

}  // namespace
}  // namespace airlane
