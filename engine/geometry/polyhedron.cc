#include "engine/geometry/polyhedron.h"

#include <algorithm>

namespace airlane {
namespace {

constexpr size_t kMostSides = 64;

enum class Side { kBehind, kOn, kInFront, kBoth };

double HeightOver(const Polygon& face, const Vec3& point) {
  return glm::dot(point - face.corners[0], face.normal);
}

Side SideOf(const Polygon& polygon, const Polygon& face, double skin) {
  bool is_in_front = false;
  bool is_behind = false;
  for (const Vec3& corner : polygon.corners) {
    const double height = HeightOver(face, corner);
    is_in_front = is_in_front || height > skin;
    is_behind = is_behind || height < -skin;
  }
  if (is_in_front) return is_behind ? Side::kBoth : Side::kInFront;
  return is_behind ? Side::kBehind : Side::kOn;
}

// Leaves in `polygon` what is behind the face's plane, and returns the rest.
Polygon SplitOff(Polygon& polygon, const Polygon& face) {
  Polygon front{{}, polygon.normal};
  Polygon back = front;
  Vec3 from = polygon.corners.back();
  for (const Vec3& to : polygon.corners) {
    const double start = HeightOver(face, from);
    const double end = HeightOver(face, to);
    if ((start > 0) != (end > 0)) {
      const Vec3 crossing = from + (to - from) * (start / (start - end));
      front.corners.push_back(crossing);
      back.corners.push_back(crossing);
    }
    (end > 0 ? front : back).corners.push_back(to);
    from = to;
  }
  polygon = std::move(back);
  return front;
}

// Unit vectors round a circle, as x and z, with twice as many as before. It
// uses no sines, which differ between platforms.
std::vector<Vec3> Doubled(const std::vector<Vec3>& ring) {
  std::vector<Vec3> finer;
  for (size_t i = 0; i < ring.size(); ++i) {
    finer.push_back(ring[i]);
    finer.push_back(glm::normalize(ring[i] + ring[(i + 1) % ring.size()]));
  }
  return finer;
}

// The nearest that a face of a unit sphere with such rings comes to the centre.
double InradiusOf(const std::vector<Vec3>& ring) {
  return LengthSquared(ring[0] + ring[1]) / 4;
}

}  // namespace

Polygon Polygon::Of(const Triangle& triangle) {
  const auto& [a, b, c] = triangle.corners;
  return {{a, b, c}, UnitOrZero(glm::cross(b - a, c - a))};
}

Aabb Polygon::bounds() const {
  Aabb box;
  for (const Vec3& corner : corners) box.Include({corner, corner});
  return box;
}

Polygon Polygon::Reversed() const {
  return {{corners.rbegin(), corners.rend()}, -normal};
}

void Polygon::ForEachTriangle(
    absl::FunctionRef<void(const Triangle&)> visit) const {
  for (size_t i = 2; i < corners.size(); ++i) {
    visit({{corners[0], corners[i - 1], corners[i]}});
  }
}

Polyhedron::Polyhedron(const Solid& solid, Fit fit, double tolerance) {
  if (const std::optional<Solid::Round> round = solid.AsRound()) {
    AddRound(*round, fit, tolerance);
  } else {
    AddFlat(solid.Faces());
  }
  for (const Polygon& face : faces_) {
    inner_radius_ =
        std::min(inner_radius_, -HeightOver(face, bounds_.center()));
    for (const Vec3& corner : face.corners) {
      outer_radius_ =
          std::max(outer_radius_, glm::distance(corner, bounds_.center()));
    }
  }
}

void Polyhedron::AddFlat(const std::vector<Triangle>& triangles) {
  Vec3 inside(0);
  for (const Triangle& triangle : triangles) {
    for (const Vec3& corner : triangle.corners) {
      inside += corner / (3.0 * static_cast<double>(triangles.size()));
    }
  }
  for (const Triangle& triangle : triangles) {
    AddFace(Polygon::Of(triangle), inside);
  }
}

// Its faces lie between lines of latitude and longitude.
void Polyhedron::AddRound(const Solid::Round& round, Fit fit,
                          double tolerance) {
  std::vector<Vec3> ring =
      Doubled({{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}});
  while (ring.size() < kMostSides &&
         round.radius * (1 - InradiusOf(ring)) > tolerance) {
    ring = Doubled(ring);
  }
  const double radius =
      round.radius / (fit == Fit::kOutside ? InradiusOf(ring) : 1);
  const Vec3 axis = round.from == round.to
                        ? Vec3(0, 1, 0)
                        : glm::normalize(round.to - round.from);
  const Vec3 first = Across(axis);
  const Vec3 second = glm::cross(axis, first);

  std::vector<std::pair<Vec3, double>>
      parallels;  // The centre and radius of each.
  const size_t half = ring.size() / 2;
  for (size_t i = 0; i <= half; ++i) {
    if (2 * i <= half) {
      parallels.emplace_back(round.to + axis * (radius * ring[i].x),
                             radius * ring[i].z);
    }
    if (2 * i >= half) {
      parallels.emplace_back(round.from + axis * (radius * ring[i].x),
                             radius * ring[i].z);
    }
  }
  const auto corner = [&](size_t parallel, size_t meridian) {
    const Vec3& way = ring[meridian % ring.size()];
    return parallels[parallel].first +
           (first * way.x + second * way.z) * parallels[parallel].second;
  };
  for (size_t i = 1; i < parallels.size(); ++i) {
    if (parallels[i] == parallels[i - 1]) continue;
    for (size_t j = 0; j < ring.size(); ++j) {
      Polygon face{{corner(i - 1, j), corner(i, j), corner(i, j + 1),
                    corner(i - 1, j + 1)}};
      face.normal = UnitOrZero(glm::cross(face.corners[2] - face.corners[0],
                                          face.corners[3] - face.corners[1]));
      AddFace(std::move(face), (round.from + round.to) / 2.0);
    }
  }
}

void Polyhedron::AddFace(Polygon face, const Vec3& inside) {
  if (face.normal == Vec3(0)) return;
  bounds_.Include(face.bounds());
  faces_.push_back(HeightOver(face, inside) > 0 ? face.Reversed()
                                                : std::move(face));
}

bool Polyhedron::Holds(const Vec3& point, double depth) const {
  const double away = glm::distance(point, bounds_.center());
  if (depth >= 0 && away + depth < inner_radius_) return true;
  if (depth >= 0 && away + depth > outer_radius_) return false;
  return bounds_.Grown(-depth).Contains(point) &&
         std::ranges::all_of(faces_, [&](const Polygon& face) {
           return HeightOver(face, point) <= -depth;
         });
}

void Polyhedron::Subtract(const Polygon& polygon, double skin,
                          absl::FunctionRef<void(const Polygon&)> visit) const {
  const auto is_beyond = [&](const Polygon& piece, const Polygon& face,
                             Side side) {
    return side == Side::kInFront ||
           (side == Side::kOn && glm::dot(piece.normal, face.normal) <= 0);
  };
  // Most polygons miss it, and should stay in one piece.
  if (!bounds_.Grown(skin).Touches(polygon.bounds()) ||
      std::ranges::any_of(faces_, [&](const Polygon& face) {
        return is_beyond(polygon, face, SideOf(polygon, face, skin));
      })) {
    return visit(polygon);
  }
  Polygon rest = polygon;
  for (const Polygon& face : faces_) {
    const Side side = SideOf(rest, face, skin);
    if (is_beyond(rest, face, side)) return visit(rest);
    if (side == Side::kBoth) visit(SplitOff(rest, face));
  }
}

Polygon Polyhedron::Intersect(Polygon polygon, double skin) const {
  for (const Polygon& face : faces_) {
    const Side side = SideOf(polygon, face, skin);
    if (side == Side::kInFront || side == Side::kOn) return {};
    if (side == Side::kBoth) SplitOff(polygon, face);
  }
  return polygon;
}

}  // namespace airlane
