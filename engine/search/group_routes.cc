#include "engine/search/group_routes.h"

#include <algorithm>
#include <utility>

#include "engine/octree/sight.h"

namespace airlane {
namespace {

// How many times the least that it could be a member's path may be.
constexpr double kLongestJoin = 1.15;

}  // namespace

GridPoint GroupRoutes::Stretch::At(double share) const {
  return share == 1 ? to : from + (to - from) * share;
}

double GroupRoutes::Stretch::ShareNearest(const GridPoint& point) const {
  return std::clamp(
      glm::dot(point - from, to - from) / (length * length + 1e-30), 0.0, 1.0);
}

Lanes GroupRoutes::Sketches::SquaredDistanceTo(const glm::vec3& point) const {
  const Lanes x = point.x - from[0];
  const Lanes y = point.y - from[1];
  const Lanes z = point.z - from[2];
  const Lanes ahead = x * along[0] + y * along[1] + z * along[2];
  const Lanes share = Min(Max(ahead * per_length_squared, Splat(0)), Splat(1));
  const auto squared = [](Lanes a) { return a * a; };
  return squared(x - share * along[0]) + squared(y - share * along[1]) +
         squared(z - share * along[2]) + handicap;
}

void GroupRoutes::Add(const Line& line) {
  if (stretches_.empty()) origin_ = line.back();
  const size_t first = stretches_.size();
  stretches_.resize(first + line.size() - 1);
  sketches_.resize((stretches_.size() + kLanes - 1) / kLanes);
  double beyond = 0;
  for (size_t i = line.size() - 1; i-- > 0;) {
    const double length = glm::distance(line[i], line[i + 1]);
    stretches_[first + i] = {line[i], line[i + 1], length, beyond};
    beyond += length;

    Sketches& sketches = sketches_[(first + i) / kLanes];
    const size_t lane = (first + i) % kLanes;
    const glm::vec3 from(line[i] - origin_);
    const glm::vec3 along(line[i + 1] - line[i]);
    for (size_t axis = 0; axis < 3; ++axis) {
      sketches.from[axis][lane] = from[static_cast<int>(axis)];
      sketches.along[axis][lane] = along[static_cast<int>(axis)];
    }
    sketches.per_length_squared[lane] = 1 / (glm::dot(along, along) + 1e-12F);
    sketches.handicap[lane] = 0;
  }
}

absl::InlinedVector<size_t, GroupRoutes::kTries> GroupRoutes::NearestTo(
    const GridPoint& point) const {
  std::array<std::pair<float, size_t>, kTries> nearest;
  nearest.fill({kNoStretch, 0});
  const glm::vec3 near(point - origin_);
  for (size_t i = sketches_.size(); i-- > 0;) {
    const Lanes squared = sketches_[i].SquaredDistanceTo(near);
    const float least =
        std::min({squared[0], squared[1], squared[2], squared[3]});
    if (least >= nearest.back().first) continue;
    for (size_t lane = 0; lane < kLanes; ++lane) {
      if (squared[lane] >= nearest.back().first) continue;
      nearest.back() = {squared[lane], i * kLanes + lane};
      for (size_t k = kTries - 1; k > 0 && nearest[k] < nearest[k - 1]; --k) {
        std::swap(nearest[k], nearest[k - 1]);
      }
    }
  }
  absl::InlinedVector<size_t, kTries> indices;
  for (const auto& [squared, index] : nearest) {
    if (squared < kNoStretch) indices.push_back(index);
  }
  return indices;
}

void GroupRoutes::Follow(size_t first, Line& line) const {
  for (size_t at = first;; ++at) {
    line.push_back(stretches_[at].to);
    if (stretches_[at].beyond == 0) return;
  }
}

bool GroupRoutes::Join(const Octree& tree, const GridPoint& start,
                       const Target& target, Line& line) const {
  RecentBlockers blockers(start);
  const auto sees = [&](const GridPoint& point) {
    return InSight(tree, start, point, kClearance, blockers);
  };
  double least = glm::distance(start, target.center) - target.tolerance;
  for (const size_t index : NearestTo(start)) {
    const Stretch& near = stretches_[index];
    const double abreast = near.ShareNearest(start);
    // Any shorter way from the start would have served that route too.
    least = std::max(
        least, near.LeftFrom(abreast) - glm::distance(start, near.At(abreast)));

    for (const double share : {1.0, (1 + abreast) / 2, abreast}) {
      const GridPoint junction = near.At(share);
      if (glm::distance(start, junction) + near.LeftFrom(share) >
              kLongestJoin * least ||
          !sees(junction)) {
        continue;
      }
      line = {start};
      if (share < 1) line.push_back(junction);
      size_t first = index;
      while (share == 1 && stretches_[first].beyond > 0 &&
             stretches_[first + 1].beyond > 0 &&
             sees(stretches_[first + 1].to)) {
        ++first;
      }
      Follow(first, line);
      target.Trim(line);
      return true;
    }
  }
  return false;
}

}  // namespace airlane
