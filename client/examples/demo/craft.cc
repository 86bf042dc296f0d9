#include "client/examples/demo/craft.h"

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

constexpr double kCraftRadius = 1.5;
constexpr double kCraftSpeed = 26;
constexpr double kAgility = 5;
constexpr double kCraftSkin = 0.01;
constexpr double kGunRange = 80;
constexpr double kBlastRadius = 4;
constexpr int kMostHoles = 64;  // A further one closes the oldest.

}  // namespace

absl::Status Craft::Fly(const Vec3& steering, double seconds) {
  velocity_ +=
      (steering * kCraftSpeed - velocity_) * std::min(1.0, kAgility * seconds);
  const Vec3 next =
      glm::clamp(position_ + velocity_ * seconds, bounds_.lo + kCraftRadius,
                 bounds_.hi - kCraftRadius);
  AIRLANE_ASSIGN_OR_RETURN(const auto sweep,
                           client_.Query(world_, Cast{.from = position_,
                                                      .to = next,
                                                      .radius = kCraftRadius,
                                                      .ignore_bodies = true}));
  if (const std::optional<Hit>& hit = sweep.value.hit) {
    position_ = hit->center + hit->normal * kCraftSkin;
    velocity_ -= hit->normal * std::min(0.0, glm::dot(velocity_, hit->normal));
  } else {
    position_ = next;
  }
  if (const Vec3 level(steering.x, 0, steering.z); glm::length(level) > 0.1) {
    heading_ = glm::normalize(level);
  }
  // A capsule lies along y, so this turns it by a right angle, onto the
  // heading.
  const Rotation lying{.x = heading_.z, .z = -heading_.x, .w = 1};
  link_.Update(
      SetBody{kName, Capsule{1, 2}, {position_, lying}, velocity_, {kTag}});
  return absl::OkStatus();
}

absl::Status Craft::Fire() {
  AIRLANE_ASSIGN_OR_RETURN(
      const auto shot,
      client_.Query(world_, Cast{.from = position_,
                                 .to = position_ + heading_ * kGunRange,
                                 .ignore_bodies = true}));
  if (const std::optional<Hit>& hit = shot.value.hit) {
    link_.Update(AddHole{absl::StrCat("blast-", shots_++ % kMostHoles),
                         Sphere{kBlastRadius},
                         {hit->point}});
  }
  return absl::OkStatus();
}

}  // namespace airlane
