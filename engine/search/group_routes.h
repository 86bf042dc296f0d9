#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "engine/search/place.h"
#include "engine/search/recent_segments.h"

namespace airlane {

// The routes of a group's members so far: a tree that grows outward from their
// goal. They must all be clear in one view. One thread at a time.
class GroupRoutes {
 public:
  // A point of a route.
  struct Junction {
    static constexpr uint32_t kEnd = std::numeric_limits<uint32_t>::max();

    bool is_end() const { return stretch == kEnd; }
    double LengthFrom(const GridPoint& from) const {
      return glm::distance(from, point) + left;
    }

    GridPoint point{0};
    double left = 0;          // From there to the route's end.
    double doubt = 0;         // How much of that may be needless.
    uint32_t stretch = kEnd;  // The one that leads on from there.
  };

  // A straight part of a route.
  struct Stretch {
    // That share of the way back from `to`.
    Junction Back(double share) const;

    Junction from;
    Junction to;
  };

  bool empty() const { return stretches_.empty(); }

  // Adds a line that ends at `onto`. Slack would grow from member to member, if
  // the `doubt` of the whole way were not handed on.
  void Add(const Line& line, Junction onto, double doubt);

  // They come from the latest routes alone. Members go in order of distance
  // from the goal, so those reach farthest. There must be a route.
  std::array<const Stretch*, kLanes> NearestTo(const GridPoint& point) const;

  // The next corner of a route that goes on, or its end.
  const Junction& After(const Junction& junction) const {
    return stretches_[junction.stretch].to;
  }

 private:
  std::vector<Stretch> stretches_;
  RecentSegments recent_;  // Numbered as stretches_ is.
};

}  // namespace airlane
