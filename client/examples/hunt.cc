#include "client/examples/hunt.h"

#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

constexpr int kSmallHunters = 12;
constexpr int kLargeHunters = 5;
constexpr size_t kPickups = 10;
constexpr double kPickupRadius = 1.3;
constexpr double kHighestPickup = 26;  // Below the tops of the walls.
constexpr double kCraftRadius = 1.5;
constexpr double kCraftSpeed = 26;
constexpr double kSightRange = 40;
constexpr double kReach = 3;  // Beyond a hunter's radius.
constexpr double kRestSeconds = 5;

}  // namespace

Hunt::Hunt(Client& client, const std::string& world, const City& city)
    : client_(client),
      world_(world),
      city_(city),
      loop_(client),
      link_(loop_.Join(world)),
      craft_(city.bounds().hi - 8.0) {
  while (pickups_.size() < kPickups) pickups_.push_back(NewPlace());
  for (int i = 0; i < kSmallHunters; ++i) AddHunter(kSmallRadius, 18);
  for (int i = 0; i < kLargeHunters; ++i) AddHunter(kLargeRadius, 15);
}

void Hunt::AddHunter(double radius, double speed) {
  Vec3 start = NewPlace();
  // High enough that even a large hunter has room.
  start.y = city_.bounds().hi.y - 8;
  const AgentId id = hunters_.size();
  link_.AddAgent(id, start,
                 {.radius = radius,
                  .max_speed = speed,
                  .max_acceleration = 45,
                  .body = absl::StrCat("hunter-", id)});
  hunters_.push_back({radius, random_() % kPickups});
}

Vec3 Hunt::NewPlace() { return city_.RandomCrossing(random_, kHighestPickup); }

absl::Status Hunt::Tick(const Vec3& steering, double seconds) {
  clock_ += seconds;
  link_.Poll();
  for (const AgentReport& report : link_.PollAgents()) {
    score_.chasing = 0;
    for (const AgentPose& pose : report.poses) Direct(pose);
  }
  MoveAirships();
  AIRLANE_RETURN_IF_ERROR(MoveCraft(steering, seconds));
  for (size_t i = 0; i < kPickups; ++i) {
    Show(absl::StrCat("pickup-", i), "pickup", kPickupRadius, pickups_[i],
         Vec3(0));
  }
  link_.StepAgents(seconds);
  link_.Flush();
  return absl::OkStatus();
}

// One airship flies along each street that runs along z, above the bridges.
void Hunt::MoveAirships() {
  const Vec3 far = city_.bounds().hi;
  for (int street = 1; street * City::kBlock < far.x; ++street) {
    const double swing = std::sin(clock_ / 9 + 2.4 * street);
    const Vec3 position(street * City::kBlock, 35 + 3 * (street % 3),
                        far.z * (0.5 + 0.4 * swing));
    link_.Update(AddObstacle{.name = absl::StrCat("airship-", street),
                             .shape = Capsule{2.5, 14},
                             .pose = {position, {.x = 1}},
                             .movement_threshold = 1});
  }
}

// Moves the player's craft, which slides along whatever it hits.
absl::Status Hunt::MoveCraft(const Vec3& steering, double seconds) {
  constexpr double kAgility = 5;
  constexpr double kSkin = 0.01;
  craft_velocity_ += (steering * kCraftSpeed - craft_velocity_) *
                     std::min(1.0, kAgility * seconds);
  const Aabb bounds = city_.bounds();
  const Vec3 next =
      glm::clamp(craft_ + craft_velocity_ * seconds, bounds.lo + kCraftRadius,
                 bounds.hi - kCraftRadius);
  AIRLANE_ASSIGN_OR_RETURN(const auto sweep,
                           client_.Query(world_, Cast{.from = craft_,
                                                      .to = next,
                                                      .radius = kCraftRadius,
                                                      .ignore_bodies = true}));
  if (const std::optional<Hit>& hit = sweep.value.hit) {
    craft_ = hit->center + hit->normal * kSkin;
    craft_velocity_ -=
        hit->normal * std::min(0.0, glm::dot(craft_velocity_, hit->normal));
  } else {
    craft_ = next;
  }
  Show("craft", "your-craft", kCraftRadius, craft_, craft_velocity_);
  return absl::OkStatus();
}

void Hunt::Direct(const AgentPose& pose) {
  Hunter& hunter = hunters_[pose.agent];
  const bool is_small = hunter.radius == kSmallRadius;
  Show(absl::StrCat("hunter-", pose.agent),
       is_small ? "small-hunter" : "large-hunter", hunter.radius, pose.position,
       pose.velocity);

  const double reach = hunter.radius + kReach;
  for (Vec3& pickup : pickups_) {
    if (glm::distance(pose.position, pickup) > reach) continue;
    ++(is_small ? score_.small : score_.large);
    pickup = NewPlace();
  }
  const double to_craft = glm::distance(pose.position, craft_);
  if (clock_ >= hunter.rested && to_craft <= reach) {
    ++score_.caught;
    hunter.rested = clock_ + kRestSeconds;
  }
  if (pose.state != AgentState::kMoving && pose.state != AgentState::kWaiting) {
    hunter.pickup = random_() % kPickups;  // It can get no nearer to this one.
  }

  const bool chases = clock_ >= hunter.rested && to_craft <= kSightRange;
  score_.chasing += chases ? 1 : 0;
  const std::string target =
      chases ? "craft" : absl::StrCat("pickup-", hunter.pickup);
  if (std::exchange(hunter.target, target) == target) return;
  // Hunters fly into their prey, and do not dodge it.
  link_.Order(pose.agent, Follow{.body = target},
              {.ignore = {.tags = {"pickup", "your-craft"}}});
}

void Hunt::Show(const std::string& name, const std::string& tag, double radius,
                const Vec3& position, const Vec3& velocity) {
  link_.Update(SetBody{name, Sphere{radius}, {position}, velocity, {tag}});
}

}  // namespace airlane
