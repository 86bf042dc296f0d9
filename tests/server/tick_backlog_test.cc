#include "server/tick_backlog.h"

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
  Backlog() { world_.Apply(AddObstacle{"ship", Sphere{2}, {}}).value(); }

  void FallBehind() { backlog_.NoteRebuild(std::chrono::seconds(1)); }

  void Add(const Edit& edit, bool all_or_nothing = false) {
    ++number_;
    backlog_.Add({number_, {{edit}, all_or_nothing, number_, {7, number_}}}, 1,
                 kNow);
  }

  // Applies each tick, and says where the ship then is, and by which tick.
  std::vector<std::string> Play() {
    std::vector<std::string> places;
    while (const auto tick = backlog_.Take(*world_.snapshot(), kNever)) {
      const std::vector<Edit> edits = {tick->updates.edits[0].value()};
      const bool ok = world_.Apply(edits).ok();
      const Obstacle* ship = world_.snapshot()->obstacles().Find("ship");
      places.push_back(!ok || ship == nullptr
                           ? "-"
                           : absl::StrCat(ship->solid.pose().position.x, "@",
                                          tick->merged_through));
    }
    return places;
  }

  static constexpr Instant kNow{};
  World world_{TwoRooms()};
  TickBacklog backlog_;
  uint64_t number_ = 0;
};

TEST_F(Backlog, AStreamThatKeepsUpHasEachTickTakenAtOnce) {
  Add(ShipTo(1));
  EXPECT_FALSE(backlog_.wants_more());
  EXPECT_TRUE(backlog_.Take(*world_.snapshot(), kNow));
}

TEST_F(Backlog, AfterASlowRebuildMovesGoStraightToTheLastPose) {
  FallBehind();
  for (const double x : {1, 2, 3}) Add(ShipTo(x));
  EXPECT_FALSE(backlog_.Take(*world_.snapshot(), kNow));
  EXPECT_THAT(Play(), ElementsAre("3@3", "3@3", "3@0"));

  FallBehind();
  for (const double x : {4, 5})
    Add(AddObstacle{"ship", Sphere{2}, {{x, 5, 5}}});
  Add(AddObstacle{"ship", Sphere{3}, {{6, 5, 5}}});
  EXPECT_THAT(Play(), ElementsAre("5@5", "5@0", "6@0"));
}

TEST_F(Backlog, AWrongMoveIsStillRefusedAndLendsNoPose) {
  FallBehind();
  for (const double x : {1.0, double{NAN}, 3.0, double{NAN}}) Add(ShipTo(x));
  EXPECT_THAT(Play(), ElementsAre("3@3", "-", "3@0", "-"));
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
