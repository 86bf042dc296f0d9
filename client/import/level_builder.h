// Turns imported models into a level's triangles and solids.
#pragma once

#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "client/import/collision.h"
#include "client/import/scene.h"
#include "engine/bake/level.h"
#include "engine/bake/voxel_model.h"

namespace airlane {

// Places geometry in a level, and lists the triangles to fill. Triangles with
// no area are left out.
class LevelBuilder {
 public:
  // `level` and `filled` must outlive the builder.
  LevelBuilder(Level& level, std::vector<TriangleRange>& filled)
      : level_(level), filled_(filled) {}

  // Adds a model once for each placement. It checks the triangle limit before
  // it allocates any.
  absl::Status Add(std::span<const SurfaceDecision> model,
                   std::span<const Transform> placements);

  // A level can hold one voxel model, unrotated and uniformly scaled. Any other
  // is added as boxes.
  absl::Status Add(VoxelModel model, const Instance& instance);

  size_t degenerate_triangles() const { return degenerate_; }

 private:
  absl::Status AddObject(std::span<const SurfaceDecision> surfaces,
                         const Transform& placement);

  // Lists those triangles as an object, or adds them to one of that name that
  // ends where they begin.
  void Name(const std::string& name, const TriangleRange& range);

  Level& level_;
  std::vector<TriangleRange>& filled_;
  size_t degenerate_ = 0;
  absl::flat_hash_map<std::string, size_t>
      last_named_;  // Indices of the level's objects.
};

}  // namespace airlane
