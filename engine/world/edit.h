// Changes to a world's obstacles, and what comes of them.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "engine/geometry/solid.h"

namespace airlane {

struct AddObstacle {
  std::string name;
  Shape shape;
  Pose pose;
};

struct MoveObstacle {
  std::string name;
  Vec3 position{0};
  std::optional<Rotation> rotation{};  // Absent keeps the present one.
};

struct RemoveObstacle {
  std::string name;
};

using Edit = std::variant<AddObstacle, MoveObstacle, RemoveObstacle>;

struct EditResult {
  uint64_t revision = 0;      // The first that has the change.
  size_t rebuilt_chunks = 0;  // Summed over the layers.
  std::chrono::nanoseconds rebuild_time{0};
};

}  // namespace airlane
