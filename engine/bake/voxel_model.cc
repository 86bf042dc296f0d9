#include "engine/bake/voxel_model.h"

#include "engine/base/limits.h"
#include "engine/octree/box_merge.h"

namespace airlane {
namespace {

const Cube kEverything{Voxel(0), limits::kAxisBits};

uint64_t ChunkKey(const Voxel& cell) { return MortonKey(cell & -kChunkSide); }

// Visits the parts within `cube`, skipping the cubes that `wanted` rejects.
void VisitParts(const VoxelModel& model, const Cube& cube,
                absl::FunctionRef<bool(const Cube&)> wanted,
                VoxelModel::VisitPart visit) {
  if (!wanted(cube)) return;
  if (!model.ListsAnyIn(cube)) {
    if (model.lists_free_cells) visit(cube, nullptr);
  } else if (cube.level == kChunkLevel) {
    const ChunkVoxels solid = model.SolidCellsOf(cube);
    visit(cube, &solid);
  } else {
    for (unsigned i = 0; i < 8; ++i) {
      VisitParts(model, cube.Child(i), wanted, visit);
    }
  }
}

}  // namespace

void VoxelModel::List(const Voxel& cell) {
  listed[ChunkKey(cell)].Set(cell % kChunkSide);
}

bool VoxelModel::IsSolid(const Voxel& cell) const {
  if (!VoxelBox{Voxel(0), size}.Contains(cell)) return false;
  const auto chunk = listed.find(ChunkKey(cell));
  return (chunk != listed.end() && chunk->second.Test(cell % kChunkSide)) !=
         lists_free_cells;
}

bool VoxelModel::ListsAnyIn(const Cube& cube) const {
  const auto first = listed.lower_bound(cube.first_key());
  return first != listed.end() && first->first < cube.end_key();
}

ChunkVoxels VoxelModel::SolidCellsOf(const Cube& chunk) const {
  const ChunkVoxels& cells = listed.at(chunk.first_key());
  return lists_free_cells ? ~cells : cells;
}

void VoxelModel::ForEachPart(VisitPart visit) const {
  VisitParts(
      *this, kEverything, [](const Cube& /*cube*/) { return true; }, visit);
}

std::vector<Aabb> VoxelModel::SolidBlocks() const {
  std::vector<Aabb> blocks;
  AddSolidBlocks(0, blocks.max_size(), blocks);
  return blocks;
}

uint64_t VoxelModel::AddSolidBlocks(uint64_t from, size_t enough,
                                    std::vector<Aabb>& blocks) const {
  uint64_t next = 0;
  size_t work = 0;
  const auto wanted = [&](const Cube& cube) {
    if (next == 0 && work >= enough) next = cube.first_key();
    return next == 0 && cube.end_key() > from;
  };
  const auto add = [&](const VoxelBox& cells) {
    const VoxelBox kept = cells.Clipped({Voxel(0), size});
    if (!kept.empty()) blocks.push_back(ToWorld(kept));
    ++work;
  };
  VisitParts(*this, kEverything, wanted,
             [&](const Cube& cube, const ChunkVoxels* solid) {
               if (solid == nullptr) {
                 add(cube.voxels());
                 return;
               }
               for (const LocalBox& box : MergeFreeVoxels(~*solid)) {
                 add(box.voxels().Moved(cube.origin));
               }
             });
  return next;
}

bool VoxelModel::Enters(const Vec3& from, const Vec3& to) const {
  const Vec3 start = (from - origin) / cell_size;
  const Vec3 delta = (to - from) / cell_size;
  const Interval span = ClipSegment(start, delta, Vec3(-0.5), Vec3(size) + 0.5);
  if (span.empty()) return false;

  // A start on the face of a solid cell is outside it.
  const Vec3 first = start + delta * span.enter;
  Voxel cell(glm::floor(first));
  bool was_free = false;
  ForEachVoxel(
      {Voxel(glm::floor(first - kRounding)),
       Voxel(glm::floor(first + kRounding)) + 1},
      1, [&](const Voxel& near) { was_free = was_free || !IsSolid(near); });

  for (double t = span.enter; t < span.leave;) {
    Vec3 exits(kInfinity);
    for (int axis = 0; axis < 3; ++axis) {
      if (delta[axis] == 0) continue;
      exits[axis] =
          (cell[axis] + (delta[axis] > 0 ? 1 : 0) - start[axis]) / delta[axis];
    }
    const double exit = MinComponent(exits);
    const bool solid = IsSolid(cell);
    const bool leaves_at_once = exit * glm::length(delta) <= kRounding;
    if (solid && was_free && !leaves_at_once) return true;
    was_free = was_free || !solid;
    const int axis = exit == exits.x ? 0 : exit == exits.y ? 1 : 2;
    cell[axis] += delta[axis] > 0 ? 1 : -1;
    t = exit;
  }
  return false;
}

}  // namespace airlane
