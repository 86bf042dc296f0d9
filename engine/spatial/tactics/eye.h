// What can be seen from one point, by the exact shapes of the level and of the
// obstacles.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/world/snapshot.h"

namespace airlane {

// An eye that is on a floor, or barely under it, looks from just above that
// floor. It sees out of any obstacle that it is inside, such as its own turret.
// World units. Its arguments must outlive it.
class Eye {
 public:
  Eye(const Snapshot& snapshot, const Ignore& ignore, const Vec3& point);

  bool Sees(const Vec3& point) const;

  // True proves that no point of the sphere can be seen, even through a chink.
  // The sphere must touch nothing.
  bool IsBlindTo(const Vec3& center, double radius) const;

 private:
  using Polygon = std::span<const Vec3>;  // Flat and convex.

  bool IsOpaque(const Obstacle& obstacle) const;

  // Where the line of sight to the point is cut, if it is.
  std::optional<Vec3> Cast(const Vec3& point) const;

  // Visits polygons that lie within whatever a cast has hit at `hit`. `view`
  // must hold every line of sight that matters.
  void ForEachFaceAt(const Vec3& hit, const Aabb& view,
                     absl::FunctionRef<void(Polygon)> visit) const;

  const Snapshot& snapshot_;
  const Ignore& ignore_;
  Vec3 point_;
  bool is_in_open_ = false;  // It is in a free voxel of the smallest layer.
  double weld_;              // Cracks narrower than this are closed.
};

}  // namespace airlane
