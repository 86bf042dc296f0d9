// The C API's shapes, bakes and files.

#include <cmath>
#include <filesystem>
#include <random>

#include "tests/c/yard.h"

namespace airlane {
namespace {

TEST_F(CApi, EachKindOfShapeIsScaledThenRotatedThenMoved) {
  const std::vector<airlane_vec3> corners = {
      {1, -1, -1}, {1, 1, -1}, {1, 0, 1}, {-1, 0, 0}};
  const std::vector<uint32_t> face = {0, 1, 2};
  for (const airlane_shape_kind kind :
       {AIRLANE_SPHERE, AIRLANE_BOX, AIRLANE_CAPSULE, AIRLANE_CYLINDER,
        AIRLANE_HULL, AIRLANE_MESH}) {
    SCOPED_TRACE(kind);
    // Each reaches 1 along its own x, which is stretched to 3, and turned to
    // point up.
    airlane_shape shape = ShapeOf(kind, {5, 4, 6});
    shape.scale = {3, 1, 1};
    shape.rotation = {0, 0, 1, 1};
    shape.size = {2, 2, 2};
    shape.radius = shape.length = 1;
    shape.points = corners.data();
    shape.point_count = corners.size();
    shape.indices = face.data();
    shape.index_count = face.size();
    const airlane_segment down = {{5, 11, 6}, {5, 0, 6}};
    const double slack = kind == AIRLANE_CYLINDER ? 0.02 : 1e-5;

    Open({shape});
    EXPECT_EQ(Cast(down).kind, AIRLANE_HIT_LEVEL);
    EXPECT_NEAR(Cast(down).point.y, 7 + slack / 2, slack);

    Open({});
    ASSERT_THAT(
        airlane_set_thing(world_, AIRLANE_OBSTACLE, "it", &shape, nullptr),
        Succeeds());
    EXPECT_STREQ(Cast(down).name, "it");
    EXPECT_NEAR(Cast(down).point.y, 7 + slack / 2, slack);
  }
}

TEST_F(CApi, AHeightmapIsCentredAndHasHoles) {
  const std::vector<float> heights = {1, 3, 3, 1, 3, NAN};
  airlane_shape terrain = ShapeOf(AIRLANE_HEIGHTMAP, {0, 0, 0});
  terrain.scale = {10, 2, 10};
  terrain.heights = heights.data();
  terrain.columns = 3;
  terrain.rows = 2;
  Open({terrain});
  EXPECT_NEAR(Cast({{-5, 11, 0}, {-5, 0, 0}}).point.y, 4, 1e-5);
  EXPECT_NEAR(Cast({{1, 11, -4}, {1, 0, -4}}).point.y, 6, 1e-5);
  EXPECT_EQ(Cast({{9, 11, 4}, {9, 0, 4}}).kind, AIRLANE_HIT_NOTHING);
}

TEST_F(CApi, PaddingWidensTheBoundsButNotUnderTheGround) {
  const std::vector shapes = {BoxAt({0, 5, 0}, {1, 10, 10}),
                              BoxAt({0, -0.5, 0}, {40, 1, 40})};
  auto options = Defaults<airlane_bake_options>();
  options.padding = 30;
  options.voxel_size = 0.5;
  const auto low_corner = [&](size_t count) {
    Close();
    const airlane_map_info* info = nullptr;
    EXPECT_THAT(airlane_bake(shapes.data(), count, &options, &map_),
                Succeeds());
    return airlane_get_map_info(map_, &info) == AIRLANE_OK
               ? std::pair(info->bounds.low.x, info->bounds.low.y)
               : std::pair(0.0, 0.0);
  };
  EXPECT_EQ(low_corner(1), std::pair(-30.5, -30.0));
  EXPECT_THAT(low_corner(2), testing::Pair(-50, testing::Gt(-2)));
}

TEST_F(CApi, AWrongShapeIsNamedByItsIndex) {
  const std::vector<airlane_vec3> points(3);
  const std::vector<uint32_t> indices = {0, 1, 3};
  std::vector shapes = {BoxAt({}, {1, 1, 1}), ShapeOf(AIRLANE_MESH, {})};
  shapes[1].point_count = 3;
  airlane_map map{};
  const auto bake = [&] {
    return airlane_bake(shapes.data(), 2, nullptr, &map);
  };
  EXPECT_THAT(bake(), FailsWith(AIRLANE_INVALID_ARGUMENT,
                                "shape 1: points must not be null"));
  shapes[1].points = points.data();
  shapes[1].indices = indices.data();
  shapes[1].index_count = 3;
  EXPECT_THAT(bake(),
              FailsWith(AIRLANE_INVALID_ARGUMENT, "shape 1: index 2 is 3"));
  shapes[1].kind = 99;
  EXPECT_THAT(bake(),
              FailsWith(AIRLANE_INVALID_ARGUMENT, "no kind of shape 99"));
  EXPECT_EQ(map.id, 0);
}

TEST_F(CApi, ABakesCallbackCanCancelItOrThrow) {
  const airlane_shape box = BoxAt({}, {9, 9, 9});
  auto options = Defaults<airlane_bake_options>();
  airlane_map map{};
  options.progress = [](void*, double) { return 1; };
  EXPECT_THAT(airlane_bake(&box, 1, &options, &map),
              FailsWith(AIRLANE_CANCELLED, "cancelled"));
  options.progress = [](void*, double) -> int32_t { throw std::bad_alloc(); };
  EXPECT_THAT(airlane_bake(&box, 1, &options, &map),
              FailsWith(AIRLANE_RESOURCE_EXHAUSTED, "out of memory"));
}

TEST_F(CApi, AMapIsSavedAndLoadedUnderAnyName) {
  const std::u8string name = u8"\u5730\u56f3 \u00e9.airmap";
  const std::filesystem::path folder =
      testing::TempDir() + "airlane-" + std::to_string(std::random_device()());
  std::filesystem::create_directory(folder);
  const std::u8string utf8 = (folder / name).u8string();
  const std::string path(utf8.begin(), utf8.end());
  const double length = Find().length;
  ASSERT_THAT(airlane_save_map(map_, path.c_str()), Succeeds());
  ASSERT_THAT(airlane_save_map(map_, path.c_str()), Succeeds());
  EXPECT_TRUE(std::filesystem::exists(folder / name));

  Close();
  ASSERT_THAT(airlane_load_map(path.c_str(), &map_), Succeeds());
  ASSERT_THAT(airlane_create_world(map_, nullptr, &world_), Succeeds());
  EXPECT_EQ(Find().length, length);
  const airlane_map_info* info = nullptr;
  ASSERT_THAT(airlane_get_map_info(map_, &info), Succeeds());
  EXPECT_EQ(info->file_size, std::filesystem::file_size(folder / name));
  EXPECT_EQ(info->radii[0], 0.5);
  EXPECT_EQ(info->bounds.high.y, 12);

  std::filesystem::remove_all(folder);
  airlane_map other{};
  EXPECT_THAT(airlane_load_map(path.c_str(), &other),
              FailsWith(AIRLANE_NOT_FOUND, path));
  EXPECT_THAT(airlane_save_map(map_, path.c_str()),
              FailsWith(AIRLANE_NOT_FOUND, path));
  EXPECT_EQ(airlane_decode_map(info->file, info->file_size - 1, &other),
            AIRLANE_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace airlane
