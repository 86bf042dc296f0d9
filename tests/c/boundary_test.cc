// What the C API does with stale handles, null pointers and structs of other
// versions.

#include <atomic>
#include <cmath>
#include <functional>
#include <thread>

#include "tests/c/yard.h"

namespace airlane {
namespace {

TEST_F(CApi, EveryPointerThatIsNeededMustNotBeNull) {
  const airlane_shape box = BoxAt({}, {1, 1, 1});
  const airlane_paths* paths = nullptr;
  airlane_vec3 point{};
  size_t count = 1;
  airlane_map map{};
  const std::vector<std::function<airlane_error()>> calls = {
      [&] { return airlane_bake(nullptr, 1, nullptr, &map); },
      [&] { return airlane_bake(&box, 1, nullptr, nullptr); },
      [&] { return airlane_load_map(nullptr, &map); },
      [&] { return airlane_decode_map(nullptr, 9, &map); },
      [&] { return airlane_decode_map("", 0, nullptr); },
      [&] { return airlane_save_map(map_, nullptr); },
      [&] { return airlane_get_map_info(map_, nullptr); },
      [&] { return airlane_create_world(map_, nullptr, nullptr); },
      [&] { return airlane_join_world(nullptr, nullptr); },
      [&] { return airlane_set_thing(world_, 0, nullptr, &box, nullptr); },
      [&] { return airlane_set_thing(world_, 0, "a", nullptr, nullptr); },
      [&] { return airlane_move_thing(world_, 0, nullptr, {}, {}); },
      [&] { return airlane_remove_thing(world_, 0, nullptr); },
      [&] { return airlane_find_paths(world_, nullptr, 1, nullptr, &paths); },
      [&] { return airlane_find_paths(world_, &kAcross, 1, nullptr, nullptr); },
      [&] { return airlane_cast(world_, &kAcross, 1, nullptr, nullptr); },
      [&] { return airlane_nearest_free(world_, nullptr, 1, nullptr, &point); },
      [&] { return airlane_can_reach(world_, &kAcross, 1, nullptr, nullptr); },
      [&] {
        return airlane_random_points(world_, 1, nullptr, nullptr, nullptr,
                                     &count);
      },
      [&] {
        return airlane_random_points(world_, 1, nullptr, nullptr, &point,
                                     nullptr);
      },
      [&] { return airlane_order_agent(world_, 1, nullptr, nullptr); },
      [&] { return airlane_end_tick(world_, 0, nullptr); },
      [&] { return airlane_list_nodes(world_, nullptr, nullptr, &count); },
      [&] { return airlane_list_agent_paths(world_, nullptr); }};
  for (size_t i = 0; i < calls.size(); ++i) {
    EXPECT_THAT(calls[i](),
                FailsWith(AIRLANE_INVALID_ARGUMENT, "must not be null"))
        << "call " << i;
  }
}

TEST_F(CApi, AStaleOrForeignHandleIsAnError) {
  const airlane_paths* paths = nullptr;
  ASSERT_THAT(airlane_destroy_map(map_), Succeeds());
  ASSERT_THAT(airlane_find_paths(world_, &kAcross, 1, nullptr, &paths),
              Succeeds());
  EXPECT_THAT(airlane_destroy_map({world_.id}),
              FailsWith(AIRLANE_INVALID_ARGUMENT, "no such map"));
  ASSERT_THAT(airlane_destroy_world(world_), Succeeds());
  EXPECT_EQ(paths->items[0].points[0].x, -8);
  ASSERT_THAT(airlane_free_paths(paths), Succeeds());

  const airlane_world old = world_;
  SetUp();
  EXPECT_THAT(airlane_commit(old),
              FailsWith(AIRLANE_INVALID_ARGUMENT, "no such world"));
  EXPECT_THAT(airlane_commit({}),
              FailsWith(AIRLANE_INVALID_ARGUMENT, "no such world"));
  EXPECT_THAT(airlane_free_paths(paths),
              FailsWith(AIRLANE_INVALID_ARGUMENT, "no such list"));
  EXPECT_THAT(airlane_free_paths(nullptr),
              FailsWith(AIRLANE_INVALID_ARGUMENT, "no such list"));
}

TEST_F(CApi, OptionsOfOlderAndNewerProgramsWork) {
  struct {
    airlane_path_options known = Defaults<airlane_path_options>();
    double future = 0;
  } options;
  const double plain = Find().length;
  options.known.margin = 2;
  EXPECT_GT(Find(&options.known).length, plain + 1);
  options.known.struct_size = offsetof(airlane_path_options, margin);
  EXPECT_EQ(Find(&options.known).length, plain);
  options.known.struct_size = sizeof(options);
  EXPECT_GT(Find(&options.known).length, plain + 1);

  const airlane_paths* paths = nullptr;
  const auto find = [&] {
    return airlane_find_paths(world_, &kAcross, 1, &options.known, &paths);
  };
  options.future = 1;
  EXPECT_THAT(find(), FailsWith(AIRLANE_UNIMPLEMENTED, "sets a field"));
  options.known.struct_size = 0;
  EXPECT_THAT(find(),
              FailsWith(AIRLANE_INVALID_ARGUMENT, "options.struct_size"));
}

TEST_F(CApi, ThreadsMayUseAWorldWhileAnotherDestroysIt) {
  std::atomic<int> calls = 0;
  const auto until_stale = [&](const std::function<airlane_error()>& call) {
    return std::jthread([&calls, call] {
      airlane_error error = AIRLANE_OK;
      while ((error = call()) == AIRLANE_OK) ++calls;
      EXPECT_THAT(error, FailsWith(AIRLANE_INVALID_ARGUMENT, "no such world"));
      calls += 1000;
    });
  };
  const std::jthread searcher = until_stale([&] {
    const airlane_paths* paths = nullptr;
    const airlane_error error =
        airlane_find_paths(world_, &kAcross, 1, nullptr, &paths);
    return error == AIRLANE_OK ? airlane_free_paths(paths) : error;
  });
  const std::jthread builder = until_stale([&] {
    const airlane_shape box = BoxAt({0, 2, 6.0 + calls % 3}, {1, 1, 1});
    const airlane_error error =
        airlane_set_thing(world_, AIRLANE_OBSTACLE, "box", &box, nullptr);
    return error == AIRLANE_OK ? airlane_commit(world_) : error;
  });
  while (calls < 200) Tick();
  EXPECT_THAT(airlane_destroy_world(world_), Succeeds());
}

}  // namespace
}  // namespace airlane
