#include "client/import/level_builder.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/import/level_limits.h"
#include "engine/base/invariant.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/geometry/polytope.h"

namespace airlane {
namespace {

using Use = SurfaceDecision::Use;

// Whether the corners are collinear, to within rounding error. The test leaves
// out the translation, because rounding is coarser far from the origin.
bool IsDegenerate(const Triangle& triangle, const glm::dmat3& linear) {
  const auto& [a, b, c] = triangle.corners;
  const Vec3 u = linear * (b - a);
  const Vec3 v = linear * (c - a);
  return glm::length(glm::cross(u, v)) <=
         1e-9 * std::max(LengthSquared(u), LengthSquared(v));
}

// Replaces the triangles from `first` on with their convex hull. A flat object
// is given a tiny thickness, so that it has a hull.
void ReplaceByHull(size_t first, std::vector<Triangle>& triangles) {
  AIRLANE_ASSERT(first < triangles.size());
  std::vector<Vec3> points;
  for (const Triangle& triangle : std::span(triangles).subspan(first)) {
    points.insert(points.end(), triangle.corners.begin(),
                  triangle.corners.end());
  }
  absl::StatusOr<Polytope> hull = Polytope::Around(points);
  if (!hull.ok()) {
    const Vec3 normal = glm::normalize(
        glm::cross(points[1] - points[0], points[2] - points[0]));
    const Vec3 thickness =
        normal * (1e-5 * glm::length(triangles[first].bounds().size()));
    for (size_t i = 0, count = points.size(); i < count; ++i) {
      points.push_back(points[i] + thickness);
    }
    hull = Polytope::Around(points);
  }
  if (!hull.ok()) return;
  const std::vector<Triangle> surface = hull->Surface();
  triangles.resize(first);
  triangles.insert(triangles.end(), surface.begin(), surface.end());
}

}  // namespace

absl::Status LevelBuilder::Add(std::span<const SurfaceDecision> model,
                               std::span<const Transform> placements) {
  auto count = static_cast<double>(level_.triangles.size());
  for (const SurfaceDecision& decision : model) {
    if (decision.use == Use::kNone) continue;
    count += static_cast<double>(decision.surface->triangles->size() *
                                 placements.size());
  }
  AIRLANE_RETURN_IF_ERROR(CheckTriangleCount(count));
  if (level_.triangles.empty()) {
    level_.triangles.reserve(static_cast<size_t>(count));
  }

  for (const Transform& placement : placements) {
    for (size_t first = 0, end = 0; first < model.size(); first = end) {
      while (end < model.size() && model[end].object == model[first].object) {
        ++end;
      }
      AIRLANE_RETURN_IF_ERROR(
          AddObject(model.subspan(first, end - first), placement));
    }
  }
  return absl::OkStatus();
}

absl::Status LevelBuilder::AddObject(std::span<const SurfaceDecision> surfaces,
                                     const Transform& placement) {
  AIRLANE_ASSERT(!surfaces.empty());
  const ModelObject& object = *surfaces.front().object;
  const Transform transform = placement * object.transform;
  const glm::dmat3 linear(transform);
  std::vector<Triangle>& triangles = level_.triangles;
  const size_t first = triangles.size();
  Use use = Use::kNone;
  for (const SurfaceDecision& decision : surfaces) {
    if (decision.use == Use::kNone) continue;
    if (!object.error.ok()) {
      return {object.error.code(),
              absl::StrCat("node \"", object.node->name,
                           "\": ", object.error.message(),
                           "; --exclude leaves a node out")};
    }
    use = decision.use;
    for (const Triangle& triangle : *decision.surface->triangles) {
      const Triangle placed = Apply(transform, triangle);
      for (const Vec3& corner : placed.corners) {
        if (const absl::Status status = CheckPoint("a vertex", corner);
            !status.ok()) {
          return object.node->name.empty()
                     ? status
                     : InContext(object.node->name, status);
        }
      }
      if (IsDegenerate(triangle, linear)) {
        ++degenerate_;
      } else {
        triangles.push_back(placed);
      }
    }
  }
  if (triangles.size() == first) return absl::OkStatus();
  if (use == Use::kHull) ReplaceByHull(first, triangles);
  if (use != Use::kSurface) {
    filled_.push_back({first, triangles.size() - first});
  }
  // An object answers to its own name, and to those of the nodes above it.
  for (const auto* node = object.node.get(); node != nullptr;
       node = node->parent.get()) {
    if (!node->name.empty()) {
      Name(node->name, {first, triangles.size() - first});
    }
  }
  level_.triangle_error = std::max(level_.triangle_error,
                                   object.rounding * MaxScaleFactor(placement));
  return absl::OkStatus();
}

void LevelBuilder::Name(const std::string& name, const TriangleRange& range) {
  const auto [last, is_new] =
      last_named_.try_emplace(name, level_.objects.size());
  if (!is_new) {
    TriangleRange& earlier = level_.objects[last->second].triangles;
    if (earlier.first + earlier.count >= range.first) {
      earlier.count = range.first + range.count - earlier.first;
      return;
    }
  }
  last->second = level_.objects.size();
  level_.objects.push_back({name, range});
}

absl::Status LevelBuilder::Add(VoxelModel model, const Instance& instance) {
  const double scale = instance.scale.x;
  if (!level_.voxels && scale > 0 &&
      instance == Instance{Vec3(scale), {instance.pose.position}}) {
    model.origin = instance.pose.position;
    model.cell_size = scale;
    level_.voxels = std::make_shared<VoxelModel>(std::move(model));
    return absl::OkStatus();
  }
  const Transform transform = TransformOf(instance.scale, instance.pose);
  for (const Aabb& block : model.SolidBlocks()) {
    if (level_.solids.size() == limits::kLevelObjects) {
      return absl::ResourceExhaustedError(absl::StrCat(
          "the level has more than ", limits::kLevelObjects, " shapes"));
    }
    AIRLANE_ASSIGN_OR_RETURN(
        Solid box,
        Solid::Create(
            Cuboid{block.size() * glm::abs(instance.scale)},
            {Apply(transform, block.center()), instance.pose.rotation}));
    level_.solids.push_back(std::move(box));
  }
  return absl::OkStatus();
}

}  // namespace airlane
