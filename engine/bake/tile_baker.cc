#include "engine/bake/tile_baker.h"

#include <algorithm>
#include <numbers>

#include "engine/bake/bake_check.h"
#include "engine/bake/voxelize.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

absl::Status CheckTileable(const Level& level, const BakeOptions& options) {
  for (const auto& [has, what] :
       {std::pair(level.voxels != nullptr, "voxel files"),
        {!options.walkers.empty(), "walkers"},
        {!options.seeds.empty(), "seeds"},
        {options.plan.gap == Gap::kBlocked, "a blocked gap"}}) {
    if (has) {
      return absl::InvalidArgumentError(
          absl::StrCat("a level that is cut into tiles cannot have ", what));
    }
  }
  return absl::OkStatus();
}

// The indices of the items that touch the box, in rising order.
template <typename Item>
std::vector<size_t> IndicesIn(const BoundsIndex& index,
                              const std::vector<Item>& items, const Aabb& box) {
  std::vector<size_t> kept;
  index.AnyIn(box, [&](size_t i) {
    if (items[i].bounds().Touches(box)) kept.push_back(i);
    return false;
  });
  std::ranges::sort(kept);
  return kept;
}

// Where a run of the level's items lies among those that were kept.
TriangleRange RangeAmong(const std::vector<size_t>& kept,
                         const TriangleRange& range) {
  const auto first = std::ranges::lower_bound(kept, range.first);
  const auto end = std::ranges::lower_bound(kept, range.first + range.count);
  return {static_cast<size_t>(first - kept.begin()),
          static_cast<size_t>(end - first)};
}

}  // namespace

absl::StatusOr<std::unique_ptr<TileBaker>> TileBaker::Create(
    const Level& level, const BakeOptions& options, double tile_size) {
  AIRLANE_RETURN_IF_ERROR(CheckPositive("the tile size", tile_size));
  AIRLANE_ASSIGN_OR_RETURN(std::vector<double> radii,
                           CheckBake(level, options));
  AIRLANE_RETURN_IF_ERROR(CheckTileable(level, options));
  std::unique_ptr<TileBaker> baker(new TileBaker(level, options));
  baker->radii_ = std::move(radii);
  const int up = baker->plumb_.up();
  const Vec3 across =
      glm::max(options.bounds.value_or(level.Bounds()).size() / tile_size, 1.0);
  AIRLANE_ASSIGN_OR_RETURN(baker->layout_, LayOut(baker->plumb_, options,
                                                  across.x * across[3 - up]));
  const Grid& grid = baker->grid();
  if (grid.Extent(baker->radii_.back()).empty()) {
    return absl::InvalidArgumentError(
        "the bounds leave no room for the largest radius");
  }
  const double width = std::max(tile_size * std::numbers::sqrt2,
                                kChunkSide * grid.coarsest_voxel_size());
  AIRLANE_ASSIGN_OR_RETURN(
      baker->tiling_,
      Tiling::Create(
          grid, up,
          std::min(std::ilogb(width / grid.voxel_size()), grid.root().level)));
  baker->pruner_.emplace(baker->plumb_, *baker->layout_, options);
  return baker;
}

Level TileBaker::WithoutGeometry() const {
  Level level;
  level.triangle_error = level_.triangle_error;
  level.up = level_.up;
  level.engine = level_.engine;
  level.units = level_.units;
  return level;
}

Level TileBaker::LevelOf(const MapTile& tile) const {
  const Aabb near =
      grid()
          .ToWorld(tile.column)
          .Grown(radii_.back() + level_.triangle_error + grid().voxel_size());
  const std::vector<size_t> triangles =
      IndicesIn(index_.triangles, level_.triangles, near);
  const std::vector<size_t> solids =
      IndicesIn(index_.solids, level_.solids, near);
  Level level = WithoutGeometry();
  for (const size_t i : triangles) {
    level.triangles.push_back(level_.triangles[i]);
  }
  for (const size_t i : solids) level.solids.push_back(level_.solids[i]);
  for (const LevelObject& object : level_.objects) {
    const LevelObject part{object.name, RangeAmong(triangles, object.triangles),
                           RangeAmong(solids, object.solids)};
    if (part.triangles.count + part.solids.count > 0) {
      level.objects.push_back(part);
    }
  }
  return level;
}

absl::StatusOr<std::shared_ptr<const Map>> TileBaker::Bake(const MapTile& tile,
                                                           Level level) const {
  const Grid own_grid = Tiling::GridOf(grid(), tile);
  const auto interrupt = [&] {
    return options_.interrupt && options_.interrupt();
  };
  const Voxelizer voxelizer(level, own_grid, radii_.back(), tile.column);
  const size_t max_chunks =
      options_.memory_limit_bytes / kBakeBytesPerChunk / radii_.size();
  std::vector<Layer> layers;
  for (const double radius : radii_) {
    absl::StatusOr<Octree> drawn = voxelizer.Run(
        radius, max_chunks, options_.threads, [](double /*done*/) {},
        interrupt);
    if (absl::IsResourceExhausted(drawn.status())) {
      return absl::ResourceExhaustedError(absl::StrCat(
          tile.name, " does not fit in memory; make the tiles smaller"));
    }
    AIRLANE_RETURN_IF_ERROR(drawn.status());
    AIRLANE_ASSIGN_OR_RETURN(
        Octree tree,
        pruner_->Prune(*std::move(drawn), radius, interrupt, /*is_tile=*/true));
    AIRLANE_ASSIGN_OR_RETURN(
        Layer layer,
        Layer::Build(radius, std::move(tree), options_.threads, interrupt));
    layers.push_back(std::move(layer));
  }
  LevelIndex index(level);
  return std::make_shared<const Map>(std::move(level), std::move(index),
                                     own_grid, std::move(layers));
}

absl::StatusOr<std::shared_ptr<const Map>> TileBaker::MakeFrame(
    Tiling tiling) const {
  std::vector<Layer> layers;
  for (const double radius : radii_) {
    AIRLANE_ASSIGN_OR_RETURN(
        Layer layer,
        Layer::Build(radius, {nullptr, grid().root(), grid().Extent(radius)}, 1,
                     NeverInterrupt));
    layers.push_back(std::move(layer));
  }
  Level level = WithoutGeometry();
  LevelIndex index(level);
  return std::make_shared<const Map>(std::move(level), std::move(index), grid(),
                                     std::move(layers), std::move(tiling));
}

}  // namespace airlane
