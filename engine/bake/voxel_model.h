// The geometry of a level that comes from a voxel file.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/functional/function_ref.h"
#include "engine/geometry/vec.h"
#include "engine/octree/chunk_voxels.h"

namespace airlane {

// A level made of solid cubes, called cells to tell them from the voxels of the
// bake, whose size may differ. Sparse: it lists either the solid cells or the
// free ones.
struct VoxelModel {
  // Adds a cell to `listed`. It must lie within `size`.
  void List(const Voxel& cell);
  bool IsSolid(const Voxel& cell) const;
  bool ListsAnyIn(const Cube& cube) const;
  // The chunk must be listed.
  ChunkVoxels SolidCellsOf(const Cube& chunk) const;
  Aabb bounds() const { return {origin, origin + Vec3(size) * cell_size}; }

  Aabb ToWorld(const VoxelBox& cells) const {
    return {origin + Vec3(cells.lo) * cell_size,
            origin + Vec3(cells.hi) * cell_size};
  }

  // Visits the parts of the model that may be solid. A listed chunk comes with
  // its solid cells. If the model lists free cells, each unlisted cube is all
  // solid, and comes with null. Both kinds may extend beyond `size`.
  using VisitPart = absl::FunctionRef<void(const Cube&, const ChunkVoxels*)>;
  void ForEachPart(VisitPart visit) const;

  // Disjoint boxes, in world space, whose union is the solid cells.
  std::vector<Aabb> SolidBlocks() const;

  // SolidBlocks() in pages. Appends the boxes of the parts from Morton key
  // `from` on, and stops after the part that brings their count to `enough`.
  // Returns the key to continue from, or 0 at the end.
  uint64_t AddSolidBlocks(uint64_t from, size_t enough,
                          std::vector<Aabb>& blocks) const;

  // Whether the segment goes into a solid cell from a free one.
  bool Enters(const Vec3& from, const Vec3& to) const;

  Voxel size{0};  // In cells.
  Vec3 origin{0};
  double cell_size = 1;
  bool lists_free_cells = false;

  // The listed cells, by the Morton key of their chunk's origin.
  absl::btree_map<uint64_t, ChunkVoxels> listed;
};

}  // namespace airlane
