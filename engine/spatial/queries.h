// Questions about a world's space, and their answers. World units.
// proto/airlane/v1/spatial.proto says more about each field.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/search/path.h"
#include "engine/spatial/surface_queries.h"

namespace airlane {

struct Hit {
  enum class Kind : uint8_t { kLevel, kObstacle, kBody };

  double distance = 0;  // From the start.
  Vec3 center{0};       // Of the sphere, as it touches.
  Vec3 point{0};        // On what it touches.
  Vec3 normal{0};       // Of that surface, on the side of the sphere.
  Kind kind = Kind::kLevel;
  std::string name{};  // Of the obstacle or the body.

  bool operator==(const Hit&) const = default;
};

// Moves a point, or a sphere of any radius, until it touches a true shape. What
// it touches at the start is hit at distance 0. The bounds stop nothing.
struct Cast {
  struct Answer {
    std::optional<Hit> hit{};
  };

  Vec3 from{0};
  Vec3 to{0};
  double radius = 0;
  Ignore ignore{};
  bool ignore_bodies = false;
};

// The rest go by the baked space, as paths do.

// Whether a path could start or end at the point, with no snap.
struct IsFree {
  struct Answer {
    bool free = false;
  };

  Vec3 point{0};
  Access access{};
};

struct NearestFree {
  struct Answer {
    std::optional<Vec3> point{};
  };

  Vec3 point{0};
  std::optional<double> max_distance{};
  bool same_side =
      false;  // Keeps to the point's side of walls, as a snap does.
  Access access{};
};

// Whether a path exists. It needs a whole search only if there is an altitude
// band.
struct CanReach {
  struct Answer {
    // kComplete if one does. Otherwise what a path would say.
    PathStatus status = PathStatus::kInvalid;

    bool reachable() const { return status == PathStatus::kComplete; }
  };

  Vec3 from{0};
  Vec3 to{0};
  double snap_distance = kDefaultSnap;
  Access access{};
};

// A path, without its points.
struct PathLength {
  struct Answer {
    PathStatus status = PathStatus::kInvalid;
    double length = 0;
    double cost = 0;
    uint32_t goal_index = 0;
  };

  PathRequest request{};
};

// Free points where the game is, uniform by volume. The same seed and world
// give the same ones.
struct RandomPoints {
  struct Answer {
    // Fewer than were asked for if they are too hard to find.
    std::vector<Vec3> points{};
  };

  // The points to which the path from `center` is at most `distance` long.
  struct Reach {
    Vec3 center{0};
    double distance = 0;
  };

  uint64_t seed = 0;
  uint32_t count = 1;

  // Either or both narrow the whole map down.
  std::optional<Aabb> within{};
  std::optional<Reach> reach{};

  Access access{};

  // Also draws from the inside of rocks, the air outside an indoor level, and
  // the like.
  bool anywhere = false;
};

using SpatialQuery =
    std::variant<Cast, IsFree, NearestFree, CanReach, PathLength, RandomPoints,
                 NearestFootholds, LandingPlaces, DistanceField>;

// In the same order.
using SpatialAnswer =
    std::variant<Cast::Answer, IsFree::Answer, NearestFree::Answer,
                 CanReach::Answer, PathLength::Answer, RandomPoints::Answer,
                 NearestFootholds::Answer, LandingPlaces::Answer,
                 DistanceField::Answer>;

}  // namespace airlane
