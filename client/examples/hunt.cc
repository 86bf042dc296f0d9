#include "client/examples/hunt.h"

#include <cmath>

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
  // Snap the start and the goal: an airship may drift onto either, and a street
  // crossing may be too tight for the hunter.
  const PathRequest pattern{.radius = radius,
                            .snap_distance = 12,
                            .goal_tolerance = radius + kReach / 2,
                            .margin = 0.5};
  Vec3 start = NewPlace();
  // High enough that even a large hunter has room.
  start.y = city_.bounds().hi.y - 8;
  hunters_.push_back(
      {radius, start, Chaser(pattern),
       PathFollower::Create({.max_speed = speed, .max_acceleration = 45})
           .value(),
       random_() % kPickups});
}

Vec3 Hunt::NewPlace() { return city_.RandomCrossing(random_, kHighestPickup); }

absl::Status Hunt::Tick(const Vec3& steering, double seconds) {
  clock_ += seconds;
  TakeAnswers();
  MoveAirships();
  AIRLANE_RETURN_IF_ERROR(MoveCraft(steering, seconds));
  score_.chasing = 0;
  for (AgentId id = 0; id < hunters_.size(); ++id) MoveHunter(id, seconds);
  for (size_t i = 0; i < kPickups; ++i) {
    Show(absl::StrCat("pickup-", i), "pickup", kPickupRadius, pickups_[i],
         Vec3(0));
  }
  link_.Flush();
  return absl::OkStatus();
}

void Hunt::TakeAnswers() {
  for (const GameEvent& event : link_.Poll()) {
    const auto* answer = std::get_if<PathAnswer>(&event);
    if (answer == nullptr ||
        (answer->path.ok() &&
         answer->path->status == PathStatus::kSuperseded)) {
      continue;
    }
    hunters_[answer->agent.value_or(0)].follower.Follow(
        answer->path.value_or(Path()));
  }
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

void Hunt::MoveHunter(AgentId id, double seconds) {
  Hunter& hunter = hunters_[id];
  const Steering steering =
      hunter.follower.Steer(hunter.position, hunter.velocity, seconds);
  hunter.velocity = steering.velocity;
  hunter.position += steering.velocity * seconds;
  hunter.rest -= seconds;
  if (steering.state != FollowState::kFollowing) hunter.chaser.AskAgain();
  if (steering.state == FollowState::kArrived ||
      steering.state == FollowState::kStuck) {
    // It cannot get nearer to this pickup, so choose another.
    hunter.pickup = random_() % kPickups;
  }
  if (const auto request = hunter.chaser.Update(
          hunter.position, hunter.velocity, Pursue(hunter), seconds)) {
    link_.Ask(
        {.request = *request, .agent = id, .tracking = Tracking::kRepath});
  }
  link_.Report(id, hunter.position, hunter.velocity);
  Show(absl::StrCat("hunter-", id),
       hunter.radius == kSmallRadius ? "small-hunter" : "large-hunter",
       hunter.radius, hunter.position, hunter.velocity);
}

Vec3 Hunt::Pursue(Hunter& hunter) {
  const double reach = hunter.radius + kReach;
  for (Vec3& pickup : pickups_) {
    if (glm::distance(hunter.position, pickup) > reach) continue;
    ++(hunter.radius == kSmallRadius ? score_.small : score_.large);
    pickup = NewPlace();
  }
  const double to_craft = glm::distance(hunter.position, craft_);
  if (hunter.rest <= 0 && to_craft <= reach) {
    ++score_.caught;
    hunter.rest = kRestSeconds;
  }
  if (hunter.rest > 0 || to_craft > kSightRange) return pickups_[hunter.pickup];
  ++score_.chasing;
  return craft_;
}

void Hunt::Show(const std::string& name, const std::string& tag, double radius,
                const Vec3& position, const Vec3& velocity) {
  link_.Update(SetBody{name, Sphere{radius}, {position}, velocity, {tag}});
}

}  // namespace airlane
