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
constexpr double kRideSeconds = 4;

Pose ShipPoseAt(double clock) {
  const double angle = clock * kShipSpeed / kOrbitRadius;
  return {
      kOrbitCenter + Vec3(std::sin(angle), 0, std::cos(angle)) * kOrbitRadius,
      {.y = std::cos(angle / 2), .w = -std::sin(angle / 2)}};
}

// The same formation serves in the hangar and at the centre of the orbit.
Vec3 PlaceInCrew(size_t drone) {
  return Vec3(drone / 2, 0, drone % 2) * Vec3(5, 0, 6) - Vec3(10, 0, 3);
}

class Carrier final : public Act {
 public:
  Carrier(WorldLink& link, AgentId first, const std::string& ship_map)
      : Act(link, first) {
    link.Update(
        AddPart{.name = kShip, .map = ship_map, .pose = pose_, .moving = true});
    for (size_t i = 0; i < kCrew; ++i) {
      AddActor(kOrbitCenter + PlaceInCrew(i), {.radius = City::kAgentRadius,
                                               .max_speed = 16,
                                               .max_acceleration = 40});
    }
    TurnRound();
  }

  void Play(double clock) override {
    pose_ = ShipPoseAt(clock);
    link().Update(MovePart{kShip, pose_.position, pose_.rotation});
    if (CountArrived() < kCrew) last_under_way_ = clock;
    if (clock - last_under_way_ >= (boards_ ? kRideSeconds : 1)) TurnRound();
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
      if (boards_) {
        Order(i, MoveTo{PlaceInCrew(i)}, {}, kShip);
      } else {
        Order(i, MoveTo{kOrbitCenter + PlaceInCrew(i)});
      }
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
