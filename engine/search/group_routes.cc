#include "engine/search/group_routes.h"

#include <algorithm>

#include "engine/octree/sight.h"

namespace airlane {
namespace {

// How many times the least that it could be a member's path may be.
constexpr double kLongestJoin = 1.15;

}  // namespace

double GroupRoutes::Stretch::ShareNearest(const GridPoint& point) const {
  return std::clamp(
      glm::dot(point - from, to - from) / (length * length + 1e-30), 0.0, 1.0);
}

void GroupRoutes::Add(const Line& line) {
  const size_t first = stretches_.size();
  stretches_.resize(first + line.size() - 1);
  double beyond = 0;
  for (size_t i = line.size() - 1; i-- > 0;) {
    const double length = glm::distance(line[i], line[i + 1]);
    stretches_[first + i] = {line[i], line[i + 1], length, beyond};
    beyond += length;
  }
}

GroupRoutes::Nearest GroupRoutes::NearestTo(const GridPoint& point) const {
  Nearest nearest;
  nearest.fill({kInfinity, 0});
  for (size_t i = 0; i < stretches_.size(); ++i) {
    const Stretch& each = stretches_[i];
    const double squared =
        LengthSquared(each.At(each.ShareNearest(point)) - point);
    if (squared >= nearest.back().first) continue;
    nearest.back() = {squared, i};
    for (size_t k = kTries - 1; k > 0 && nearest[k] < nearest[k - 1]; --k) {
      std::swap(nearest[k], nearest[k - 1]);
    }
  }
  return nearest;
}

void GroupRoutes::Follow(size_t first, Line& line) const {
  for (size_t at = first;; ++at) {
    line.push_back(stretches_[at].to);
    if (stretches_[at].beyond == 0) return;
  }
}

bool GroupRoutes::Join(const Octree& tree, const GridPoint& start,
                       const Target& target, Line& line) const {
  double least = glm::distance(start, target.center) - target.tolerance;
  for (const auto& [squared, index] : NearestTo(start)) {
    if (squared == kInfinity) break;
    const Stretch& near = stretches_[index];
    const double abreast = near.ShareNearest(start);
    const auto left_from = [&](double share) {
      return near.length * (1 - share) + near.beyond;
    };
    // Any shorter way from the start would have served that route too.
    least = std::max(least, left_from(abreast) - std::sqrt(squared));

    for (const double share : {1.0, (1 + abreast) / 2, abreast}) {
      const GridPoint junction = share == 1 ? near.to : near.At(share);
      if (glm::distance(start, junction) + left_from(share) >
              kLongestJoin * least ||
          !InSight(tree, start, junction)) {
        continue;
      }
      line = {start};
      if (share < 1) line.push_back(junction);
      size_t first = index;
      while (share == 1 && stretches_[first].beyond > 0 &&
             stretches_[first + 1].beyond > 0 &&
             InSight(tree, start, stretches_[first + 1].to)) {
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
