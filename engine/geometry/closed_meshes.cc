#include "engine/geometry/closed_meshes.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "engine/base/disjoint_sets.h"

namespace airlane {
namespace {

struct Edge {
  std::pair<uint32_t, uint32_t> vertices;
  uint32_t triangle;
};

// Returns the edges of all the triangles, sorted so that equal ones are
// adjacent.
std::vector<Edge> EdgesOf(std::span<const Triangle* const> object,
                          double weld) {
  absl::flat_hash_map<std::array<double, 3>, uint32_t> numbers;
  const auto number_of = [&](const Vec3& corner) {
    const Vec3 cell = glm::round(corner / weld);
    return numbers
        .try_emplace({cell.x, cell.y, cell.z},
                     static_cast<uint32_t>(numbers.size()))
        .first->second;
  };
  std::vector<Edge> edges;
  for (uint32_t i = 0; i < object.size(); ++i) {
    const auto& [a, b, c] = object[i]->corners;
    const std::array vertices = {number_of(a), number_of(b), number_of(c)};
    for (size_t side = 0; side < 3; ++side) {
      const auto [low, high] =
          std::minmax(vertices[side], vertices[(side + 1) % 3]);
      if (low != high) edges.push_back({{low, high}, i});
    }
  }
  std::ranges::sort(edges, {}, &Edge::vertices);
  return edges;
}

// Whether the ray hits the triangle: it must pass all three edges on the same
// side.
bool Pierces(const Vec3& from, const Vec3& to, const Triangle& triangle) {
  const Vec3 a = triangle.corners[0] - from;
  const Vec3 b = triangle.corners[1] - from;
  const Vec3 c = triangle.corners[2] - from;
  const auto side = [&](const Vec3& u, const Vec3& v) {
    return glm::dot(glm::cross(u, v), to - from) > 0;
  };
  const bool ahead = glm::dot(glm::cross(a, b), c) > 0;
  return side(a, b) == ahead && side(b, c) == ahead && side(c, a) == ahead;
}

}  // namespace

ClosedMeshes::ClosedMeshes(std::span<const Triangle> triangles,
                           std::span<const TriangleRange> objects,
                           double weld) {
  std::vector<const Triangle*> left;
  for (const TriangleRange& range : objects) {
    std::vector<const Triangle*> object;
    for (size_t i = range.first;
         i < triangles.size() && object.size() < range.count; ++i) {
      object.push_back(&triangles[i]);
    }
    const std::vector<const Triangle*> open = AddObject(object, weld);
    left.insert(left.end(), open.begin(), open.end());
  }
  if (objects.size() > 1) AddObject(left, weld);
  for (const Face& face : faces_) bounds_.Include(face.triangle->bounds());
  index_ = BoundsIndex(faces_.size(),
                       [&](size_t i) { return faces_[i].triangle->bounds(); });
}

std::vector<const Triangle*> ClosedMeshes::AddObject(
    std::span<const Triangle* const> object, double weld) {
  const std::vector<Edge> edges = EdgesOf(object, weld);
  DisjointSets meshes(object.size());
  std::vector<uint32_t> on_a_rim;
  for (size_t first = 0, end = 0; first < edges.size(); first = end) {
    for (; end < edges.size() && edges[end].vertices == edges[first].vertices;
         ++end) {
      meshes.Join(edges[end].triangle, edges[first].triangle);
    }
    if ((end - first) % 2 != 0) on_a_rim.push_back(edges[first].triangle);
  }
  absl::flat_hash_set<uint32_t> open;
  for (const uint32_t triangle : on_a_rim) open.insert(meshes.Find(triangle));
  open_count_ = static_cast<uint32_t>(open.size());
  if (!on_a_rim.empty()) {
    first_hole_ = object[on_a_rim.front()]->bounds().center();
  }

  std::vector<const Triangle*> left;
  absl::flat_hash_map<uint32_t, uint32_t> closed;
  for (uint32_t i = 0; i < object.size(); ++i) {
    if (open.contains(meshes.Find(i))) {
      left.push_back(object[i]);
      continue;
    }
    const auto [mesh, added] =
        closed.try_emplace(meshes.Find(i), closed_count_);
    if (added) ++closed_count_;
    faces_.push_back({object[i], mesh->second});
  }
  return left;
}

// A ray that grazes an edge may miscount its crossings, so the majority of
// three rays decides. None of them runs close to an axis or a diagonal.
bool ClosedMeshes::Contain(const Vec3& point) const {
  if (!bounds_.Contains(point)) return false;
  const bool first = ContainAlong(point, {0.7313, 0.5407, 0.4159});
  return first == ContainAlong(point, {-0.4523, 0.7919, -0.4103})
             ? first
             : ContainAlong(point, {0.3571, -0.4787, -0.8021});
}

bool ClosedMeshes::ContainAlong(const Vec3& point,
                                const Vec3& direction) const {
  const Vec3 outside = point + direction * (2 * glm::length(bounds_.size()));
  absl::flat_hash_set<uint32_t> crossed_oddly;
  index_.AnyAlong(point, outside, 0, [&](size_t i) {
    const Face& face = faces_[i];
    if (Pierces(point, outside, *face.triangle) &&
        crossed_oddly.erase(face.mesh) == 0) {
      crossed_oddly.insert(face.mesh);
    }
    return false;
  });
  return !crossed_oddly.empty();
}

}  // namespace airlane
