// Works out the voxels of one chunk of an altered level.
#pragma once

#include "engine/bake/rasterizer.h"
#include "engine/world/altered_level.h"

namespace airlane {

// The arguments must outlive it.
class ChunkPainter {
 public:
  ChunkPainter(const Map& baked, const AlteredLevel& level, double radius);

  // Geometry and holes whose bounds miss this box change nothing in the cube.
  Aabb Surroundings(const Cube& cube) const;

  // These two may err towards true, and then do so for the cube's parent too.
  bool IsNearHole(const Cube& cube) const;
  bool IsNearPart(const Cube& cube) const;

  // Whether one solid of a part blocks all of it. It must be near no hole.
  bool IsFilledByPart(const Cube& cube) const;

  // Whether one hole leaves nothing near any of the cube.
  bool IsEmptiedByHole(const Cube& cube) const;

  // `baked` has the voxels that the level or a tile blocks.
  ChunkVoxels Paint(const Cube& chunk, const ChunkVoxels& baked) const;

 private:
  // How far from a hole the geometry that it removes may have blocked a cell.
  double ReachIn(const Cube& cube) const;

  // The cells that are within that reach.
  ChunkVoxels CellsNearHoles(const Cube& chunk) const;

  // Draws what is left of those sources. Only the cells in `opened` can have
  // been freed.
  ChunkVoxels Draw(const Cube& chunk, int sources,
                   const ChunkVoxels& opened) const;

  // Of the cells in `opened`, those that the bake blocked with no geometry, as
  // under the ground or in a filled mesh, and that no hole frees.
  ChunkVoxels StillPruned(const Cube& chunk, const ChunkVoxels& opened) const;

  const Grid& grid_;
  const AlteredLevel& level_;
  const double cell_;    // Of a voxel level, or else 0.
  const double radius_;  // With the triangles' error.
  const Rasterizer exact_;
  const Rasterizer padded_;
};

}  // namespace airlane
