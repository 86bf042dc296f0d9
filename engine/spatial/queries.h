// The spatial queries that a Surveyor (surveyor.h) answers. Each is a plain
// struct with its Answer nested in it. Lengths are in world units.
// proto/airlane/v1/spatial.proto says more about each field.
//
//   auto nearest = surveyor.Answer(NearestFree{.point = p, .max_distance = 5});
//   if (nearest.ok() && nearest->point) Spawn(*nearest->point);
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/search/path.h"
#include "engine/spatial/surface_queries.h"

namespace airlane {

// Where a Cast first touches something.
struct Hit {
  enum class Kind : uint8_t { kLevel, kObstacle, kBody };

  double distance = 0;  // From the start.
  Vec3 center{0};       // The sphere's centre at the moment of contact.
  Vec3 point{0};        // The point of contact.
  Vec3 normal{0};       // The surface's normal, on the sphere's side.
  Kind kind = Kind::kLevel;
  std::string name{};  // Of the obstacle or the body.

  bool operator==(const Hit&) const = default;
};

// A ray cast or, with a radius, a sphere cast, against exact geometry. Anything
// that it touches at the start is hit at distance 0. The map's bounds do not
// stop it.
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

// The remaining queries use the baked voxels, as paths do.

// Whether a path could start or end at the point, with no snap.
struct IsFree {
  struct Answer {
    bool free = false;
  };

  Vec3 point{0};
  Access access{};
};

// The nearest point at which a path could start or end.
struct NearestFree {
  struct Answer {
    std::optional<Vec3> point{};
  };

  Vec3 point{0};
  std::optional<double> max_distance{};
  bool same_side = false;  // Never crosses a wall, just as a snap does not.
  Access access{};
};

// Whether a path exists. It needs a whole search only if there is an altitude
// band.
struct CanReach {
  struct Answer {
    // kComplete if a path exists. Otherwise the status that a search would
    // give.
    PathStatus status = PathStatus::kInvalid;

    bool reachable() const { return status == PathStatus::kComplete; }
  };

  Vec3 from{0};
  Vec3 to{0};
  double snap_distance = kDefaultSnap;
  Access access{};
};

// The length and cost of a path, without its points.
struct PathLength {
  struct Answer {
    PathStatus status = PathStatus::kInvalid;
    double length = 0;
    double cost = 0;
    uint32_t goal_index = 0;
  };

  PathRequest request{};
};

// Random free points in the level's play space, uniform by volume. The same
// seed and world give the same points.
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

  // Either or both restrict where the points may be.
  std::optional<Aabb> within{};
  std::optional<Reach> reach{};

  Access access{};

  // Also draws from the inside of rocks, the air outside an indoor level, and
  // the like.
  bool anywhere = false;
};

// The answer to Cover and Vantage. Each point can be reached, and they are at
// least the agent's width apart.
struct Places {
  std::vector<Vec3> points{};       // The nearest by flight is first.
  std::vector<double> distances{};  // The length of the path to each.
};

// Places at which no part of the agent can be seen from any of the threats. The
// level and the obstacles hide it, but bodies do not.
struct Cover {
  struct Answer : Places {};

  Vec3 at{0};  // Where the agent is. It snaps as a path's start does.
  std::vector<Vec3> threats{};
  double distance = 0;  // The longest flight.
  uint32_t count = 1;
  Access access{};

  // Other agents' places, which the answer keeps the agent's width from.
  std::vector<Vec3> taken{};
};

// Places from which the agent's centre sees a target. Bodies do not hide it.
struct Vantage {
  struct Answer : Places {};

  Vec3 at{0};
  Vec3 target{0};

  // The least and the greatest straight distance from the target.
  double min_range = 0;
  double max_range = 0;

  AltitudeBand height{};             // Above the target.
  std::optional<double> distance{};  // The longest flight.
  uint32_t count = 1;
  Access access{};
  std::vector<Vec3> taken{};
};

using SpatialQuery = std::variant<Cast, IsFree, NearestFree, CanReach,
                                  PathLength, RandomPoints, NearestFootholds,
                                  LandingPlaces, DistanceField, Cover, Vantage>;

// The alternatives are in the same order as SpatialQuery's.
using SpatialAnswer =
    std::variant<Cast::Answer, IsFree::Answer, NearestFree::Answer,
                 CanReach::Answer, PathLength::Answer, RandomPoints::Answer,
                 NearestFootholds::Answer, LandingPlaces::Answer,
                 DistanceField::Answer, Cover::Answer, Vantage::Answer>;

}  // namespace airlane
