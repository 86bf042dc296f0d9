// Sphere casts and distance queries against exact shapes, rather than voxels. A
// probe is given convex pieces, such as triangles and boxes, and keeps the one
// with the lowest score. A container of many pieces calls Bound() first, to
// skip those that cannot beat the best score so far.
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
  // Returns the point of a convex piece that is closest to the given one. A
  // point inside is its own closest point.
  using Convex = absl::FunctionRef<Vec3(const Vec3&)>;

  virtual ~Probe() = default;

  // A lower bound on the score of anything within `box`.
  virtual double Bound(const Aabb& box) const = 0;

  // Computes Bound() for the octants of `box` that have a bit in `wanted`,
  // numbered as an octree's children. Returns the bits of those that may beat
  // the score.
  using OctantBounds = std::array<double, 8>;
  virtual unsigned BoundOctants(const Aabb& box, unsigned wanted,
                                OctantBounds& bounds) const = 0;

  // Scores a piece, and keeps it if it is the best so far. The first wins a
  // tie.
  void Try(Convex closest_to, const Aabb& bounds) {
    Evaluate(closest_to, std::max(noise_, NoiseIn(bounds)));
  }
  void TryBox(const Aabb& box);
  void TryTriangle(const Triangle& triangle);
  // Tries the space outside `box`, whose sides may be infinitely far.
  void TryOutside(const Aabb& box);

  const Vec3& start() const { return start_; }
  double score() const { return score_; }
  bool found() const { return found_; }

  // The closest point on the best piece, and the unit direction from there to
  // the probe. The direction is zero if the probe's centre is inside the piece.
  const Vec3& point() const { return point_; }
  const Vec3& normal() const { return normal_; }

 protected:
  Probe(const Vec3& from, const Vec3& to, double score_to_beat);

  void Keep(double score, const Vec3& point, const Vec3& normal);

  // The rounding error of the probe's own coordinates.
  double noise() const { return noise_; }

 private:
  // Within `box`, distances below the result are rounding error.
  static double NoiseIn(const Aabb& box) {
    return 1e-13 * MaxComponent(glm::max(glm::abs(box.lo), glm::abs(box.hi)));
  }

  virtual void Evaluate(Convex closest_to, double noise) = 0;

  Vec3 start_;
  double noise_;
  double score_;
  bool found_ = false;
  Vec3 point_{0};
  Vec3 normal_{0};
};

// A sphere cast along a segment, or a ray cast if the radius is 0. The score is
// the distance travelled before touching a piece.
class SweepProbe final : public Probe {
 public:
  // Whether a piece that the sphere touches at the start always stops it, or is
  // ignored if the sphere is not moving towards it.
  enum class Overlap { kStops, kMayBeLeft };

  SweepProbe(const Vec3& from, const Vec3& to, double radius,
             Overlap overlap = Overlap::kStops);

  double Bound(const Aabb& box) const override;

  unsigned BoundOctants(const Aabb& box, unsigned wanted,
                        OctantBounds& bounds) const override;

  // A unit vector, or zero if the segment has no length.
  const Vec3& direction() const { return direction_; }

  // The vector to the start from the nearest point of the best piece.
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

// A distance query. The score is a piece's distance from a segment, if that is
// below `limit`. It may be a ten-thousandth too low, but is never too high.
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

  // The distance along each axis from the segment's bounds to a box.
  Vec3 GapsTo(const Vec3& lo, const Vec3& hi) const {
    return glm::max(glm::max(lo - bounds_.hi, bounds_.lo - hi), 0.0);
  }
  double BoundBeside(const Vec3& center, const Vec3& half) const;

  Vec3 from_;
  Vec3 to_;
  Aabb bounds_;
};

}  // namespace airlane
