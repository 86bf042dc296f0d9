#include "engine/search/recent_segments.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace airlane {
namespace {

// A distance gives up these bits to its place in the ring, so that ranking
// takes no branch.
constexpr int kPlaceBits = 0xff;
static_assert(RecentSegments::kKept <= kPlaceBits + 1);

}  // namespace

Lanes RecentSegments::Four::SquaredDistanceTo(const glm::vec3& point) const {
  const Lanes x = point.x - from[0];
  const Lanes y = point.y - from[1];
  const Lanes z = point.z - from[2];
  const Lanes ahead = x * along[0] + y * along[1] + z * along[2];
  const Lanes share = Min(Max(ahead * per_length_squared, Splat(0)), Splat(1));
  const auto squared = [](Lanes a) { return a * a; };
  return squared(x - share * along[0]) + squared(y - share * along[1]) +
         squared(z - share * along[2]);
}

void RecentSegments::Add(const GridPoint& from, const GridPoint& to) {
  if (count_ == 0) origin_ = to;
  const size_t place = count_++ % kKept;
  Four& four = ring_[place / kLanes];
  const size_t lane = place % kLanes;
  const glm::vec3 near(from - origin_);
  const glm::vec3 along(to - from);
  for (size_t axis = 0; axis < 3; ++axis) {
    four.from[axis][lane] = near[static_cast<int>(axis)];
    four.along[axis][lane] = along[static_cast<int>(axis)];
  }
  four.per_length_squared[lane] = 1 / (glm::dot(along, along) + 1e-12F);
}

RecentSegments::Numbers RecentSegments::NearestTo(
    const GridPoint& point) const {
  const Lanes none = Splat(std::numeric_limits<float>::infinity());
  const size_t kept = std::min<size_t>(count_, kKept);
  const glm::vec3 near(point - origin_);
  Lanes first = none;  // Each lane keeps its best two.
  Lanes second = none;
  IntLanes places{0, 1, 2, 3};
  for (size_t i = 0; i * kLanes < kept; ++i, places += int{kLanes}) {
    // The 1 keeps a key from being subnormal, which a processor may flush.
    const auto bits =
        std::bit_cast<IntLanes>(ring_[i].SquaredDistanceTo(near) + 1);
    const auto keys = std::bit_cast<Lanes>((bits & ~kPlaceBits) | places);
    second = Min(second, Max(first, keys));
    first = Min(first, keys);
  }

  Numbers numbers;
  while (numbers.size() < std::min(kNearest, kept)) {
    const Lanes least = LeastInEveryLane(first);
    const uint32_t place = std::bit_cast<uint32_t>(least[0]) & kPlaceBits;
    const uint32_t newest = count_ - 1;
    numbers.push_back(newest - (newest - place) % uint32_t{kKept});
    const IntLanes taken = first == least;
    first = taken ? second : first;
    second = taken ? none : second;
  }
  return numbers;
}

}  // namespace airlane
