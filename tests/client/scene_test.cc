// Scene files, and what they choose to block.

#include "absl/strings/str_format.h"
#include "client/import/level_file.h"
#include "client/import/scene_file.h"
#include "engine/bake/bake.h"
#include "engine/bake/layout.h"
#include "engine/format/file.h"
#include "tests/support/folders.h"
#include "tests/support/level_files.h"
#include "tests/support/matchers.h"
#include "tests/support/scenes.h"
#include "tests/support/temp_directory.h"

namespace airlane {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// An OBJ object of boxes, each 4 on a side, at these distances along x.
std::string Boxes(const std::string& name,
                  std::initializer_list<double> places) {
  Level level;
  for (const double x : places) AddBoxMesh(level, {x, 0, 0}, {x + 4, 4, 4});
  std::string text = "o " + name + "\n";
  for (const Triangle& triangle : level.triangles) {
    for (const Vec3& p : triangle.corners) {
      absl::StrAppendFormat(&text, "v %g %g %g\n", p.x, p.y, p.z);
    }
    text += "f -3 -2 -1\n";
  }
  return text;
}

class Scenes : public testing::Test {
 protected:
  absl::StatusOr<ImportedLevel> Import(const std::string& toml) {
    absl::StatusOr<Scene> scene = ParseSceneFile(toml, files_ / "");
    if (!scene.ok()) return scene.status();
    warnings_.clear();
    uses_.clear();
    scene->options.warn = [this](const std::string& warning) {
      warnings_.push_back(warning);
    };
    return ImportScene(
        *scene, [this](const PartReport& part) { uses_.push_back(part.use); });
  }

  bool IsFree(const std::string& toml, const Vec3& point) {
    const ImportedLevel imported = Import("voxel_size = 0.5\n" + toml).value();
    const MapPtr map = Bake(imported.level, imported.options).value();
    return map->layers()[0]
        .tree()
        .BoxAt(Voxel(map->grid().ToGrid(point)))
        .has_value();
  }

  const TempDirectory files_;
  std::vector<std::string> warnings_;
  std::vector<std::string> uses_;
};

TEST_F(Scenes, RecordAWholeBake) {
  files_.Write("a.obj", ObjText());
  files_.Write("a.3dmap", "voxel 2 2 2\n1 1 1\n");
  const ImportedLevel imported = Import(R"(
    version = 1
    up = "Z"
    radii = [0.5, 2]
    bounds = [[-100, -100, -100], [100, 100, 100.5]]
    seeds = [[1, 2, 3]]
    exclude = ["lake", "layer:triggers", "ghost"]
    gap = "blocked"

    [[file]]
    path = "a.obj"
    scale = 2
    [[file.instance]]
    at = [0, 0, 10]
    [[file.instance]]
    scale = [-1, 1, 1]
    rotation = [0, 0, 1, 0]

    [[file]]
    path = "a.3dmap"
    instance = [{ at = [50, 0, 0] }, { at = [60, 0, 0], scale = 2 }]

    [[shape]]
    sphere = 3
    at = [7, 8, 9]
    [[shape]]
    box = [1, 1, 1]
    layer = "triggers"

    [[volume]]
    name = "all"
    bounds = [[-99, -99, -99], [99, 99, 99]]
  )")
                                     .value();
  const Level& level = imported.level;
  EXPECT_EQ(level.up, UpAxis::kZ);
  ASSERT_EQ(level.triangles.size(), 2);
  EXPECT_EQ(level.triangles[0].corners[0], Vec3(2, 4, 16));
  EXPECT_EQ(level.triangles[1].corners[0], Vec3(1, -2, 3));
  EXPECT_EQ(level.voxels->origin, Vec3(50, 0, 0));
  ASSERT_EQ(level.solids.size(), 2);
  EXPECT_EQ(level.solids[0].bounds(), (Aabb{{62, 2, 2}, {64, 4, 4}}));
  EXPECT_EQ(level.solids[1].bounds(), (Aabb{{4, 5, 6}, {10, 11, 12}}));

  const BakeOptions& options = imported.options;
  EXPECT_EQ(ChooseVoxelSize(level, options), 0.25);
  EXPECT_THAT(options.radii, ElementsAre(0.5, 2));
  EXPECT_EQ(options.bounds, (Aabb{Vec3(-100), {100, 100, 100.5}}));
  EXPECT_THAT(options.seeds, ElementsAre(Vec3(1, 2, 3)));
  EXPECT_EQ(options.plan,
            (VolumePlan{{{"all", {Vec3(-99), Vec3(99)}}}, Gap::kBlocked}));
  EXPECT_THAT(warnings_,
              ElementsAre(HasSubstr("exclude \"ghost\" matches nothing")));
}

TEST_F(Scenes, TheGuidesExampleBakes) {
  const std::string guide = ReadFile(SourcePath("docs/baking.md")).value();
  const size_t begin = guide.find('\n', guide.find("```toml"));
  files_.Write("ground.r16", std::string(size_t{2} * 9 * 9, '\0'));
  files_.Write("tower.obj", Boxes("Tower", {0}));
  const ImportedLevel imported =
      Import(guide.substr(begin, guide.find("```", begin) - begin)).value();
  EXPECT_EQ(
      Bake(imported.level, imported.options).value()->level().triangles.size(),
      128 + 2 * 12);
}

TEST_F(Scenes, NameTheLineThatIsWrong) {
  for (const auto& [text, problem] :
       {std::pair("voxelsize = 1", "line 2: unknown key `voxelsize`"),
        {"voxel_size = 0,5", "line 2: "},
        {"voxel_size = \"1\"", "line 2: `voxel_size` must be a finite number"},
        {"radii = 1", "line 2: `radii` must be a list"},
        {"engine = \"source\"",
         "line 2: `engine` must be one of blender, godot, unity, unreal"},
        {"version = 2", "version 2"},
        {"[file]", "line 2: `file` is a list of tables"},
        {"[[file]]", "line 2: a file needs a `path`"},
        {"[[file]]\npath = \"a\"\nradii = [1]", "line 4: unknown key `radii`"},
        {"[[file]]\npath = \"a\"\nat = [1,5, 2, 3]",
         "line 4: `at` must be [x, y, z]"},
        {"[[shape]]\nsphere = -1", "line 2: sphere radius"},
        {"[[shape]]\nsphere = 1\nbox = [1, 1, 1]",
         "line 2: a shape needs one of"},
        {"[[volume]]\nbounds = [[1, 1, 1], [0, 2, 2]]",
         "line 2: the low corner"}}) {
    EXPECT_THAT(Import(std::string("\xEF\xBB\xBF# note\r\n") + text),
                IsInvalid(problem))
        << text;
  }
}

TEST_F(Scenes, IncludeKeepsOnlyWhatItMatches) {
  files_.Write("a.obj", ObjText());
  const std::string file = "\n[[file]]\npath = \"a.obj\"";
  EXPECT_THAT(
      Import("include = [\"material:st*\"]" + file).value().level.triangles,
      ElementsAre(kWall));
  EXPECT_THAT(
      Import("include = [\"node:stone\"]" + file).value().level.triangles,
      testing::IsEmpty());
  EXPECT_THAT(warnings_,
              ElementsAre(HasSubstr("matches nothing"),
                          HasSubstr("all of the geometry is left out")));
}

TEST_F(Scenes, CollisionChoosesBetweenDrawnMeshesAndProxies) {
  files_.Write("a.obj", Boxes("Arch", {0, 20}) + Boxes("UCX_Arch_01", {1, 21}) +
                            Boxes("Arch", {100}) +
                            Boxes("Fence-colonly", {40}) +
                            Boxes("Bush-convcol", {50, 60}));
  const auto with = [](const std::string& collision,
                       const std::string& more = "") {
    return more + "[[file]]\npath = \"a.obj\"\ncollision = \"" + collision +
           "\"";
  };
  EXPECT_TRUE(IsFree(with("render"), {2.2, 2, 2}));
  EXPECT_THAT(uses_, ElementsAre("surface", "left out", "surface", "left out",
                                 "surface"));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("has collision proxies")));

  // The far arch has no proxy of its own. The two pieces of the near one leave
  // its way open.
  EXPECT_FALSE(IsFree(with("proxies"), {2.2, 2, 2}));
  EXPECT_THAT(uses_, ElementsAre("left out", "solid where closed", "surface",
                                 "surface", "hull"));
  EXPECT_TRUE(IsFree(with("proxies"), {12, 2, 2}));
  EXPECT_FALSE(IsFree(with("only-proxies"), {57, 2, 2}));
  EXPECT_THAT(uses_, ElementsAre("left out", "solid where closed", "left out",
                                 "surface", "hull"));
  EXPECT_TRUE(IsFree(
      with("proxies",
           "exclude = [\"arch\"]\nbounds = [[-9, -9, -9], [99, 9, 9]]\n"),
      {2.2, 2, 2}));

  EXPECT_FALSE(IsFree(with("hulls"), {12, 2, 2}));
  EXPECT_FALSE(IsFree(with("render", "fill = true\n"), {2.2, 2, 2}));
  EXPECT_TRUE(
      IsFree(with("render", "fill = true\n") + "\nfill = false", {2.2, 2, 2}));
}

TEST_F(Scenes, AProxyGoesWithAnObjectThatIsExcludedByMaterial) {
  files_.Write("a.obj", "usemtl leaves\n" + Boxes("Bush", {0}) +
                            Boxes("UCX_Bush_01", {0}));
  const std::string rest =
      "\ncollision = \"proxies\"\n[[file]]\npath = \"a.obj\"";
  EXPECT_THAT(
      Import("exclude = [\"material:leaves\"]" + rest).value().level.triangles,
      testing::IsEmpty());
  EXPECT_EQ(
      Import("include = [\"UCX_*\"]" + rest).value().level.triangles.size(),
      12);
}

TEST_F(Scenes, TheHullOfAFlatObjectCoversItsNotch) {
  files_.Write("a.obj",
               "v 0 0 0\nv 9 0 0\nv 9 9 0\nv 5 1 0\nv 0 9 0\nf 1 2 3 4 5\n");
  EXPECT_TRUE(IsFree("[[file]]\npath = \"a.obj\"", {5, 7, 0.1}));
  EXPECT_FALSE(
      IsFree("[[file]]\npath = \"a.obj\"\ncollision = \"hulls\"", {5, 7, 0.1}));
  EXPECT_THAT(warnings_, testing::IsEmpty());
}

TEST_F(Scenes, TooManyTrianglesAreRefusedBeforeTheyAreMade) {
  files_.Write("a.r16", std::string(size_t{2} * 400 * 400, '\0'));
  std::string toml = "[[file]]\npath = \"a.r16\"\nheight_range = [0, 1]\n";
  for (int i = 0; i < 400; ++i) toml += "[[file.instance]]\n";
  EXPECT_THAT(Import(toml), Fails(absl::StatusCode::kResourceExhausted,
                                  "127360800 triangles"));
}

}  // namespace
}  // namespace airlane
