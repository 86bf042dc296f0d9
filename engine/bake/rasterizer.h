// Conservative voxelization of single triangles, solids and boxes.
#pragma once

#include "engine/bake/voxel_model.h"
#include "engine/geometry/solid.h"
#include "engine/geometry/triangle.h"
#include "engine/octree/chunk_voxels.h"
#include "engine/octree/grid.h"

namespace airlane {

enum class Coverage { kNone, kPartial, kFull };

// Works out which voxels a piece of geometry blocks for agents of one radius.
// It blocks every voxel that has a point nearer to the geometry than the
// radius, and no voxel whose centre is more than half a diagonal beyond the
// radius. Distances are to the exact shape.
//
// Thin geometry also blocks the voxels that it only touches, so a wall on a
// voxel plane still stops an agent of radius 0. Thick geometry does not, which
// is how voxel levels and aligned boxes bake exactly.
class Rasterizer {
 public:
  Rasterizer(const Grid& grid, double radius) : grid_(grid), radius_(radius) {}

  // kNone and kFull are certain. kPartial means "look closer".
  Coverage Cover(const Triangle& triangle, const Cube& cube) const;
  Coverage Cover(const Solid& solid, const Cube& cube) const;
  Coverage Cover(const Aabb& block, const Cube& cube) const;

  // Adds the voxels of `chunk` that the geometry blocks to `blocked`.
  void Draw(const Triangle& triangle, const Cube& chunk,
            ChunkVoxels& blocked) const;
  void Draw(const Solid& solid, const Cube& chunk, ChunkVoxels& blocked) const;
  void Draw(const Aabb& block, const Cube& chunk, ChunkVoxels& blocked) const;

  // These two are for radius 0, and a model whose cells are the grid's voxels.
  static Coverage Cover(const VoxelModel& model, const Cube& cube);
  static void Draw(const VoxelModel& model, const Cube& chunk,
                   ChunkVoxels& blocked);

  // Geometry whose bounds miss this box blocks nothing in `cube`.
  Aabb Surroundings(const Cube& cube) const {
    return grid_.ToWorld(cube.voxels())
        .Grown(radius_ + kRounding * grid_.voxel_size());
  }

 private:
  // How far, in voxels, each side of a cube is moved outward for a test against
  // a shape of this thickness.
  double Margin(double thickness) const;

  template <typename Convex>
  bool Reaches(const Convex& convex, const Voxel& corner, int side) const;
  template <typename Convex>
  Coverage CoverConvex(const Convex& convex, const Cube& cube) const;
  template <typename Convex>
  void DrawConvex(const Convex& convex, const Cube& chunk,
                  ChunkVoxels& blocked) const;

  const Grid& grid_;
  double radius_;
};

}  // namespace airlane
