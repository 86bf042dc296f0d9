#pragma once

#include <span>
#include <vector>

#include "absl/status/status.h"
#include "client/import/collision.h"
#include "client/import/scene.h"
#include "engine/bake/level.h"
#include "engine/bake/voxel_model.h"

namespace airlane {

Transform TransformOf(const Instance& instance);

// Places geometry in a level, and lists the triangles to fill. Triangles with
// no area are left out.
class LevelBuilder {
 public:
  // Both must outlive it.
  LevelBuilder(Level& level, std::vector<TriangleRange>& filled)
      : level_(level), filled_(filled) {}

  // Adds a model once for each placement. It refuses too many triangles before
  // it makes any.
  absl::Status Add(std::span<const Verdict> model,
                   std::span<const Transform> placements);

  // A level has one voxel model, along its axes. Others become boxes.
  absl::Status Add(VoxelModel model, const Instance& instance);

  size_t degenerate_triangles() const { return degenerate_; }

 private:
  absl::Status AddObject(std::span<const Verdict> surfaces,
                         const Transform& placement);

  Level& level_;
  std::vector<TriangleRange>& filled_;
  size_t degenerate_ = 0;
};

}  // namespace airlane
