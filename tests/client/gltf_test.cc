// What a glTF's extensions, skins and names do to its geometry.

#include "absl/strings/escaping.h"
#include "client/import/level_file.h"
#include "client/import/shape_file.h"
#include "engine/format/bytes.h"
#include "tests/support/level_files.h"
#include "tests/support/matchers.h"
#include "tests/support/temp_directory.h"

namespace airlane {
namespace {

// One node, with the triangle from the origin to 2 along x and 3 along y.
class Gltf : public testing::Test {
 protected:
  using Json = nlohmann::json;

  Gltf() {
    file_["meshes"][0]["primitives"][0]["attributes"]["POSITION"] =
        Add<float>("VEC3", 3, {0, 0, 0, 2, 0, 0, 0, 3, 0});
  }

  // Returns the index of a new accessor.
  template <typename T>
  size_t Add(const char* type, size_t count, const std::vector<T>& numbers) {
    file_["bufferViews"].push_back(
        {{"buffer", 0},
         {"byteOffset", buffer_.bytes().size()},
         {"byteLength", numbers.size() * sizeof(T)}});
    for (const T number : numbers) buffer_.Put(number);
    file_["accessors"].push_back(
        {{"bufferView", file_["bufferViews"].size() - 1},
         {"componentType", std::is_same_v<T, float> ? 5126 : 5122},
         {"type", type},
         {"count", count}});
    return file_["accessors"].size() - 1;
  }

  std::string Save() {
    file_["buffers"][0]["uri"] =
        "data:;base64," + absl::Base64Escape(buffer_.bytes());
    return files_.Write("a.gltf", file_.dump());
  }

  absl::StatusOr<ImportedLevel> Import(Scene scene = {}) {
    scene.files.insert(scene.files.begin(), {Save()});
    scene.options.warn = [this](const std::string& text) { warnings_ += text; };
    return ImportScene(scene);
  }
  Aabb Bounds(const Scene& scene = {}) {
    return Import(scene).value().level.Bounds();
  }

  Json& node() { return file_["nodes"][0]; }
  Json& primitive() { return file_["meshes"][0]["primitives"][0]; }

  const Aabb plain_{Vec3(0), {2, 3, 0}};
  Json file_ = Json::parse(
      R"({"asset": {"version": "2.0"}, "nodes": [{"name": "Wall", "mesh": 0}]})");
  ByteWriter buffer_;
  const TempDirectory files_;
  std::string warnings_;
};

TEST_F(Gltf, ReadsQuantizedPositions) {
  const size_t positions =
      Add<int16_t>("VEC3", 3, {0, 0, 0, 32'767, 0, 0, 0, -32'768, 0});
  primitive()["attributes"]["POSITION"] = positions;
  EXPECT_EQ(Bounds(), (Aabb{{0, -32'768, 0}, {32'767, 0, 0}}));
  file_["accessors"][positions]["normalized"] = true;
  EXPECT_EQ(Bounds(), (Aabb{{0, -1, 0}, {1, 0, 0}}));
}

TEST_F(Gltf, ReadsStripsAndFansWithTheirFronts) {
  const size_t strip =
      Add<float>("VEC3", 4, {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0});
  const size_t fan =
      Add<float>("VEC3", 4, {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0});
  for (const auto& [mode, positions] : {std::pair(5, strip), {6, fan}}) {
    primitive() = {{"mode", mode}, {"attributes", {{"POSITION", positions}}}};
    const Level level = Import().value().level;
    ASSERT_EQ(level.triangles.size(), 2);
    for (const Triangle& each : level.triangles) {
      EXPECT_EQ(Facet(each).Height({0, 0, 1}), 1);
    }
  }
}

TEST_F(Gltf, PlacesEachInstanceWithinItsNode) {
  node()["translation"] = {10, 0, 0};
  node()["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
      {"TRANSLATION", Add<float>("VEC3", 2, {0, 0, 0, 0, 0, 5})},
      {"SCALE", Add<float>("VEC3", 2, {1, 1, 1, 2, 1, 1})}};
  EXPECT_EQ(Bounds(), (Aabb{{10, 0, 0}, {14, 3, 5}}));
}

TEST_F(Gltf, AppliesSparseMorphsByTheWeightsOfTheNode) {
  const size_t where = Add<int16_t>("SCALAR", 1, {2});
  const size_t what = Add<float>("VEC3", 1, {0, 4, 0});
  primitive()["targets"][0]["POSITION"] = file_["accessors"].size();
  file_["accessors"].push_back(
      {{"componentType", 5126},
       {"type", "VEC3"},
       {"count", 3},
       {"sparse",
        {{"count", 1},
         {"indices", {{"bufferView", where}, {"componentType", 5123}}},
         {"values", {{"bufferView", what}}}}}});
  file_["meshes"][0]["weights"] = {1};
  EXPECT_EQ(Bounds().hi.y, 7);
  node()["weights"] = {0.5};
  EXPECT_EQ(Bounds().hi.y, 5);
}

TEST_F(Gltf, PlacesASkinByItsJointsAlone) {
  primitive()["attributes"]["JOINTS_0"] =
      Add<int16_t>("VEC4", 3, {0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0});
  primitive()["attributes"]["WEIGHTS_0"] =
      Add<float>("VEC4", 3, {1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0});
  node().update({{"skin", 0}, {"translation", {99, 99, 99}}});
  file_["nodes"].push_back({{"translation", {0, 0, 1}}, {"children", {2}}});
  file_["nodes"].push_back({{"translation", {8, 0, 0}}});
  file_["skins"][0]["joints"] = {1, 2};
  EXPECT_EQ(Bounds(), (Aabb{{0, 0, 1}, {6, 3, 1}}));
}

TEST_F(Gltf, AnExtensionStopsABakeOnlyIfGeometryNeedsIt) {
  file_["extensionsRequired"] = {"ACME_sparkle"};
  file_["materials"] = "damaged";
  file_["animations"] = {7};
  primitive()["material"] = 3;
  primitive()["attributes"]["NORMAL"] = 99;
  EXPECT_EQ(Bounds(), plain_);
  primitive()["extensions"]["ACME_sparkle"] = Json::object();
  EXPECT_THAT(Import(), IsInvalid("ACME_sparkle"));
}

TEST_F(Gltf, ADamagedNodeIsRefusedByNameUnlessItIsExcluded) {
  file_["nodes"].push_back({{"name", "Fern"}, {"mesh", 7}});
  EXPECT_THAT(Import(), IsInvalid("node \"Fern\": "));
  EXPECT_EQ(Bounds({.exclude = {"Fern"}}), plain_);
}

TEST_F(Gltf, AHiddenNodeBlocksOnlyIfItCollides) {
  file_["extensionsRequired"] = {"KHR_node_visibility"};
  node()["extensions"]["KHR_node_visibility"]["visible"] = false;
  EXPECT_TRUE(Bounds().empty());
  EXPECT_THAT(warnings_, testing::HasSubstr("hidden meshes"));
  node()["name"] = "Wall-col";
  EXPECT_EQ(Bounds(), plain_);
}

TEST_F(Gltf, ProxiesBlockAndWhatGodotDropsDoesNot) {
  for (const char* name : {"Wall-colonly", "UCX_Wall_01", "Wall-occ"}) {
    node()["name"] = name;
    EXPECT_EQ(Bounds({.engine = "godot"}), plain_) << name;
  }
  for (const char* name : {"Wall-noimp", "Wall-NavMesh.001", "Wall_occonly"}) {
    node()["name"] = name;
    EXPECT_TRUE(Bounds({.engine = "godot"}).empty()) << name;
    EXPECT_FALSE(Bounds({.engine = "unity"}).empty()) << name;
  }
  node()["name"] = "Wall";
  file_["nodes"].push_back({{"name", "Guides-noimp"}, {"children", {0}}});
  EXPECT_TRUE(Bounds().empty());
}

TEST_F(Gltf, LendsItsUnitAndAxesToLaterFilesAndToObstacles) {
  const std::string fbx = files_.Write("a.fbx", FbxText());
  const Level level = Import({.files = {{fbx}}}).value().level;
  EXPECT_LT(glm::distance(level.triangles.at(1).corners[0], kWall.corners[0]),
            1e-9);
  EXPECT_LT(glm::distance(ReadMesh(fbx, "", level.units).value().vertices[0],
                          kWall.corners[0]),
            1e-9);
  EXPECT_THAT(
      ReadHull(Save(), "unreal").value().points,
      testing::UnorderedElementsAre(Vec3(0), Vec3(200, 0, 0), Vec3(0, 0, 300)));
  EXPECT_EQ(ReadMesh(Save(), "", {.scale = 10}).value().vertices[1],
            Vec3(20, 0, 0));
}

}  // namespace
}  // namespace airlane
