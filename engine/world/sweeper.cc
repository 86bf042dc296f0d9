#include "engine/world/sweeper.h"

#include <span>

#include "engine/world/altitude.h"

namespace airlane {
namespace {

// Clearance beyond the radius, in voxels. A slide stops farther from a surface
// than CanFly() requires, so that a flight can continue along that surface.
constexpr double kFlightRoom = 1.5 * kInset;
constexpr double kRestRoom = 2 * kInset;

constexpr size_t kMostSlides = 6;

// The part of the movement `wish` that leads into none of the surfaces with
// these normals. The last normal is that of the surface just hit.
Vec3 AlongSurfaces(const Vec3& wish, std::span<const Vec3> normals) {
  // Tilts the result outward, so that rounding cannot point it into a surface.
  constexpr double kLift = 1e-6;
  const auto is_allowed = [&](const Vec3& way) {
    return std::ranges::all_of(normals, [&](const Vec3& normal) {
      return glm::dot(way, normal) >= 0;
    });
  };
  const double lift = kLift * glm::length(wish);
  const Vec3& last = normals.back();
  const Vec3 along = wish + last * (lift - glm::dot(wish, last));
  if (is_allowed(along)) return along;
  for (const Vec3& other : normals.first(normals.size() - 1)) {
    const Vec3 crease = UnitOrZero(glm::cross(last, other));
    const Vec3 way = crease * glm::dot(wish, crease) + (last + other) * lift;
    if (is_allowed(way)) return way;
  }
  return Vec3(0);
}

}  // namespace

Sweeper::Sweeper(const Barriers& barriers, const AltitudeBand& altitude,
                 double radius)
    : barriers_(barriers),
      band_(InWorld(barriers.snapshot.map(), altitude)),
      voxel_(barriers.snapshot.map().grid().voxel_size()),
      radius_(radius + barriers.snapshot.map().level().triangle_error) {}

bool Sweeper::Fits(const Vec3& point) const {
  SweepProbe probe(point, point, radius_ + 2 * kRounding * voxel_);
  barriers_.Examine(probe);
  return !probe.found() && band_.Contains(point);
}

bool Sweeper::CanFly(const Vec3& from, const Vec3& to, double spare) const {
  SweepProbe probe(from, to, radius_ + spare + kFlightRoom * voxel_,
                   SweepProbe::Overlap::kMayBeLeft);
  barriers_.Examine(probe);
  return !probe.found();
}

std::vector<Vec3> Sweeper::Slide(const Vec3& from, const Vec3& aim) const {
  const double radius = radius_ + kRestRoom * voxel_;
  std::vector<Vec3> corners = {from};
  std::vector<Vec3> normals;
  for (Vec3 to = aim; normals.size() < kMostSlides;) {
    const Vec3 at = corners.back();
    SweepProbe probe(at, to, radius, SweepProbe::Overlap::kMayBeLeft);
    barriers_.Examine(probe);
    probe.TryOutside(band_.Grown(radius));
    const Vec3 reached =
        glm::clamp(probe.found() ? at + probe.direction() * probe.score() : to,
                   band_.lo, band_.hi);
    if (reached != at) corners.push_back(reached);
    if (!probe.found()) break;
    normals.push_back(probe.normal());
    const Vec3 onward = AlongSurfaces(aim - reached, normals);
    if (glm::length(onward) < kClearance * voxel_) break;
    to = reached + onward;
  }
  return corners;
}

}  // namespace airlane
