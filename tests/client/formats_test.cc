// Each level format, on files that the tests write.

#include <png.h>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "client/import/glb.h"
#include "client/import/level_file.h"
#include "engine/format/file.h"
#include "tests/support/level_files.h"
#include "tests/support/matchers.h"
#include "tests/support/temp_directory.h"

namespace airlane {
namespace {

using Json = nlohmann::json;
using testing::ElementsAre;

MATCHER_P(IsAt, expected, "") {
  for (size_t i = 0; i < 3; ++i) {
    if (glm::distance(arg.corners[i], expected.corners[i]) > 1e-9) return false;
  }
  return true;
}

std::string Replaced(const std::string& text, absl::string_view from,
                     absl::string_view to) {
  EXPECT_THAT(text, testing::HasSubstr(std::string(from)));
  return absl::StrReplaceAll(text, {{from, to}});
}

std::string Embedded(Json gltf, const std::string& buffer = GltfBuffer()) {
  gltf["buffers"][0]["uri"] =
      "data:application/octet-stream;base64," + absl::Base64Escape(buffer);
  return gltf.dump(1);
}

std::map<std::string, std::string> TextFiles() {
  return {{"a.obj", ObjText()}, {"a.stl", StlText()},
          {"a.ply", PlyText()}, {"a.gltf", Embedded(GltfJson())},
          {"a.fbx", FbxText()}, {"a.dae", ColladaText()}};
}

class Formats : public testing::Test {
 protected:
  absl::StatusOr<Level> Read(const std::string& name, const std::string& bytes,
                             Scene scene = {.engine = "godot"}) const {
    scene.files.resize(1);
    scene.files[0].path = files_.Write(name, bytes);
    absl::StatusOr<ImportedLevel> imported = ImportScene(scene);
    if (!imported.ok()) return imported.status();
    return imported->level;
  }

  void ExpectWallAndLake(const std::string& name,
                         const std::string& bytes) const {
    const absl::StatusOr<Level> level = Read(name, bytes);
    ASSERT_THAT(level, IsOk()) << bytes;
    EXPECT_THAT(level->triangles, ElementsAre(IsAt(kWall), IsAt(kLake)))
        << name << "\n"
        << bytes;
  }

  const TempDirectory files_;
};

TEST_F(Formats, AllGiveTheSameTriangles) {
  for (const auto& [name, text] : TextFiles()) ExpectWallAndLake(name, text);
  ExpectWallAndLake("a.stl", StlBinary());
  ExpectWallAndLake("a.ply", PlyBinary(false));
  ExpectWallAndLake("a.ply", PlyBinary(true));
  ExpectWallAndLake("a.glb", PackGlb({GltfJson().dump(), GltfBuffer()}));

  Json apart = GltfJson();
  apart["buffers"][0]["uri"] = "caf%C3%A9%20data.bin";
  EXPECT_THAT(Read("a.gltf", apart.dump()),
              Fails(absl::StatusCode::kNotFound, "café data.bin is missing"));
  files_.Write("café data.bin", GltfBuffer());
  ExpectWallAndLake("a.gltf", apart.dump());
}

TEST_F(Formats, BinaryFbxKeepsItsOwnUnitWithNoEngine) {
  const std::string fbx = FbxBinary();
  std::string warning;
  EXPECT_THAT(
      Read("a.fbx", fbx,
           {.options = {.warn =
                            [&](const std::string& text) { warning = text; }}})
          .value()
          .triangles,
      ElementsAre(IsAt(kWall), IsAt(kLake)));
  EXPECT_THAT(warning, testing::HasSubstr("is in centimetres with y up"));
  EXPECT_FALSE(Read("a.fbx", fbx.substr(0, fbx.size() / 2)).ok());
}

TEST_F(Formats, UntidyTextGivesTheSameTriangles) {
  for (const auto& [name, text] : TextFiles()) {
    ExpectWallAndLake("Mon Château" + absl::AsciiStrToUpper(name),
                      "\xEF\xBB\xBF" + text);
    ExpectWallAndLake(name, Replaced(text, "\n", " \t\r\n\r\n\t"));
  }
  ExpectWallAndLake("a.stl",
                    absl::AsciiStrToUpper(Replaced(StlText(), " ", "\t")));
  ExpectWallAndLake(
      "a.obj",
      ObjText() + "v 70 0 0\nv 80 0 0\nv 90 0 0\nf 7 8 9\nf 7 7 8 # no area\n");
}

TEST_F(Formats, DecimalCommasNameTheLine) {
  EXPECT_THAT(Read("a.obj", Replaced(ObjText(), "5.0", "5,0")),
              IsInvalid("a.obj: line 5: "));
  EXPECT_THAT(Read("a.stl", Replaced(StlText(), "5.0", "5,0")),
              IsInvalid("a.stl: line 5: "));
  EXPECT_THAT(Read("a.ply", Replaced(PlyText(), "5.0", "5,0")),
              IsInvalid("a.ply: line 12: "));
  EXPECT_THAT(Read("a.dae", Replaced(ColladaText(), "200.0", "200,0")),
              IsInvalid("a.dae: line 13: "));
  EXPECT_THAT(Read("a.fbx", Replaced(FbxText(), "0,200,", "0,5,200,5,0,")),
              IsInvalid("a.fbx: line 20: "));
  EXPECT_THAT(Read("a.fbx", Replaced(FbxText(), "100,-300", "100,5,-300")),
              IsInvalid("a.fbx: line 30: "));
  EXPECT_THAT(Read("a.gltf", Replaced(Embedded(GltfJson()), ": 48", ": 4,8")),
              IsInvalid("at line "));
}

// A face that went missing would be a hole in a wall.
TEST_F(Formats, AFileThatIsCutShortIsRefused) {
  const std::pair<std::string, std::string> files[] = {
      {"a.stl", StlBinary()},
      {"a.ply", PlyBinary(false)},
      {"a.ply", PlyText()},
      {"a.dae", ColladaText()},
      {"a.glb", PackGlb({GltfJson().dump(), GltfBuffer()})}};
  for (const auto& [name, bytes] : files) {
    for (size_t size = 0; size + 1 < bytes.size(); size += 3) {
      EXPECT_FALSE(Read(name, bytes.substr(0, size)).ok())
          << name << " cut to " << size;
    }
  }
  EXPECT_THAT(Read("a.stl", Replaced(StlText(), "endsolid Lake", "")),
              IsInvalid("cut short"));
  EXPECT_THAT(Read("a.dae", Replaced(ColladaText(), "url=\"#shape\"/><",
                                     "url=\"#lost\"/><")),
              IsInvalid("cannot be read"));
  std::string buffer = GltfBuffer();
  buffer[44] = 9;
  EXPECT_THAT(Read("a.gltf", Embedded(GltfJson(), buffer)),
              IsInvalid("a.gltf: "));
}

TEST_F(Formats, AnFbxSurfaceWithNoPolygonsIsRefusedUnlessItIsExcluded) {
  const std::string fbx = Replaced(
      FbxText(), "  Model: 2,", R"(  Model: 9, "Model::Dome", "NurbsSurface" {
    Version: 232
  }
  Model: 2,)");
  EXPECT_THAT(Read("a.fbx", fbx),
              IsInvalid("node \"Dome\": it is a NurbsSurface"));
  EXPECT_EQ(Read("a.fbx", fbx, {.exclude = {"Dome"}}).value().triangles.size(),
            2);
}

TEST_F(Formats, AnFbxNodeThatWouldBeMisplacedIsRefused) {
  const auto fbx = [&](int inherit_type, const std::string& parent_scale,
                       int turn) {
    const std::string lake =
        absl::StrFormat(R"(P: "InheritType", "enum", "", "",%d
        P: "PreRotation", "Vector3D", "Vector", "",0,0,%d
        P: "layer")",
                        inherit_type, turn);
    return Read("a.fbx", Replaced(Replaced(FbxText(), "P: \"layer\"", lake),
                                  "2,2,2", parent_scale));
  };
  EXPECT_THAT(fbx(0, "3,1,1", 90), IsInvalid("node \"Lake\": it inherits"));
  EXPECT_THAT(fbx(2, "2,2,2", 0), IsInvalid("node \"Lake\": it inherits"));
  for (const auto& harmless : {fbx(1, "3,1,1", 90), fbx(0, "3,1,1", 0),
                               fbx(0, "2,2,2", 90), fbx(2, "1,1,1", 90)}) {
    EXPECT_THAT(harmless, IsOk());
  }
}

TEST_F(Formats, FarNodesAreExactOrOwnUpToTheirRounding) {
  Json gltf = GltfJson();
  gltf["nodes"][0]["translation"][0] = 5'000'000.3;
  std::string warning;
  const Level exact =
      Read("a.gltf", Embedded(gltf),
           {.options = {.warn =
                            [&](const std::string& text) { warning = text; }}})
          .value();
  EXPECT_EQ(exact.Bounds().lo.x, 5'000'000.3);
  EXPECT_EQ(exact.triangle_error, 0);
  EXPECT_THAT(warning, testing::HasSubstr("floats hold it only to about 0.6"));

  const Level rounded =
      Read("a.dae", Replaced(ColladaText(), "100 -300", "5000000.3 -300"))
          .value();
  EXPECT_NEAR(rounded.Bounds().lo.x, 50'000.003, rounded.triangle_error);
  EXPECT_LT(rounded.triangle_error, 0.1);
}

TEST_F(Formats, EndlessNestingIsRefused) {
  Json gltf = GltfJson();
  gltf["nodes"][1]["children"] = {0};
  EXPECT_THAT(Read("a.gltf", Embedded(gltf)), IsInvalid("its own ancestor"));
  EXPECT_THAT(Read("a.gltf", std::string(100'000, '[')),
              IsInvalid("nested more than 200"));
  EXPECT_THAT(
      Read("a.dae", Replaced(ColladaText(), "<translate>500",
                             "<instance_node url=\"#lake\"/><translate>500")),
      IsInvalid("its own ancestor"));
}

TEST_F(Formats, EachEngineGetsItsOwnCoordinates) {
  const auto corner = [&](const std::string& engine, const std::string& name) {
    return Read(name, TextFiles()[name], {.engine = engine})
        .value()
        .triangles[0]
        .corners[0];
  };
  for (const std::string name : {"a.gltf", "a.fbx", "a.dae"}) {
    for (const auto& [engine, expected] :
         {std::pair("unreal", Vec3(100, 300, 200)),
          {"unity", {-1, 2, 3}},
          {"godot", {1, 2, 3}},
          {"blender", {1, -3, 2}}}) {
      EXPECT_LT(glm::distance(corner(engine, name), expected), 1e-9)
          << engine << " " << name;
    }
  }
  EXPECT_EQ(corner("unreal", "a.obj"), Vec3(1, 3, 2));
  EXPECT_EQ(corner("blender", "a.obj"), Vec3(1, -3, 2));
  EXPECT_EQ(corner("blender", "a.stl"), Vec3(1, 2, 3));
  EXPECT_EQ(corner("", "a.dae"), Vec3(100, -300, 200));
  EXPECT_EQ(Read("a.dae", ColladaText(), {}).value().up, UpAxis::kZ);
  EXPECT_THAT(Read("a.obj", ObjText(), {.engine = "unreal", .up = UpAxis::kY}),
              IsInvalid("z up"));

  // The wall faces +z, and still does in a mirror.
  EXPECT_GT(
      Facet(Read("a.obj", ObjText(), {.engine = "unity"}).value().triangles[0])
          .Height({0, 2, 9}),
      0);
}

TEST_F(Formats, NodesAndLayersCanBeLeftOut) {
  for (const auto& [name, text] : TextFiles()) {
    for (const std::string pattern : {"la?e", "layer:Fluids"}) {
      if (name == "a.ply" || (name == "a.stl" && pattern != "la?e")) continue;
      EXPECT_THAT(Read(name, text, {.engine = "godot", .exclude = {pattern}})
                      .value()
                      .triangles,
                  ElementsAre(IsAt(kWall)))
          << name << " " << pattern;
    }
  }
  // A mesh with no material does not take on another's.
  EXPECT_EQ(Read("a.dae", ColladaText(), {.exclude = {"water"}})
                .value()
                .triangles.size(),
            2);
  const std::string bound_in_vain = Replaced(
      ColladaText(), R"(url="#shape"/>)",
      R"(url="#shape"><bind_material><technique_common><instance_material symbol="other" target="#a"/>
         </technique_common></bind_material></instance_geometry>)");
  const std::string bound =
      Replaced(bound_in_vain, "<triangles", "<triangles material=\"other\"");
  EXPECT_THAT(Read("a.dae", bound, {.exclude = {"water"}}).value().triangles,
              testing::IsEmpty());
  const std::string unbound =
      Replaced(bound_in_vain, "<triangles", "<triangles material=\"a\"");
  EXPECT_EQ(
      Read("a.dae", unbound, {.exclude = {"water"}}).value().triangles.size(),
      2);
  EXPECT_EQ(Read("a.dae", bound_in_vain, {.exclude = {"water"}})
                .value()
                .triangles.size(),
            2);
  EXPECT_THAT(
      Read("a.obj", ObjText(), {.exclude = {"stone"}}).value().triangles,
      ElementsAre(IsAt(kLake)));
}

TEST_F(Formats, HeightmapsAreTerrain) {
  constexpr std::array<uint16_t, 6> kSamples = {0, 65535, 257, 13107, 0, 0};
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = 3;
  image.height = 2;
  image.format = PNG_FORMAT_LINEAR_Y;
  ASSERT_NE(png_image_write_to_file(&image, (files_ / "made.png").c_str(), 0,
                                    kSamples.data(), 0, nullptr),
            0);
  const std::string png = ReadFile(files_ / "made.png").value();
  const std::string raw(reinterpret_cast<const char*>(kSamples.data()),
                        sizeof(kSamples));

  Scene scene{.files = {{.path = {}, .heightmap = {2, {{-10, 40}}, {{3, 2}}}}}};
  const Level level = Read("a.png", png, scene).value();
  ASSERT_EQ(level.triangles.size(), 4);
  EXPECT_THAT(
      level.triangles[0],
      IsAt(Triangle{{Vec3(0, -10, 0), Vec3(0, 0, 2), Vec3(2, -10, 2)}}));
  EXPECT_EQ(level.Bounds(), (Aabb{{0, -10, 0}, {4, 40, 2}}));
  EXPECT_EQ(Read("a.r16", raw, scene).value().triangles, level.triangles);
  scene.files[0].heightmap.big_endian = true;
  std::string swapped = raw;
  for (size_t i = 0; i < raw.size(); ++i) swapped[i] = raw[i ^ 1];
  EXPECT_EQ(Read("a.raw", swapped, scene).value().triangles, level.triangles);

  const Level landscape = Read("a.png", png, {.engine = "unreal"}).value();
  EXPECT_EQ(landscape.Bounds(),
            (Aabb{{0, 0, -25'600}, {200, 100, 25'599.21875}}));
  EXPECT_GT(Facet(landscape.triangles[0]).Height({0, 0, 0}), 0);

  EXPECT_THAT(Read("a.png", png), IsInvalid("--height-range"));
  EXPECT_THAT(Read("a.png", png.substr(0, png.size() - 20), scene),
              IsInvalid("cut short"));
  EXPECT_THAT(Read("a.r16", raw), IsInvalid("--raw-size"));
}

}  // namespace
}  // namespace airlane
