// A small level for the C API's tests: a floor, and a wall across x = 0.
#pragma once

#include <airlane.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

namespace airlane {

// An options struct with every default.
template <typename Options>
Options Defaults() {
  Options options{};
  options.struct_size = sizeof(options);
  return options;
}

inline airlane_shape ShapeOf(airlane_shape_kind kind, airlane_vec3 position) {
  auto shape = Defaults<airlane_shape>();
  shape.kind = kind;
  shape.position = position;
  return shape;
}

inline airlane_shape BoxAt(airlane_vec3 position, airlane_vec3 size) {
  airlane_shape box = ShapeOf(AIRLANE_BOX, position);
  box.size = size;
  return box;
}

MATCHER(Succeeds, "") {
  *result_listener << airlane_last_error();
  return arg == AIRLANE_OK;
}

MATCHER_P2(FailsWith, code, words, "") {
  *result_listener << airlane_last_error();
  return arg == code &&
         std::string(airlane_last_error()).find(words) != std::string::npos;
}

class CApi : public testing::Test {
 protected:
  static constexpr airlane_segment kAcross = {{-8, 2, 0}, {8, 2, 0}};

  struct Route {
    int32_t status;
    double length;
  };

  void SetUp() override {
    Open({BoxAt({0, -0.5, 0}, {40, 1, 40}), BoxAt({0, 10, 0}, {1, 20, 10})});
  }
  void TearDown() override { Close(); }

  void Open(const std::vector<airlane_shape>& shapes) {
    Close();
    auto options = Defaults<airlane_bake_options>();
    const double radius = 0.5;
    options.radii = &radius;
    options.radius_count = 1;
    options.voxel_size = 0.5;
    options.bounds = {{-20, 0, -20}, {20, 12, 20}};
    ASSERT_THAT(airlane_bake(shapes.data(), shapes.size(), &options, &map_),
                Succeeds());
    ASSERT_THAT(airlane_create_world(map_, nullptr, &world_), Succeeds());
  }

  // Some tests have destroyed these already.
  void Close() {
    airlane_destroy_world(world_);
    airlane_destroy_map(map_);
  }

  Route Find(const airlane_path_options* options = nullptr,
             const airlane_segment& trip = kAcross) const {
    const airlane_paths* paths = nullptr;
    EXPECT_THAT(airlane_find_paths(world_, &trip, 1, options, &paths),
                Succeeds());
    if (paths == nullptr) return {AIRLANE_PATH_INVALID, 0};
    const Route route{paths->items[0].status, paths->items[0].length};
    EXPECT_THAT(airlane_free_paths(paths), Succeeds());
    return route;
  }

  airlane_hit Cast(const airlane_segment& ray) const {
    airlane_hit hit{};
    EXPECT_THAT(airlane_cast(world_, &ray, 1, nullptr, &hit), Succeeds());
    return hit;
  }

  const airlane_tick& Tick(double seconds = 1.0 / 30) const {
    static constexpr airlane_tick kNothing{};
    const airlane_tick* tick = &kNothing;
    EXPECT_THAT(airlane_begin_tick(world_, seconds), Succeeds());
    EXPECT_THAT(airlane_end_tick(world_, 60, &tick), Succeeds());
    return *tick;
  }

  airlane_map map_{};
  airlane_world world_{};
};

}  // namespace airlane
