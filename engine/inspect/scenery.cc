#include "engine/inspect/scenery.h"

#include "engine/bake/voxel_model.h"
#include "engine/geometry/prepared_shape.h"

namespace airlane {

// A page number indexes the triangles, then the solids, and then the Morton
// keys of the level's voxel model.
SceneryPage ListScenery(const Level& level, uint64_t page, size_t pieces) {
  SceneryPage scenery;
  const uint64_t shapes = level.triangles.size() + level.solids.size();
  for (; page < shapes; ++page) {
    if (scenery.triangles.size() + scenery.rounds.size() >= pieces) break;
    if (page < level.triangles.size()) {
      scenery.triangles.push_back(level.triangles[page]);
      continue;
    }
    const Solid& solid = level.solids[page - level.triangles.size()];
    if (const auto round = solid.AsRound()) scenery.rounds.push_back(*round);
    for (const Triangle& face : FacesOf(solid)) {
      scenery.triangles.push_back(face);
    }
  }
  if (page < shapes) {
    scenery.next = page;
  } else if (level.voxels) {
    const uint64_t key =
        level.voxels->AddSolidBlocks(page - shapes, pieces, scenery.blocks);
    if (key != 0) scenery.next = shapes + key;
  }
  return scenery;
}

std::vector<Triangle> FacesOf(const Solid& solid) {
  if (solid.AsRound()) return {};
  if (solid.form()->is_convex()) return solid.Faces();
  std::vector<Triangle> faces;
  const Aabb everywhere = solid.bounds().Grown(1);
  solid.AnyTriangleIn(everywhere, [&](const Triangle& triangle) {
    faces.push_back(triangle);
    return false;
  });
  return faces;
}

}  // namespace airlane
