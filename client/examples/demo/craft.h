// The player's craft. The game moves it itself, with casts, and Airlane knows
// it as a body.
#pragma once

#include <string>

#include "client/sdk/game_loop.h"

namespace airlane {

class Craft {
 public:
  static constexpr const char* kName = "craft";
  static constexpr const char* kTag = "your-craft";

  // It starts facing -z.
  Craft(Client& client, std::string world, WorldLink& link, const Aabb& bounds,
        const Vec3& position)
      : client_(client),
        world_(std::move(world)),
        link_(link),
        bounds_(bounds),
        position_(position) {}

  // It slides along whatever it hits. `steering` has a length of at most 1.
  absl::Status Fly(const Vec3& steering, double seconds);

  // Blows a hole in the first wall ahead, if there is one in range.
  absl::Status Fire();

  const Vec3& position() const { return position_; }

 private:
  Client& client_;
  const std::string world_;
  WorldLink& link_;
  const Aabb bounds_;
  Vec3 position_;
  Vec3 velocity_{0};
  Vec3 heading_{0, 0, -1};  // Level.
  int shots_ = 0;
};

}  // namespace airlane
