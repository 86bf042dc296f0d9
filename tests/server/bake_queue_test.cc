#include <atomic>
#include <future>

#include "engine/base/limits.h"
#include "server/worlds/map_catalog.h"
#include "tests/support/eventually.h"
#include "tests/support/matchers.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

using absl::StatusCode;

// Sends a floor, once it is let go.
struct TestRequester final : BakeQueue::Requester {
  explicit TestRequester(double floor_side, bool held = false)
      : side(floor_side), waiting(held) {}

  absl::Status Receive(size_t /*most_bytes*/, Level& level,
                       BakeOptions& options) override {
    waiting.wait(true);
    AddQuad(level, Vec3(0), {0, side / 5, side}, {side, side / 7, 0});
    options.seeds = {Vec3(5, 10, 5), Vec3(0)};
    return absl::OkStatus();
  }
  void Report(const BakeProgress& progress) override {
    warnings.insert(warnings.end(), progress.warnings.begin(),
                    progress.warnings.end());
    share = progress.share;
  }
  bool HasLeft() const override { return left; }
  void Dismiss() override {
    waiting = false;
    waiting.notify_all();
  }

  double side;
  std::atomic<bool> waiting;
  std::atomic<bool> left = false;
  std::atomic<double> share = -1;
  std::vector<std::string> warnings;
};

// Minutes of work, which a test never lets finish.
constexpr double kVast = 4000;

class Bakes : public testing::Test {
 protected:
  std::future<absl::StatusOr<MapInfo>> Start(const std::string& name,
                                             TestRequester& requester) {
    auto bake = std::async(std::launch::async, [=, this, &requester] {
      return bakes_.Bake(name, requester);
    });
    EXPECT_TRUE(Eventually([&] {
      return catalog_.Find(name).value_or(MapInfo()).bake.state ==
             MapState::kBaking;
    }));
    return bake;
  }

  MapStore maps_{nullptr, size_t{1} << 30};
  Registry registry_{maps_, Observer::None(), {.max_worlds = 10}};
  MapCatalog catalog_{registry_};
  BakeQueue& bakes_ = catalog_.bakes();
};

TEST_F(Bakes, AMapIsBakingAndThenReady) {
  TestRequester requester(20, true);
  auto bake = Start("m", requester);
  EXPECT_THAT(catalog_.FindReady("m"),
              Fails(StatusCode::kFailedPrecondition, "still baking"));
  EXPECT_THAT(catalog_.Delete("m"),
              Fails(StatusCode::kFailedPrecondition, "cancel"));
  TestRequester rival(20);
  EXPECT_THAT(bakes_.Bake("m", rival),
              Fails(StatusCode::kAlreadyExists, "already baking"));

  requester.Dismiss();
  ASSERT_THAT(bake.get(), IsOk());
  EXPECT_EQ(requester.share, 1);
  EXPECT_THAT(requester.warnings,
              testing::ElementsAre(testing::HasSubstr("seed 0,0,0")));
  EXPECT_EQ(catalog_.List().at(0).bake.state, MapState::kReady);
  EXPECT_THAT(catalog_.FindReady("m"), IsOk());
  EXPECT_THAT(bakes_.Cancel("m"), Fails(StatusCode::kNotFound, "not baking"));
}

TEST_F(Bakes, AFailureIsKeptUntilTheNameIsDeleted) {
  TestRequester requester(NAN);
  EXPECT_THAT(bakes_.Bake("m", requester), IsInvalid("corner"));
  EXPECT_EQ(catalog_.List().at(0).bake.state, MapState::kFailed);
  EXPECT_THAT(catalog_.FindReady("m"),
              Fails(StatusCode::kFailedPrecondition,
                    "failed to bake: a triangle's corner"));
  EXPECT_THAT(catalog_.Delete("m"), IsOk());
  EXPECT_THAT(catalog_.Find("m"), Fails(StatusCode::kNotFound, "m"));
}

TEST_F(Bakes, CancellingLeavesTheOldMapAndLetsTheNextBakeRun) {
  TestRequester first(20);
  const std::string hash = bakes_.Bake("m", first).value().content_hash;
  TestRequester running(kVast);
  TestRequester queued(kVast);
  auto run = Start("m", running);
  EXPECT_TRUE(Eventually([&] { return running.share > 0; }));
  auto wait = Start("n", queued);
  EXPECT_THAT(catalog_.FindReady("m"), IsOk());

  queued.left = true;
  EXPECT_THAT(wait.get(), Fails(StatusCode::kCancelled, "cancelled"));
  EXPECT_THAT(bakes_.Cancel("m"), IsOk());
  const MapInfo map = catalog_.Find("m").value();
  EXPECT_THAT(run.get(), Fails(StatusCode::kCancelled, "cancelled"));
  EXPECT_EQ(map.bake.state, MapState::kFailed);
  EXPECT_EQ(map.content_hash, hash);

  TestRequester last(30);
  EXPECT_THAT(bakes_.Bake("m", last), IsOk());
  EXPECT_EQ(catalog_.Find("m").value().bake.state, MapState::kReady);
}

TEST_F(Bakes, OnlySoManyAreUnderWay) {
  std::deque<TestRequester> requesters;
  std::vector<std::future<absl::StatusOr<MapInfo>>> bakes(limits::kBakes);
  for (size_t i = 0; i < bakes.size(); ++i) {
    bakes[i] = Start(std::to_string(i), requesters.emplace_back(20, true));
  }
  TestRequester late(20);
  EXPECT_THAT(bakes_.Bake("late", late),
              Fails(StatusCode::kResourceExhausted, "retry later"));
  for (TestRequester& requester : requesters) requester.Dismiss();
  for (auto& bake : bakes) EXPECT_THAT(bake.get(), IsOk());
}

}  // namespace
}  // namespace airlane
