#include <atomic>
#include <future>

#include "engine/base/limits.h"
#include "server/registry.h"
#include "tests/support/eventually.h"
#include "tests/support/matchers.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

using absl::StatusCode;

// Sends a floor, once it is let go.
struct Customer final : Bakery::Customer {
  explicit Customer(double floor_side, bool held = false)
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
  std::future<absl::StatusOr<MapEntry>> Start(const std::string& name,
                                              Customer& customer) {
    auto bake = std::async(std::launch::async, [=, this, &customer] {
      return bakery_.Bake(name, customer);
    });
    EXPECT_TRUE(Eventually([&] {
      return registry_.FindMap(name).value_or(MapEntry()).bake.state ==
             MapState::kBaking;
    }));
    return bake;
  }

  Metrics metrics_;
  MapStore maps_{nullptr, size_t{1} << 30};
  Registry registry_{maps_, metrics_, 10};
  Bakery& bakery_ = registry_.bakery();
};

TEST_F(Bakes, AMapIsBakingAndThenReady) {
  Customer customer(20, true);
  auto bake = Start("m", customer);
  EXPECT_THAT(registry_.CreateWorld({"w"}, "m"),
              Fails(StatusCode::kFailedPrecondition, "still baking"));
  EXPECT_THAT(registry_.DeleteMap("m"),
              Fails(StatusCode::kFailedPrecondition, "cancel"));
  Customer rival(20);
  EXPECT_THAT(bakery_.Bake("m", rival),
              Fails(StatusCode::kAlreadyExists, "already baking"));

  customer.Dismiss();
  ASSERT_THAT(bake.get(), IsOk());
  EXPECT_EQ(customer.share, 1);
  EXPECT_THAT(customer.warnings,
              testing::ElementsAre(testing::HasSubstr("seed 0,0,0")));
  EXPECT_EQ(registry_.ListMaps().at(0).bake.state, MapState::kReady);
  EXPECT_THAT(registry_.CreateWorld({"w"}, "m"), IsOk());
  EXPECT_THAT(bakery_.Cancel("m"), Fails(StatusCode::kNotFound, "not baking"));
}

TEST_F(Bakes, AFailureIsKeptUntilTheNameIsDeleted) {
  Customer customer(NAN);
  EXPECT_THAT(bakery_.Bake("m", customer), IsInvalid("corner"));
  EXPECT_EQ(registry_.ListMaps().at(0).bake.state, MapState::kFailed);
  EXPECT_THAT(registry_.CreateWorld({"w"}, "m"),
              Fails(StatusCode::kFailedPrecondition,
                    "failed to bake: a triangle's corner"));
  EXPECT_THAT(registry_.DeleteMap("m"), IsOk());
  EXPECT_THAT(registry_.FindMap("m"), Fails(StatusCode::kNotFound, "m"));
}

TEST_F(Bakes, CancellingLeavesTheOldMapAndLetsTheNextBakeRun) {
  Customer first(20);
  const std::string hash = bakery_.Bake("m", first).value().content_hash;
  Customer running(kVast);
  Customer queued(kVast);
  auto run = Start("m", running);
  EXPECT_TRUE(Eventually([&] { return running.share > 0; }));
  auto wait = Start("n", queued);
  EXPECT_THAT(registry_.CreateWorld({"w"}, "m"), IsOk());

  queued.left = true;
  EXPECT_THAT(wait.get(), Fails(StatusCode::kCancelled, "cancelled"));
  EXPECT_THAT(bakery_.Cancel("m"), IsOk());
  const MapEntry map = registry_.FindMap("m").value();
  EXPECT_THAT(run.get(), Fails(StatusCode::kCancelled, "cancelled"));
  EXPECT_EQ(map.bake.state, MapState::kFailed);
  EXPECT_EQ(map.content_hash, hash);

  Customer last(30);
  EXPECT_THAT(bakery_.Bake("m", last), IsOk());
  EXPECT_EQ(registry_.FindMap("m").value().bake.state, MapState::kReady);
}

TEST_F(Bakes, OnlySoManyAreUnderWay) {
  std::deque<Customer> customers;
  std::vector<std::future<absl::StatusOr<MapEntry>>> bakes(limits::kBakes);
  for (size_t i = 0; i < bakes.size(); ++i) {
    bakes[i] = Start(std::to_string(i), customers.emplace_back(20, true));
  }
  Customer late(20);
  EXPECT_THAT(bakery_.Bake("late", late),
              Fails(StatusCode::kResourceExhausted, "retry later"));
  for (Customer& customer : customers) customer.Dismiss();
  for (auto& bake : bakes) EXPECT_THAT(bake.get(), IsOk());
}

}  // namespace
}  // namespace airlane
