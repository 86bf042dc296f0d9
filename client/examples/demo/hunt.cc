#include "client/examples/demo/hunt.h"

#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"

namespace airlane {
namespace {

constexpr int kSmallHunters = 12;
constexpr int kLargeHunters = 4;
constexpr size_t kPickups = 10;
constexpr double kPickupRadius = 1.3;
constexpr double kHighestPickup = 26;  // Below the tops of the walls.
constexpr double kSightRange = 40;
constexpr double kReach = 3;  // Beyond a hunter's radius.
constexpr double kRestSeconds = 5;

}  // namespace

Hunt::Hunt(WorldLink& link, AgentId first, const City& city, const Craft& craft)
    : Act(link, first), city_(city), craft_(craft) {
  while (pickups_.size() < kPickups) pickups_.push_back(NewPlace());
  for (int i = 0; i < kSmallHunters; ++i) AddHunter(kSmallRadius, 18);
  for (int i = 0; i < kLargeHunters; ++i) AddHunter(kLargeRadius, 15);

  // The hunters know the tram's schedule, and time their crossings to it.
  const Pose near{{3 * City::kBlock, 3, 15}};
  const Pose far{{3 * City::kBlock, 3, city.bounds().hi.z - 15}};
  link.Update(SetBody{
      .name = "tram",
      .shape = Cuboid{{4, 5, 24}},
      .pose = near,
      .tags = {"tram"},
      .schedule = {.keys = {{0, near}, {10, far}, {20, near}}, .loop = true}});
}

void Hunt::AddHunter(double radius, double speed) {
  Vec3 start = NewPlace();
  // High enough that even a large hunter has room.
  start.y = city_.bounds().hi.y - 6;
  AddActor(start,
           {.radius = radius, .max_speed = speed, .max_acceleration = 45});
  hunters_.push_back({radius, random_() % kPickups});
}

Vec3 Hunt::NewPlace() { return city_.RandomCrossing(random_, kHighestPickup); }

void Hunt::Play(double clock) {
  for (size_t i = 0; i < hunters_.size(); ++i) Direct(i, clock);
  MoveAirships(clock);
  for (size_t i = 0; i < kPickups; ++i) {
    link().Update(SetBody{absl::StrCat("pickup-", i),
                          Sphere{kPickupRadius},
                          {pickups_[i]},
                          Vec3(0),
                          {"pickup"}});
  }
}

Sight Hunt::Describe() const {
  return {"Hunt",
          "Hunters chase your craft in the city. Only small ones fit through "
          "the walls.",
          absl::StrCat(taken_, " pickups, ", caught_, " catches"),
          craft_.position(), 70};
}

// One airship flies along each street that runs along z, above the jet.
void Hunt::MoveAirships(double clock) {
  const Vec3 far = city_.bounds().hi;
  for (int street = 1; street * City::kBlock < far.x; ++street) {
    const double swing = std::sin(clock / 9 + 2.4 * street);
    const Vec3 position(street * City::kBlock, 48 + 2 * (street % 3),
                        far.z * (0.5 + 0.4 * swing));
    link().Update(AddObstacle{.name = absl::StrCat("airship-", street),
                              .shape = Capsule{2.5, 14},
                              .pose = {position, {.x = 1}},
                              .movement_threshold = 1});
  }
}

void Hunt::Direct(size_t index, double clock) {
  Hunter& hunter = hunters_[index];
  const AgentPose& pose = actors()[index].pose;
  const double reach = hunter.radius + kReach;
  for (Vec3& pickup : pickups_) {
    if (glm::distance(pose.position, pickup) > reach) continue;
    ++taken_;
    pickup = NewPlace();
  }
  const double to_craft = glm::distance(pose.position, craft_.position());
  if (clock >= hunter.rested && to_craft <= reach) {
    ++caught_;
    hunter.rested = clock + kRestSeconds;
  }
  if (pose.state != AgentState::kMoving && pose.state != AgentState::kWaiting) {
    hunter.pickup = random_() % kPickups;  // It can get no nearer to this one.
  }

  const bool chases = clock >= hunter.rested && to_craft <= kSightRange;
  const std::string target =
      chases ? Craft::kName : absl::StrCat("pickup-", hunter.pickup);
  if (std::exchange(hunter.target, target) == target) return;
  // Hunters fly into their prey, and do not dodge it.
  Order(index, Follow{.body = target},
        {.ignore = {.tags = {"pickup", Craft::kTag}}});
}

}  // namespace airlane
