#include "engine/world/chunk_painter.h"

#include <bit>
#include <numbers>

namespace airlane {
namespace {

constexpr double kHalfDiagonal = std::numbers::sqrt3 / 2;

ChunkVoxels Both(ChunkVoxels a, const ChunkVoxels& b) {
  for (size_t i = 0; i < a.leaves.size(); ++i) a.leaves[i] &= b.leaves[i];
  return a;
}

// The cells of `cells` whose centres pass the test.
ChunkVoxels Where(const Grid& grid, const Cube& chunk, const ChunkVoxels& cells,
                  absl::FunctionRef<bool(const Vec3&)> test) {
  ChunkVoxels passed;
  ForEachVoxel(
      Cube().voxels(), ChunkVoxels::kLeafSide, [&](const Voxel& corner) {
        for (uint64_t left = cells.leaves[ChunkVoxels::LeafOf(corner)];
             left != 0; left &= left - 1) {
          const int bit = std::countr_zero(left);
          const Voxel cell = corner + Voxel(bit & 3, bit >> 2 & 3, bit >> 4);
          if (test(grid.ToWorld(chunk.VoxelsOf({cell, cell + 1}).center()))) {
            passed.Set(cell);
          }
        }
      });
  return passed;
}

}  // namespace

ChunkPainter::ChunkPainter(const Map& baked, const AlteredLevel& level,
                           double radius)
    : grid_(baked.grid()),
      level_(level),
      cell_(baked.level().voxels ? baked.level().voxels->cell_size : 0),
      radius_(radius + baked.level().triangle_error),
      exact_(grid_, radius),
      padded_(grid_, radius_) {}

double ChunkPainter::ReachIn(const Cube& cube) const {
  const double cell =
      std::min(grid_.coarsest_voxel_size(),
               std::ldexp(grid_.voxel_size(), cube.coarseness()));
  return radius_ + (kHalfDiagonal - 0.5 + kWeld) * cell;
}

Aabb ChunkPainter::Surroundings(const Cube& cube) const {
  return grid_.ToWorld(cube.voxels()).Grown(ReachIn(cube));
}

bool ChunkPainter::IsNearHole(const Cube& cube) const {
  const Aabb around = Surroundings(cube);
  bool any = std::ranges::any_of(level_.hidden(), [&](const auto& each) {
    return each.bounds.Touches(around);
  });
  const Vec3 center = around.center();
  level_.alterations().holes.ForEachIn(around, [&](const Hole& hole) {
    any = any ||
          hole.solid.IsNear(center, center, glm::distance(center, around.lo));
  });
  return any;
}

bool ChunkPainter::IsNearPart(const Cube& cube) const {
  const Aabb box = grid_.ToWorld(cube.voxels());
  return level_.IsPartNear(box.center(),
                           glm::distance(box.center(), box.lo) + ReachIn(cube));
}

bool ChunkPainter::IsFilledByPart(const Cube& cube) const {
  const Vec3 center = grid_.ToWorld(cube.voxels().center());
  bool is_filled = false;
  const auto cover = [&](const Solid& solid) {
    is_filled = is_filled || exact_.Cover(solid, cube) == Coverage::kFull;
  };
  const auto skip = [](const auto& /*piece*/) {};
  level_.ForEachLeftIn({center, center}, AlteredLevel::kParts,
                       {skip, cover, skip}, skip);
  return is_filled;
}

bool ChunkPainter::IsEmptiedByHole(const Cube& cube) const {
  const Aabb box = grid_.ToWorld(cube.voxels());
  const double reach =
      glm::distance(box.center(), box.lo) + ReachIn(cube) + 2 * cell_;
  bool is_ship_near = false;
  level_.alterations().parts.ForEachIn(
      Surroundings(cube), [&](const Part& part) {
        is_ship_near = is_ship_near || part.kind == Part::Kind::kMoving;
      });
  return !is_ship_near && level_.IsInHole(box.center(), reach);
}

ChunkVoxels ChunkPainter::Paint(const Cube& chunk,
                                const ChunkVoxels& baked) const {
  const ChunkVoxels near = CellsNearHoles(chunk);
  const ChunkVoxels opened = Both(near, baked);
  ChunkVoxels blocked = Draw(chunk, AlteredLevel::kParts, near);
  blocked |= Both(baked, ~opened);
  if (opened == ChunkVoxels()) return blocked;
  blocked |= Both(opened, Draw(chunk, AlteredLevel::kBaked, opened));
  blocked |= StillPruned(chunk, Both(opened, ~blocked));
  return blocked;
}

ChunkVoxels ChunkPainter::CellsNearHoles(const Cube& chunk) const {
  const Rasterizer wide(grid_, ReachIn(chunk));
  const Aabb around = Surroundings(chunk);
  ChunkVoxels near;
  level_.alterations().holes.ForEachIn(
      around, [&](const Hole& hole) { wide.Draw(hole.solid, chunk, near); });
  for (const AlteredLevel::HiddenObject& each : level_.hidden()) {
    if (each.bounds.Touches(around)) wide.Draw(each.bounds, chunk, near);
  }
  return near;
}

ChunkVoxels ChunkPainter::Draw(const Cube& chunk, int sources,
                               const ChunkVoxels& opened) const {
  // The rasterizer skips cells that are already blocked, so those that do not
  // matter start that way.
  const ChunkVoxels skipped =
      sources == AlteredLevel::kBaked ? ~opened : ChunkVoxels();
  ChunkVoxels blocked = skipped;
  const auto draw_thin = [&](const Triangle& triangle) {
    padded_.Draw(triangle, chunk, blocked);
  };
  const auto draw = [&](const auto& piece) {
    exact_.Draw(piece, chunk, blocked);
  };
  // The triangles of a solid that is cut are only its surface.
  const auto fill = [&](const Solid& solid) {
    ChunkVoxels whole = skipped;
    exact_.Draw(solid, chunk, whole);
    blocked |= Both(whole, ~opened);
    blocked |= Where(grid_, chunk, Both(whole, opened), [&](const Vec3& point) {
      return solid.Depth(point) > 0 && !level_.IsInHole(point, 0);
    });
  };
  level_.ForEachLeftIn(padded_.Surroundings(chunk), sources,
                       {draw_thin, draw, draw}, fill);
  return blocked;
}

ChunkVoxels ChunkPainter::StillPruned(const Cube& chunk,
                                      const ChunkVoxels& opened) const {
  ChunkVoxels drawn = ~opened;
  const auto draw_thin = [&](const Triangle& triangle) {
    padded_.Draw(triangle, chunk, drawn);
  };
  const auto draw = [&](const auto& piece) {
    exact_.Draw(piece, chunk, drawn);
  };
  level_.ForEachBakedIn(padded_.Surroundings(chunk), {draw_thin, draw, draw});
  const double depth = radius_ + std::ldexp(kHalfDiagonal * grid_.voxel_size(),
                                            chunk.coarseness());
  return Where(grid_, chunk, ~drawn, [&](const Vec3& point) {
    return !level_.IsInHole(point, depth) &&
           std::ranges::none_of(level_.hidden(), [&](const auto& each) {
             return each.inside != nullptr && each.bounds.Contains(point) &&
                    each.inside->Contain(point);
           });
  });
}

}  // namespace airlane
