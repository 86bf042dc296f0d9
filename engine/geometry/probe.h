// Exact questions about true shapes. A probe is shown convex pieces, such as
// triangles and boxes, and keeps the one with the lowest score. Whatever holds
// many pieces asks for bounds first, to skip those that cannot win.
//
//   SweepProbe ray(from, to, 0);
//   map.Examine(ray);
//   if (ray.found()) Mark(ray.point());
#pragma once

#include <array>

#include "absl/functional/function_ref.h"
#include "engine/geometry/triangle.h"
#include "engine/geometry/vec.h"

namespace airlane {

class Probe {
 public:
  // Gives a convex piece's closest point. A point inside is its own.
  using Convex = absl::FunctionRef<Vec3(const Vec3&)>;

  virtual ~Probe() = default;

  // Nothing within `box` scores less.
  virtual double Bound(const Aabb& box) const = 0;

  // The same for the octants of `box` that have a bit in `wanted`, numbered as
  // an octree's children. Returns the bits of those that may beat the score.
  using OctantBounds = std::array<double, 8>;
  virtual unsigned BoundOctants(const Aabb& box, unsigned wanted,
                                OctantBounds& bounds) const = 0;

  // Of equal pieces, the first is kept.
  void Try(Convex closest_to, const Aabb& bounds) {
    Evaluate(closest_to, std::max(noise_, NoiseIn(bounds)));
  }
  void TryBox(const Aabb& box);
  void TryTriangle(const Triangle& triangle);
  void TryOutside(const Aabb& box);  // Its sides may be infinitely far.

  double score() const { return score_; }
  bool found() const { return found_; }

  // On the piece that was kept, and the unit direction from there to the probe.
  // That is zero if the probe's centre is in the piece.
  const Vec3& point() const { return point_; }
  const Vec3& normal() const { return normal_; }

 protected:
  Probe(const Vec3& from, const Vec3& to, double score_to_beat);

  void Keep(double score, const Vec3& point, const Vec3& normal);

  // Of the probe's own coordinates.
  double noise() const { return noise_; }

 private:
  // Distances below this are rounding.
  static double NoiseIn(const Aabb& box) {
    return 1e-13 * MaxComponent(glm::max(glm::abs(box.lo), glm::abs(box.hi)));
  }

  virtual void Evaluate(Convex closest_to, double noise) = 0;
  double noise_;
  double score_;
  bool found_ = false;
  Vec3 point_{0};
  Vec3 normal_{0};
};

// Moves a sphere along a segment, or a point if the radius is 0. The score is
// how far it gets before it touches a piece.
class SweepProbe final : public Probe {
 public:
  // What to make of a piece that the sphere touches from the start.
  enum class Overlap { kStops, kMayBeLeft };

  SweepProbe(const Vec3& from, const Vec3& to, double radius,
             Overlap overlap = Overlap::kStops);

  double Bound(const Aabb& box) const override;

  unsigned BoundOctants(const Aabb& box, unsigned wanted,
                        OctantBounds& bounds) const override;

  const Vec3& direction() const { return direction_; }  // Zero if it stays.

  // To the start, from the nearest point of the piece that was kept.
  const Vec3& start_offset() const { return start_offset_; }

 private:
  void Evaluate(Convex closest_to, double noise) override;

  Vec3 from_;
  Vec3 direction_;
  Vec3 inverse_{0};
  double reach_;
  double radius_;
  Overlap overlap_;
  Vec3 start_offset_{0};
};

// The score is a piece's distance from a segment, if that is below `limit`. It
// may be a ten-thousandth too low, but is never too high.
class GapProbe final : public Probe {
 public:
  GapProbe(const Vec3& from, const Vec3& to, double limit)
      : Probe(from, to, limit),
        from_(from),
        to_(to),
        bounds_{glm::min(from, to), glm::max(from, to)} {}

  double Bound(const Aabb& box) const override;

  unsigned BoundOctants(const Aabb& box, unsigned wanted,
                        OctantBounds& bounds) const override;

 private:
  void Evaluate(Convex closest_to, double noise) override;

  // Along each axis, from the segment's bounds.
  Vec3 GapsTo(const Vec3& lo, const Vec3& hi) const {
    return glm::max(glm::max(lo - bounds_.hi, bounds_.lo - hi), 0.0);
  }
  double BoundBeside(const Vec3& center, const Vec3& half) const;

  Vec3 from_;
  Vec3 to_;
  Aabb bounds_;
};

}  // namespace airlane
