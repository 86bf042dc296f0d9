#include "engine/spatial/tactics/eye.h"

#include <array>

#include "absl/container/inlined_vector.h"
#include "engine/geometry/prepared_shape.h"
#include "engine/octree/sight.h"
#include "engine/search/ends/end_finder.h"

namespace airlane {
namespace {

// A sphere whose cover has more pieces than this counts as seen.
constexpr int kMostCasts = 96;

using Outline = absl::InlinedVector<Vec3, 12>;

// A regular octagon that faces along `normal`. Its corners are at `radius`.
Outline Octagon(const Vec3& center, const Vec3& normal, double radius) {
  constexpr double kHalf = 0.7071067811865476;
  constexpr std::array<double, 8> kCosines = {1,  kHalf,  0, -kHalf,
                                              -1, -kHalf, 0, kHalf};
  const Vec3 across = Across(normal);
  const Vec3 along = glm::cross(normal, across);
  Outline corners;
  for (size_t i = 0; i < kCosines.size(); ++i) {
    corners.push_back(center +
                      (across * kCosines[i] + along * kCosines[(i + 6) % 8]) *
                          radius);
  }
  return corners;
}
constexpr double kOctagonInradius = 0.9238;

Vec3 CentroidOf(std::span<const Vec3> corners) {
  Vec3 sum(0);
  for (const Vec3& corner : corners) sum += corner;
  return sum / static_cast<double>(corners.size());
}

// The part of a screen that no face has hidden yet, as convex pieces.
class Screen {
 public:
  Screen(const Vec3& eye, Outline whole, double weld)
      : eye_(eye), weld_(weld), pieces_{std::move(whole)} {}

  bool is_dark() const { return pieces_.empty(); }
  Vec3 SomeLitPoint() const { return CentroidOf(pieces_.back()); }

  // A face's shadow lies behind its plane, and within the planes through the
  // eye and each of its edges.
  void Shade(std::span<const Vec3> face) {
    const Vec3 middle = CentroidOf(face);
    const Vec3 normal =
        UnitOrZero(glm::cross(face[1] - face[0], face[2] - face[0]));
    const double depth = glm::dot(middle - eye_, normal);
    if (std::abs(depth) <= weld_) return;
    absl::InlinedVector<Plane, 9> planes = {
        {depth > 0 ? normal : -normal, std::abs(depth)}};
    for (size_t i = 0; i < face.size(); ++i) {
      const Vec3 side = UnitOrZero(
          glm::cross(face[i] - eye_, face[(i + 1) % face.size()] - eye_));
      planes.push_back({depth > 0 ? side : -side, -weld_});
    }
    std::vector<Outline> lit;
    for (const Outline& piece : pieces_) {
      const size_t before = lit.size();
      Outline shaded = piece;
      for (size_t i = 0; i < planes.size() && !shaded.empty(); ++i) {
        shaded = Split(shaded, planes[i], lit);
      }
      if (!shaded.empty()) continue;
      lit.resize(before);
      lit.push_back(piece);
    }
    pieces_ = std::move(lit);
  }

 private:
  // The points p with dot(p - eye, normal) >= offset are inside.
  struct Plane {
    Vec3 normal;
    double offset;
  };

  // Returns the part inside the plane, and adds any other part to `outside`.
  Outline Split(const Outline& piece, const Plane& plane,
                std::vector<Outline>& outside) const {
    const auto height = [&](const Vec3& point) {
      return glm::dot(point - eye_, plane.normal) - plane.offset;
    };
    Outline in;
    Outline out;
    double lowest = 0;
    for (size_t i = 0; i < piece.size(); ++i) {
      const Vec3& from = piece[i];
      const Vec3& to = piece[(i + 1) % piece.size()];
      const double a = height(from);
      const double b = height(to);
      lowest = std::min(lowest, a);
      (a >= 0 ? in : out).push_back(from);
      if ((a >= 0) == (b >= 0)) continue;
      in.push_back(from + (to - from) * (a / (a - b)));
      out.push_back(in.back());
    }
    if (lowest < -weld_ / 16) outside.push_back(std::move(out));
    return in;
  }

  Vec3 eye_;
  double weld_;
  std::vector<Outline> pieces_;
};

}  // namespace

Eye::Eye(const Snapshot& snapshot, const Ignore& ignore, const Vec3& point)
    : snapshot_(snapshot),
      ignore_(ignore),
      weld_(kWeld / 4 * snapshot.map().grid().voxel_size()) {
  const Tags no_zones;
  const AltitudeBand any_altitude;
  point_ = EndFinder({snapshot, ignore, no_zones}, snapshot.view(0),
                     any_altitude, 0, 0, NeverInterrupt)
               .RaiseOntoFloor(point);
  is_in_open_ =
      !snapshot.has_ships() &&
      ClearBoxAt(snapshot.view(0).tree(), snapshot.map().grid().ToGrid(point_));
}

// A line through free voxels is quicker to test, and surely clear.
bool Eye::Sees(const Vec3& point) const {
  const Grid& grid = snapshot_.map().grid();
  return (is_in_open_ && InSight(snapshot_.view(0).tree(), grid.ToGrid(point),
                                 grid.ToGrid(point_))) ||
         !Cast(point);
}

bool Eye::IsOpaque(const Obstacle& obstacle) const {
  return obstacle.InForce(ignore_) && !(obstacle.solid.form()->is_convex() &&
                                        obstacle.solid.Depth(point_) > 0);
}

std::optional<Vec3> Eye::Cast(const Vec3& point) const {
  // It is cast towards the eye, so that a wall which the eye is on hides
  // nothing in front of that wall.
  const Vec3 offset = point - point_;
  SweepProbe probe(point, point_ + ClampLength(offset, weld_), 0);
  snapshot_.map().Examine(probe);
  snapshot_.obstacles().Descend(probe, [&](const Obstacle& obstacle) {
    if (IsOpaque(obstacle)) obstacle.solid.Examine(probe);
  });
  return probe.found() ? std::optional(probe.point()) : std::nullopt;
}

void Eye::ForEachFaceAt(const Vec3& hit, const Aabb& view,
                        absl::FunctionRef<void(Polygon)> visit) const {
  const Aabb near = Aabb{hit, hit}.Grown(weld_);
  const auto triangle = [&](const Triangle& face) {
    if (face.bounds().Touches(near)) visit(face.corners);
  };
  const auto solid = [&](const Solid& each) {
    if (!each.IsNear(hit, hit, weld_)) return;
    if (const std::optional<Solid::Round> round = each.AsRound()) {
      // The ball of the shape that the line of sight passes nearest to.
      Vec3 center = ClosestOnSegment(round->from, round->to, hit);
      const Vec3 ray = UnitOrZero(hit - point_);
      center = ClosestOnSegment(round->from, round->to,
                                point_ + ray * glm::dot(center - point_, ray));
      visit(Octagon(center, UnitOrZero(center - point_), round->radius));
    } else if (each.form()->is_convex()) {
      // A cast may start inside it, and then touches no face.
      const bool is_inside = each.Depth(hit) > weld_;
      for (const Triangle& face : each.Faces()) {
        is_inside ? visit(face.corners) : triangle(face);
      }
    } else {
      each.AnyTriangleIn(near, [&](const Triangle& face) {
        triangle(face);
        return false;
      });
    }
  };
  const auto block = [&](const Aabb& box) {
    for (int side = 0; side < 6 && box.Touches(near); ++side) {
      const int axis = side / 2;
      Outline face(4, box.lo);
      for (Vec3& corner : face) {
        corner[axis] = (side % 2 == 0 ? box.lo : box.hi)[axis];
      }
      face[1][(axis + 1) % 3] = face[2][(axis + 1) % 3] =
          box.hi[(axis + 1) % 3];
      face[2][(axis + 2) % 3] = face[3][(axis + 2) % 3] =
          box.hi[(axis + 2) % 3];
      visit(face);
    }
  };
  // Holes are cut out of a level's pieces only within the box that is asked
  // for.
  snapshot_.map().ForEachPieceIn(
      snapshot_.alterations().holes.size() > 0 ? view : near,
      {triangle, solid, block});
  snapshot_.obstacles().ForEachIn(near, [&](const Obstacle& obstacle) {
    if (IsOpaque(obstacle)) solid(obstacle.solid);
  });
}

// The sphere's outline is drawn on a screen. Each cast to a lit point of that
// finds more faces, whose shadows are taken out of the screen.
bool Eye::IsBlindTo(const Vec3& center, double radius) const {
  const double distance = glm::distance(center, point_);
  radius = std::max(radius, 4 * weld_);
  if (distance <= radius) return false;
  const Vec3 ahead = (center - point_) / distance;
  const double sine = radius / distance;
  const Outline outline =
      Octagon(center - ahead * (radius * sine), ahead,
              radius * std::sqrt(1 - sine * sine) / kOctagonInradius);
  Aabb view{point_, point_};
  for (const Vec3& corner : outline) {
    // Most spheres that show at all show at their rim.
    if (!Cast(corner)) return false;
    view.Include({corner, corner});
  }

  Screen screen(point_, outline, weld_);
  for (int casts = 0; casts < kMostCasts && !screen.is_dark(); ++casts) {
    const Vec3 lit = screen.SomeLitPoint();
    const std::optional<Vec3> hit = Cast(lit);
    if (!hit) return false;
    ForEachFaceAt(*hit, view, [&](Polygon face) { screen.Shade(face); });
    if (!screen.is_dark() && screen.SomeLitPoint() == lit) return false;
  }
  return screen.is_dark();
}

}  // namespace airlane
