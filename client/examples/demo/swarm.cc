#include "absl/strings/str_cat.h"
#include "client/examples/city.h"
#include "client/examples/demo/acts.h"
#include "client/examples/demo/pen.h"

namespace airlane {
namespace {

constexpr Aabb kHall{{46, 1, 216}, {76, 11, 240}};
constexpr double kHallDoor = 4;
constexpr size_t kSwarmSize = 80;

// Each drone has a place in a block of 5 by 2 by 8, inside and outside.
Vec3 PlaceInSwarm(size_t drone, bool inside) {
  const Vec3 cell(drone / 16, drone / 8 % 2, drone % 8);
  return kHall.lo + Vec3(inside ? 3 : 46, 3, 2.5) + cell * Vec3(3.2, 3.5, 2.7);
}

class Swarming final : public Act {
 public:
  Swarming(WorldLink& link, AgentId first) : Act(link, first) {
    for (size_t i = 0; i < kSwarmSize; ++i) {
      AddActor(PlaceInSwarm(i, false), {.radius = City::kAgentRadius});
    }
    TurnRound();
  }

  void Play(double /*clock*/) override {
    if (CountArrived() >= kSwarmSize * 9 / 10) TurnRound();
  }

  Sight Describe() const override {
    const auto inside = std::ranges::count_if(actors(), [](const Actor& actor) {
      return kHall.Contains(actor.pose.position);
    });
    return {"Swarm",
            "Drones queue through one door. Click one to see why it waits.",
            absl::StrCat(inside, " of ", kSwarmSize, " inside"),
            {kHall.hi.x, kHall.center().y, kHall.center().z},
            60};
  }

 private:
  void TurnRound() {
    goes_in_ = !goes_in_;
    for (size_t i = 0; i < kSwarmSize; ++i)
      Order(i, MoveTo{PlaceInSwarm(i, goes_in_)});
  }

  bool goes_in_ = false;
};

}  // namespace

void AddHall(Level& level) { AddPen(kHall, kHallDoor, level); }

std::unique_ptr<Act> MakeSwarm(WorldLink& link, AgentId first) {
  return std::make_unique<Swarming>(link, first);
}

}  // namespace airlane
