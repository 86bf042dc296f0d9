// The queries that a Surveyor (surveyor.h) answers about the surfaces of a map
// that was baked with walkers. They are plain structs, in world units.
// proto/airlane/v1/surfaces.proto says more about each field.
//
//   auto grips = surveyor.Answer(NearestFootholds{.point = hip, .count = 4});
//   if (grips.ok()) PlaceFeet(grips->footholds);
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/search/path.h"

namespace airlane {

struct Foothold {
  Vec3 point{0};        // On a true shape.
  Vec3 normal{0};       // Towards the free side.
  double distance = 0;  // From the query's point.

  bool operator==(const Foothold&) const = default;
};

// The places nearest to a point where a foot can go. Footholds lie about a
// voxel apart on the level and on obstacles. The first one in the answer is
// then moved as near to the point as those shapes allow.
struct NearestFootholds {
  struct Answer {
    std::vector<Foothold> footholds{};  // The nearest comes first.
    uint32_t measured = 0;              // How many had to be looked at.
  };

  Vec3 point{0};
  uint32_t count = 1;
  std::optional<double> max_distance{};

  // Restricts the answer to floors that are at most this steep, in degrees. If
  // absent, walls and ceilings count too.
  std::optional<double> max_slope{};

  Ignore ignore{};
};

struct Landing {
  Vec3 point{0};  // Where the feet go.
  Vec3 hover{0};  // Where to fly to: straight above, with nothing between.

  bool operator==(const Landing&) const = default;
};

// Places near a point where a walker can stand, and that it can fly to.
struct LandingPlaces {
  struct Answer {
    std::vector<Landing> landings{};  // The nearest comes first.
  };

  Vec3 point{0};
  double max_distance = 0;
  uint32_t count = 1;

  // The least distance between two landings. Absent means the creature's width.
  std::optional<double> spacing{};

  // Where the creature flies from, which must be free. Absent means `point`.
  std::optional<Vec3> from{};

  std::optional<double> radius{};  // The creature's radius in the air.
  WalkerChoice walker{};
  Ignore ignore{};
  Tags forbidden_zones{};
};

// The way from one walker to a field's goal.
struct Bearing {
  PathStatus status = PathStatus::kInvalid;  // As for a path to the goal.

  double distance = 0;  // Along the ground.
  Vec3 next{0};         // The first corner, which it can walk straight to.
  Vec3 direction{0};    // A horizontal unit vector, or zero at the goal.

  bool operator==(const Bearing&) const = default;
};

// Leads many walkers of one kind to one goal, with a single search from the
// goal.
struct DistanceField {
  struct Answer {
    std::vector<Bearing> bearings{};  // One for each position.
  };

  Vec3 goal{0};
  std::vector<Vec3> positions{};
  double snap_distance = kDefaultSnap;
  WalkerChoice walker{};
  Ignore ignore{};
  Tags forbidden_zones{};
};

}  // namespace airlane
