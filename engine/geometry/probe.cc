#include "engine/geometry/probe.h"

#include <bit>
#include <cmath>

namespace airlane {
namespace {

// The iteration limit of both probes, which at least halve their error with
// each step.
constexpr int kMostSteps = 64;

constexpr double kGapPrecision = 1e-4;

}  // namespace

Probe::Probe(const Vec3& from, const Vec3& to, double score_to_beat)
    : start_(from), noise_(NoiseIn({from, to})), score_(score_to_beat) {}

void Probe::Keep(double score, const Vec3& point, const Vec3& normal) {
  if (score >= score_) return;
  score_ = score;
  found_ = true;
  point_ = point;
  normal_ = normal;
}

void Probe::TryBox(const Aabb& box) {
  Evaluate([&](const Vec3& point) { return glm::clamp(point, box.lo, box.hi); },
           noise_);
}

void Probe::TryTriangle(const Triangle& triangle) {
  if (Bound(triangle.bounds()) >= score_) return;
  const Facet facet(triangle);
  Try([&](const Vec3& point) { return facet.ClosestPoint(point); },
      triangle.bounds());
}

void Probe::TryOutside(const Aabb& box) {
  for (int axis = 0; axis < 3; ++axis) {
    Aabb below{Vec3(-kInfinity), Vec3(kInfinity)};
    Aabb above = below;
    below.hi[axis] = box.lo[axis];
    above.lo[axis] = box.hi[axis];
    if (std::isfinite(box.lo[axis])) TryBox(below);
    if (std::isfinite(box.hi[axis])) TryBox(above);
  }
}

SweepProbe::SweepProbe(const Vec3& from, const Vec3& to, double radius,
                       Overlap overlap)
    : Probe(from, to, std::nextafter(glm::distance(from, to), kInfinity)),
      from_(from),
      direction_(UnitOrZero(to - from)),
      reach_(radius + noise()),
      radius_(radius),
      overlap_(overlap) {
  for (int axis = 0; axis < 3; ++axis) {
    // For a direction of almost zero, a huge inverse stands in for infinity. It
    // puts each plane on that axis beyond either end of the segment.
    inverse_[axis] =
        std::abs(direction_[axis]) < 1e-100 ? 1e100 : 1 / direction_[axis];
  }
}

double SweepProbe::Bound(const Aabb& box) const {
  const Vec3 a = (box.lo - reach_ - from_) * inverse_;
  const Vec3 b = (box.hi + reach_ - from_) * inverse_;
  const double enter = std::max(0.0, MaxComponent(glm::min(a, b)));
  return enter <= MinComponent(glm::max(a, b)) ? enter : kInfinity;
}

// The octants share their planes, so all eight are tested without branching.
unsigned SweepProbe::BoundOctants(const Aabb& box, unsigned wanted,
                                  OctantBounds& bounds) const {
  const Vec3 middle = box.center();
  const auto span = [&](const Vec3& lo, const Vec3& hi) {
    const Vec3 a = (lo - reach_ - from_) * inverse_;
    const Vec3 b = (hi + reach_ - from_) * inverse_;
    return Aabb{glm::max(glm::min(a, b), 0.0),
                glm::min(glm::max(a, b), score())};
  };
  const std::array halves = {span(box.lo, middle), span(middle, box.hi)};
  unsigned promising = 0;
#pragma GCC unroll 8
  for (unsigned i = 0; i < 8; ++i) {
    const Aabb& x = halves[i & 1];
    const Aabb& y = halves[i >> 1 & 1];
    const Aabb& z = halves[i >> 2];
    bounds[i] = MaxComponent(Vec3(x.lo.x, y.lo.y, z.lo.z));
    promising |=
        (bounds[i] <= MinComponent(Vec3(x.hi.x, y.hi.y, z.hi.z)) ? 1U : 0U)
        << i;
  }
  return promising & wanted;
}

// Conservative advancement. The piece lies behind the plane through its closest
// point, so the sphere can always advance as far as that plane.
void SweepProbe::Evaluate(Convex closest_to, double noise) {
  Vec3 normal(0);
  Vec3 start_offset(0);
  double travelled = 0;
  for (int step = 0; travelled < score(); ++step) {
    const Vec3 center = from_ + direction_ * travelled;
    const Vec3 closest = closest_to(center);
    const double gap = glm::length(center - closest);
    if (gap > noise) normal = (center - closest) / gap;
    const double closing = -glm::dot(direction_, normal);
    if (step == 0) {
      start_offset = center - closest;
      if (overlap_ == Overlap::kMayBeLeft && closing <= 0) return;
    }
    if (gap <= radius_ + noise || step == kMostSteps) {
      Keep(travelled, closest, normal);
      start_offset_ = start_offset;
      return;
    }
    if (closing <= 0) return;
    travelled += (gap - radius_) / closing;
  }
}

double GapProbe::Bound(const Aabb& box) const {
  const double apart = glm::length(GapsTo(box.lo, box.hi));
  if (apart >= score() || from_ == to_) return apart;
  return std::max(apart, BoundBeside(box.center(), box.size() * 0.5));
}

// The octants share their distances along each axis, and those alone rule out
// most of them.
unsigned GapProbe::BoundOctants(const Aabb& box, unsigned wanted,
                                OctantBounds& bounds) const {
  const Vec3 middle = box.center();
  const std::array gaps = {GapsTo(box.lo, middle), GapsTo(middle, box.hi)};
  unsigned promising = 0;
#pragma GCC unroll 8
  for (unsigned i = 0; i < 8; ++i) {
    bounds[i] =
        glm::length(Vec3(gaps[i & 1].x, gaps[i >> 1 & 1].y, gaps[i >> 2].z));
    promising |= (bounds[i] < score() ? 1U : 0U) << i;
  }
  promising &= wanted;
  if (from_ == to_) return promising;

  const Vec3 quarter = box.size() * 0.25;
  for (unsigned left = promising; left != 0; left &= left - 1) {
    const auto i = static_cast<unsigned>(std::countr_zero(left));
    const Vec3 center =
        box.lo + quarter * (2.0 * Vec3(i & 1, i >> 1 & 1, i >> 2) + 1.0);
    bounds[i] = std::max(bounds[i], BoundBeside(center, quarter));
    promising ^= (bounds[i] < score() ? 0U : 1U) << i;
  }
  return promising;
}

// A lower bound on the distance to a box with these half sides. The segment
// lies behind the plane through its closest point to the box's centre.
double GapProbe::BoundBeside(const Vec3& center, const Vec3& half) const {
  const Vec3 offset = glm::abs(center - ClosestOnSegment(from_, to_, center));
  const double beyond = glm::dot(offset - half, offset);
  return beyond <= 0 ? 0 : beyond / glm::length(offset);
}

// Bisection. The distance is a convex function along the segment, so its slope
// in the middle tells which half to keep, and how low it can get there.
void GapProbe::Evaluate(Convex closest_to, double noise) {
  Vec3 from = from_;
  Vec3 to = to_;
  for (int step = 0;; ++step) {
    const Vec3 middle = (from + to) * 0.5;
    const Vec3 closest = closest_to(middle);
    const double gap = glm::length(middle - closest);
    if (gap <= noise) {
      Keep(0, closest, Vec3(0));
      return;
    }
    const Vec3 normal = (middle - closest) / gap;
    const double rise = glm::dot(to - middle, normal);
    const double least = gap - std::abs(rise);
    if (least >= score()) return;
    if (std::abs(rise) <= gap * kGapPrecision || step == kMostSteps) {
      Keep(std::max(0.0, least), closest, normal);
      return;
    }
    (rise > 0 ? to : from) = middle;
  }
}

}  // namespace airlane
