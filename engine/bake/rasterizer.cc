#include "engine/bake/rasterizer.h"

#include <algorithm>

namespace airlane {
namespace {

constexpr int kLeafSide = ChunkVoxels::kLeafSide;

// Exact distances between a block and voxels, in grid space.
class BlockTest {
 public:
  BlockTest(const Aabb& block, const Grid& grid, double radius)
      : lo_(grid.ToGrid(block.lo)),
        hi_(grid.ToGrid(block.hi)),
        // A tolerance below the block's thickness keeps a thin block solid.
        slack_(std::min(kRounding, MinComponent(hi_ - lo_) / 4)),
        radius_(std::max(0.0, radius / grid.voxel_size() - slack_)) {}

  bool Blocks(const VoxelBox& voxels) const {
    const GridPoint gap =
        glm::max(lo_ - GridPoint(voxels.hi), GridPoint(voxels.lo) - hi_);
    return MaxComponent(gap) < -slack_ ||
           LengthSquared(glm::max(gap, 0.0)) < radius_ * radius_;
  }

 private:
  GridPoint lo_;
  GridPoint hi_;
  double slack_;
  double radius_;
};

// A sphere or a capsule in world space, which is far quicker to query than a
// Solid.
struct RoundShape {
  const Aabb& bounds() const { return solid.bounds(); }
  double thickness() const { return 2 * round.radius; }
  Vec3 ClosestPoint(const Vec3& point) const {
    const Vec3 offset = point - ClosestOnSegment(round.from, round.to, point);
    const double distance = glm::length(offset);
    if (distance <= round.radius) return point;
    return point - offset * (1 - round.radius / distance);
  }

  const Solid& solid;
  Solid::Round round;
};

}  // namespace

// Where a thick shape dips less than kRounding into a voxel, it fills enough of
// a neighbour to block that one, and paths keep kClearance from it.
double Rasterizer::Margin(double thickness) const {
  return thickness + 2 * radius_ > kWeld / 2 * grid_.voxel_size() ? -kRounding
                                                                  : kRounding;
}

// A convex shape lies behind the plane through its closest point to the cube's
// centre. The cube's distance from that plane is a lower bound on its distance
// from the shape, and is exact beside a flat face.
template <typename Convex>
inline bool Rasterizer::Reaches(const Convex& convex, const Voxel& corner,
                                int side) const {
  const Vec3 center = grid_.ToWorld(GridPoint(corner) + side * 0.5);
  const Vec3 offset = glm::abs(center - convex.ClosestPoint(center));
  const double distance_squared = LengthSquared(offset);
  const double half_side =
      std::max(0.0, side * 0.5 + Margin(convex.thickness())) *
      grid_.voxel_size();
  const double beyond =
      distance_squared - (offset.x + offset.y + offset.z) * half_side;
  return beyond <= 0 || beyond * beyond <= radius_ * radius_ * distance_squared;
}

template <typename Convex>
Coverage Rasterizer::CoverConvex(const Convex& convex, const Cube& cube) const {
  if (!Reaches(convex, cube.origin, cube.side())) return Coverage::kNone;
  // The grown shape is convex too, so it holds the cube if it holds its
  // corners.
  const Cube doubled{cube.origin, cube.level + 1};
  for (unsigned i = 0; i < 8; ++i) {
    if (!Reaches(convex, doubled.Child(i).origin, 0)) return Coverage::kPartial;
  }
  return Coverage::kFull;
}

template <typename Convex>
[[gnu::flatten]] void Rasterizer::DrawConvex(const Convex& convex,
                                             const Cube& chunk,
                                             ChunkVoxels& blocked) const {
  const VoxelBox near =
      grid_.VoxelsTouching(convex.bounds().Grown(radius_), chunk.voxels());
  if (near.empty()) return;
  const VoxelBox cells = chunk.CellsOver(near);
  const int coarseness = chunk.coarseness();
  ForEachVoxel(
      {cells.lo & -kLeafSide, cells.hi}, kLeafSide, [&](const Voxel& corner) {
        uint64_t& leaf = blocked.leaves[ChunkVoxels::LeafOf(corner)];
        if (leaf == ChunkVoxels::kFullLeaf) return;
        const Coverage coverage = CoverConvex(
            convex, {chunk.origin + (corner << coarseness), 2 + coarseness});
        if (coverage == Coverage::kFull) leaf = ChunkVoxels::kFullLeaf;
        if (coverage != Coverage::kPartial) return;
        ForEachVoxel(cells.Clipped({corner, corner + kLeafSide}), 1,
                     [&](const Voxel& cell) {
                       const uint64_t bit = ChunkVoxels::BitOf(cell);
                       if ((leaf & bit) == 0 &&
                           Reaches(convex, chunk.origin + (cell << coarseness),
                                   1 << coarseness)) {
                         leaf |= bit;
                       }
                     });
      });
}

Coverage Rasterizer::Cover(const Triangle& triangle, const Cube& cube) const {
  const Aabb bounds = triangle.bounds();
  const Aabb surroundings = Surroundings(cube);
  if (!bounds.Touches(surroundings)) return Coverage::kNone;
  const double side = cube.side() * grid_.voxel_size();
  if (MaxComponent(bounds.size()) + 2 * radius_ < side) {
    return Coverage::kPartial;
  }
  return CoverConvex(Facet(triangle), cube);
}

Coverage Rasterizer::Cover(const Solid& solid, const Cube& cube) const {
  const Aabb surroundings = Surroundings(cube);
  if (!solid.bounds().Touches(surroundings)) return Coverage::kNone;
  if (const auto round = solid.AsRound()) {
    return CoverConvex(RoundShape{solid, *round}, cube);
  }
  if (solid.form()->is_convex()) return CoverConvex(solid, cube);
  const auto reaches = [&](const Triangle& triangle) {
    return Cover(triangle, cube) != Coverage::kNone;
  };
  return solid.AnyTriangleIn(surroundings, reaches) ? Coverage::kPartial
                                                    : Coverage::kNone;
}

Coverage Rasterizer::Cover(const Aabb& block, const Cube& cube) const {
  const BlockTest test(block, grid_, radius_);
  if (!test.Blocks(cube.voxels())) return Coverage::kNone;
  bool corners_blocked = true;
  ForEachVoxel(cube.voxels(), cube.side() - 1, [&](const Voxel& corner) {
    corners_blocked = corners_blocked && test.Blocks({corner, corner + 1});
  });
  return corners_blocked ? Coverage::kFull : Coverage::kPartial;
}

Coverage Rasterizer::Cover(const VoxelModel& model, const Cube& cube) {
  if (model.ListsAnyIn(cube)) return Coverage::kPartial;
  return model.lists_free_cells ? Coverage::kFull : Coverage::kNone;
}

void Rasterizer::Draw(const VoxelModel& model, const Cube& chunk,
                      ChunkVoxels& blocked) {
  blocked |= model.SolidCellsOf(chunk);
}

void Rasterizer::Draw(const Triangle& triangle, const Cube& chunk,
                      ChunkVoxels& blocked) const {
  DrawConvex(Facet(triangle), chunk, blocked);
}

void Rasterizer::Draw(const Solid& solid, const Cube& chunk,
                      ChunkVoxels& blocked) const {
  if (const auto round = solid.AsRound()) {
    DrawConvex(RoundShape{solid, *round}, chunk, blocked);
    return;
  }
  if (solid.form()->is_convex()) {
    DrawConvex(solid, chunk, blocked);
    return;
  }
  const Aabb surroundings = Surroundings(chunk);
  solid.AnyTriangleIn(surroundings, [&](const Triangle& triangle) {
    if (triangle.bounds().Touches(surroundings)) Draw(triangle, chunk, blocked);
    return false;
  });
}

void Rasterizer::Draw(const Aabb& block, const Cube& chunk,
                      ChunkVoxels& blocked) const {
  const BlockTest test(block, grid_, radius_);
  const VoxelBox near =
      grid_.VoxelsTouching(block.Grown(radius_), chunk.voxels());
  if (near.empty()) return;
  ForEachVoxel(chunk.CellsOver(near), 1, [&](const Voxel& cell) {
    if (test.Blocks(chunk.VoxelsOf({cell, cell + 1}))) blocked.Set(cell);
  });
}

}  // namespace airlane
