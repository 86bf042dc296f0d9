#include <cmath>

#include "absl/strings/str_cat.h"
#include "client/examples/city.h"
#include "client/examples/demo/acts.h"
#include "client/examples/demo/pen.h"
#include "engine/geometry/rigid_frame.h"

namespace airlane {
namespace {

constexpr const char* kShip = "ship";
constexpr Aabb kHangar{{-14, -4, -6}, {16, 4, 6}};  // The bow is at -x.
constexpr Vec3 kOrbitCenter{100, 76, 100};
constexpr double kOrbitRadius = 55;
constexpr double kShipSpeed = 6;
constexpr size_t kCrew = 8;
constexpr double kPauseSeconds = 2;

Pose ShipPoseAt(double clock) {
  const double angle = clock * kShipSpeed / kOrbitRadius;
  return {
      kOrbitCenter + Vec3(std::sin(angle), 0, std::cos(angle)) * kOrbitRadius,
      {.y = std::cos(angle / 2), .w = -std::sin(angle / 2)}};
}

// In the ship's frame: a berth in the hangar, or a place in the escort astern.
Vec3 PlaceInCrew(size_t drone, bool is_aboard) {
  const Vec3 cell(drone / 2, 0, drone % 2);
  return is_aboard ? Vec3(-10, 0, -3) + cell * Vec3(5, 0, 6)
                   : Vec3(28, 5, -14) + cell * Vec3(4, 0, 28);
}

class Carrier final : public Act {
 public:
  Carrier(WorldLink& link, AgentId first, const std::string& ship_map)
      : Act(link, first) {
    link.Update(
        AddPart{.name = kShip, .map = ship_map, .pose = pose_, .moving = true});
    for (size_t i = 0; i < kCrew; ++i) {
      AddActor(RigidFrame(pose_).ToWorld(PlaceInCrew(i, false)),
               {.radius = City::kAgentRadius,
                .max_speed = 16,
                .max_acceleration = 40});
    }
    TurnRound();
  }

  void Play(double clock) override {
    pose_ = ShipPoseAt(clock);
    link().Update(MovePart{kShip, pose_.position, pose_.rotation});
    if (CountArrived() < kCrew) last_under_way_ = clock;
    if (clock - last_under_way_ >= kPauseSeconds) TurnRound();
  }

  Sight Describe() const override {
    const RigidFrame frame(pose_);
    const auto aboard =
        std::ranges::count_if(actors(), [&](const Actor& actor) {
          return kHangar.Contains(frame.ToLocal(actor.pose.position));
        });
    return {"Ship",
            "Drones fly in by the stern, ride along, and fly out again.",
            absl::StrCat(aboard, " of ", kCrew, " aboard"), pose_.position, 80};
  }

 private:
  void TurnRound() {
    boards_ = !boards_;
    for (size_t i = 0; i < kCrew; ++i) {
      Order(i, MoveTo{PlaceInCrew(i, boards_)}, {}, kShip);
    }
  }

  Pose pose_ = ShipPoseAt(0);
  bool boards_ = false;
  double last_under_way_ = 0;
};

}  // namespace

Level BuildShip() {
  Level ship;
  AddPen(kHangar, 6.5, ship);
  const Hull bow{
      {{-15, -5, -7}, {-15, -5, 7}, {-15, 4, -7}, {-15, 4, 7}, {-27, 2, 0}}};
  ship.solids.push_back(Solid::Create(bow, {}).value());
  return ship;
}

std::unique_ptr<Act> MakeCarrier(WorldLink& link, AgentId first,
                                 const std::string& ship_map) {
  return std::make_unique<Carrier>(link, first, ship_map);
}

}  // namespace airlane
