#include "engine/runtime/ticks/tick_backlog.h"

#include <cmath>

#include "absl/strings/str_cat.h"
#include "tests/support/matchers.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

using testing::ElementsAre;

MoveObstacle ShipTo(double x) { return {"ship", {x, 5, 5}}; }

class Backlog : public testing::Test {
 protected:
  Backlog() {
    const Edit ship = AddObstacle{"ship", Sphere{2}, {}};
    world_->Apply({std::span(&ship, 1)}, NeverInterrupt).value();
  }

  void FallBehind() { backlog_.NoteRebuild(std::chrono::seconds(1)); }

  void Add(const Edit& edit, bool all_or_nothing = false) {
    ++number_;
    backlog_.Add({number_, {{edit}, all_or_nothing, number_, {7, number_}}}, 1,
                 kNow);
  }

  // Applies each tick, and says where the ship then is, and by which tick.
  std::vector<std::string> Play() {
    std::vector<std::string> places;
    while (const auto tick = backlog_.Take(*world_, kNever)) {
      const std::vector<Edit> edits = {tick->updates.edits[0].value()};
      const bool ok = world_
                          ->Apply({.edits = edits, .key = tick->updates.key},
                                  NeverInterrupt)
                          .ok();
      const Obstacle* ship = world_->snapshot()->obstacles().Find("ship");
      places.push_back(!ok || ship == nullptr
                           ? "-"
                           : absl::StrCat(ship->solid.pose().position.x, "@",
                                          tick->merged_through));
    }
    return places;
  }

  static constexpr Instant kNow{};
  MapStore maps_{nullptr, 0};
  Executor executor_;
  LiveWorldPtr world_ = std::make_shared<LiveWorld>(
      WorldSettings{"w"}, MapInfo(), Snapshot(TwoRooms()), maps_, executor_,
      Observer::None());
  TickBacklog backlog_;
  uint64_t number_ = 0;
};

TEST_F(Backlog, AStreamThatKeepsUpHasEachTickTakenAtOnce) {
  Add(ShipTo(1));
  EXPECT_FALSE(backlog_.wants_more());
  EXPECT_TRUE(backlog_.Take(*world_, kNow));
}

TEST_F(Backlog, AfterASlowRebuildMovesGoStraightToTheLastPose) {
  FallBehind();
  for (const double x : {1, 2, 3}) Add(ShipTo(x));
  EXPECT_FALSE(backlog_.Take(*world_, kNow));
  EXPECT_THAT(Play(), ElementsAre("3@3", "3@3", "3@0"));

  FallBehind();
  for (const double x : {4, 5}) {
    Add(AddObstacle{"ship", Sphere{2}, {{x, 5, 5}}});
  }
  Add(AddObstacle{"ship", Sphere{3}, {{6, 5, 5}}});
  EXPECT_THAT(Play(), ElementsAre("5@5", "5@0", "6@0"));
}

TEST_F(Backlog, AWrongMoveIsStillRefusedAndLendsNoPose) {
  FallBehind();
  for (const double x : {1.0, double{NAN}, 3.0, double{NAN}}) Add(ShipTo(x));
  EXPECT_THAT(Play(), ElementsAre("3@3", "-", "3@0", "-"));
}

TEST_F(Backlog, ABatchThatIsSentAgainLendsNoPose) {
  const auto add = [&](double x, uint64_t key) {
    backlog_.Add({++number_, {.edits = {Edit(ShipTo(x))}, .key = key}}, 1,
                 kNow);
  };
  add(1, 101);
  EXPECT_THAT(Play(), ElementsAre("1@0"));
  FallBehind();
  add(2, 102);
  add(3, 103);
  add(1, 101);
  add(4, 104);
  add(2, 102);
  EXPECT_THAT(Play(), ElementsAre("3@3", "3@0", "3@0", "4@0", "4@0"));
}

TEST_F(Backlog, NoPosePassesAnotherEditOrAnAllOrNothingTick) {
  FallBehind();
  Add(ShipTo(1));
  Add(ChangeObstacle{.name = "ship", .enabled = false});
  Add(ShipTo(2));
  Add(ShipTo(3), /*all_or_nothing=*/true);
  Add(ShipTo(4));
  EXPECT_THAT(Play(), ElementsAre("1@0", "1@0", "2@0", "3@0", "4@0"));
}

}  // namespace
}  // namespace airlane
