#include "tests/support/oracle.h"

#include <algorithm>
#include <cmath>

#include "engine/geometry/checks.h"

namespace airlane {
namespace {

double ToBox(const Vec3& point, const Vec3& lo, const Vec3& hi) {
  return glm::length(glm::max(glm::max(lo - point, point - hi), 0.0));
}

double ToSegment(const Vec3& point, const Vec3& a, const Vec3& b) {
  const double t =
      a == b ? 0
             : std::clamp(glm::dot(point - a, b - a) / glm::dot(b - a, b - a),
                          0.0, 1.0);
  return glm::distance(point, a + (b - a) * t);
}

double ToTriangle(const Vec3& point, const Triangle& triangle) {
  const auto& [a, b, c] = triangle.corners;
  double least = std::min(
      {ToSegment(point, a, b), ToSegment(point, b, c), ToSegment(point, c, a)});
  // Solves the normal equations for the nearest point of the plane.
  const Vec3 u = b - a;
  const Vec3 v = c - a;
  const double determinant =
      glm::dot(u, u) * glm::dot(v, v) - glm::dot(u, v) * glm::dot(u, v);
  const double s = (glm::dot(point - a, u) * glm::dot(v, v) -
                    glm::dot(point - a, v) * glm::dot(u, v)) /
                   determinant;
  const double t = (glm::dot(point - a, v) * glm::dot(u, u) -
                    glm::dot(point - a, u) * glm::dot(u, v)) /
                   determinant;
  if (s >= 0 && t >= 0 && s + t <= 1) {
    least = std::min(least, glm::distance(point, a + u * s + v * t));
  }
  return least;
}

Vec3 Turn(const Rotation& r, const Vec3& point) {
  const Vec3 axis(r.x, r.y, r.z);
  return point + glm::cross(axis, glm::cross(axis, point) + point * r.w) *
                     (2 / (glm::dot(axis, axis) + r.w * r.w));
}

// The triples of points that have all the others behind them.
std::vector<Triangle> FacesAround(const std::vector<Vec3>& points) {
  std::vector<Triangle> faces;
  for (size_t i = 0; i < points.size(); ++i) {
    for (size_t j = i + 1; j < points.size(); ++j) {
      for (size_t k = i + 1; k < points.size(); ++k) {
        const Vec3 normal =
            glm::cross(points[j] - points[i], points[k] - points[i]);
        const auto behind = [&](const Vec3& point) {
          return glm::dot(point - points[i], normal) <=
                 1e-9 * glm::length(normal);
        };
        if (normal != Vec3(0) &&
            std::all_of(points.begin(), points.end(), behind)) {
          faces.push_back({{points[i], points[j], points[k]}});
        }
      }
    }
  }
  return faces;
}

double ToHull(const Vec3& point, const std::vector<Triangle>& faces) {
  bool inside = true;
  double least = kInfinity;
  for (const Triangle& face : faces) {
    const auto& [a, b, c] = face.corners;
    inside = inside && glm::dot(point - a, glm::cross(b - a, c - a)) <= 0;
    least = std::min(least, ToTriangle(point, face));
  }
  return inside ? 0 : least;
}

double Farthest(std::span<const Vec3> points) {
  double farthest = 0;
  for (const Vec3& point : points) {
    farthest = std::max(farthest, glm::length(point));
  }
  return farthest;
}

// The least of a convex function along a segment, by ternary search.
double LeastAlong(Vec3 from, Vec3 to,
                  const std::function<double(const Vec3&)>& distance) {
  for (int round = 0; round < 90; ++round) {
    const Vec3 third = (to - from) / 3.0;
    if (distance(from + third) < distance(to - third)) {
      to -= third;
    } else {
      from += third;
    }
  }
  return distance(from);
}

}  // namespace

Oracle::Oracle(const Level& level, const Aabb& bounds) : bounds_(bounds) {
  for (const Triangle& triangle : level.triangles) {
    pieces_.push_back({triangle.bounds(), [triangle](const Vec3& p) {
                         return ToTriangle(p, triangle);
                       }});
  }
  for (const Solid& solid : level.solids) Add(solid);
  if (!level.voxels) return;
  const VoxelModel& model = *level.voxels;
  const auto add_cell = [&](const Voxel& cell) {
    if (!model.IsSolid(cell)) return;
    const Vec3 lo = model.origin + Vec3(cell) * model.cell_size;
    const Vec3 hi = lo + model.cell_size;
    pieces_.push_back(
        {{lo, hi}, [lo, hi](const Vec3& p) { return ToBox(p, lo, hi); }});
  };
  ForEachVoxel({Voxel(0), model.size}, kChunkSide, [&](const Voxel& corner) {
    if (!model.lists_free_cells && !model.listed.contains(MortonKey(corner))) {
      return;
    }
    ForEachVoxel({corner, corner + kChunkSide}, 1, add_cell);
  });
}

Oracle::Oracle(const Snapshot& snapshot)
    : Oracle(snapshot.map().level(), snapshot.map().grid().bounds()) {
  for (const Obstacle* obstacle : snapshot.obstacles().SortedByName()) {
    if (obstacle->enabled) Add(obstacle->solid);
  }
}

void Oracle::Add(const Shape& shape, const Pose& pose) {
  const auto add = [&](double reach, const auto& distance) {
    const Rotation undo{pose.rotation.x, pose.rotation.y, pose.rotation.z,
                        -pose.rotation.w};
    pieces_.push_back(
        {{pose.position - reach, pose.position + reach},
         [distance, undo, center = pose.position](const Vec3& point) {
           return std::max(0.0, distance(Turn(undo, point - center)));
         }});
  };
  if (const auto* sphere = std::get_if<Sphere>(&shape)) {
    add(sphere->radius,
        [r = sphere->radius](const Vec3& p) { return glm::length(p) - r; });
  } else if (const auto* cuboid = std::get_if<Cuboid>(&shape)) {
    const Vec3 half = cuboid->size / 2.0;
    add(glm::length(half),
        [half](const Vec3& p) { return ToBox(p, -half, half); });
  } else if (const auto* capsule = std::get_if<Capsule>(&shape)) {
    const Vec3 end(0, capsule->length / 2, 0);
    add(end.y + capsule->radius, [end, r = capsule->radius](const Vec3& p) {
      return ToSegment(p, -end, end) - r;
    });
  } else if (const auto* hull = std::get_if<Hull>(&shape)) {
    add(Farthest(hull->points),
        [faces = FacesAround(hull->points)](const Vec3& p) {
          return ToHull(p, faces);
        });
  } else {
    const Mesh& mesh = std::get<Mesh>(shape);
    for (const auto& [a, b, c] : mesh.triangles) {
      const Triangle triangle{
          {mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]}};
      add(Farthest(triangle.corners),
          [triangle](const Vec3& p) { return ToTriangle(p, triangle); });
    }
  }
}

double Oracle::ToBounds(const Vec3& point) const {
  return MinComponent(glm::min(point - bounds_.lo, bounds_.hi - point));
}

double Oracle::Clearance(const Vec3& point) const {
  double least = ToBounds(point);
  for (const Piece& piece : pieces_) {
    if (ToBox(point, piece.bounds.lo, piece.bounds.hi) < least) {
      least = std::min(least, piece.distance(point));
    }
  }
  return least;
}

double Oracle::ClearanceAlong(const Vec3& from, const Vec3& to,
                              double most) const {
  const Aabb near = Aabb{glm::min(from, to), glm::max(from, to)}.Grown(most);
  double least = std::min({most, ToBounds(from), ToBounds(to)});
  for (const Piece& piece : pieces_) {
    // No point of the segment is nearer than its middle, less half its length.
    if (piece.bounds.Touches(near) &&
        ToSegment(piece.bounds.center(), from, to) <=
            glm::length(piece.bounds.size()) / 2 + least &&
        piece.distance((from + to) / 2.0) - glm::distance(from, to) / 2 <=
            least) {
      least = std::min(least, LeastAlong(from, to, piece.distance));
    }
  }
  return least;
}

testing::AssertionResult Oracle::IsFlyable(std::span<const Vec3> points,
                                           double radius) const {
  if (points.size() < 2) {
    return testing::AssertionFailure() << "there is no path";
  }
  const double needed = std::max(radius, 1e-9);
  for (size_t i = 1; i < points.size(); ++i) {
    const Vec3& from = points[i - 1];
    const Vec3& to = points[i];
    const double least = ClearanceAlong(from, to, needed);
    if (!(least >= needed)) {
      return testing::AssertionFailure()
             << "the segment from " << ToString(from) << " to " << ToString(to)
             << " has clearance " << least << ", and needs " << needed;
    }
  }
  return testing::AssertionSuccess();
}

VoxelFlood::VoxelFlood(const VoxelBox& range,
                       const std::function<bool(const Voxel&)>& is_free)
    : range_(range) {
  constexpr int kFree = 0;
  ForEachVoxel(range, 1, [&](const Voxel& voxel) {
    labels_.push_back(is_free(voxel) ? kFree : kBlocked);
  });
  int label = 0;
  std::vector<Voxel> pending;
  const auto reach = [&](const Voxel& voxel) {
    if (LabelAt(voxel) != kFree) return;
    labels_[IndexOf(voxel)] = label;
    pending.push_back(voxel);
  };
  ForEachVoxel(range, 1, [&](const Voxel& seed) {
    ++label;
    for (reach(seed); !pending.empty();) {
      const Voxel voxel = pending.back();
      pending.pop_back();
      for (const Voxel& step :
           {Voxel(1, 0, 0), Voxel(0, 1, 0), Voxel(0, 0, 1)}) {
        reach(voxel + step);
        reach(voxel - step);
      }
    }
  });
}

int VoxelFlood::LabelAt(const Voxel& voxel) const {
  return range_.Contains(voxel) ? labels_[IndexOf(voxel)] : kBlocked;
}

size_t VoxelFlood::IndexOf(const Voxel& voxel) const {
  const Voxel size = range_.hi - range_.lo;
  const Voxel at = voxel - range_.lo;
  const int index = at.x + size.x * (at.y + size.y * at.z);
  return static_cast<size_t>(index);
}

}  // namespace airlane
