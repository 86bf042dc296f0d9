// Bakes a vast level one tile at a time, so that only one tile's voxels are
// ever in memory. engine/format/tile_files.h is the way to use it.
#pragma once

#include <memory>

#include "engine/bake/map.h"
#include "engine/bake/pruner.h"

namespace airlane {

// One thread at a time.
class TileBaker {
 public:
  // The level and the options must outlive it. The tiles' width is rounded to a
  // power of two voxels.
  static absl::StatusOr<std::unique_ptr<TileBaker>> Create(
      const Level& level, const BakeOptions& options, double tile_size);

  const Grid& grid() const { return layout_->grid; }
  const Tiling& tiling() const { return tiling_; }
  const std::vector<double>& radii() const { return radii_; }
  bool has_ground() const { return layout_->terrain.has_value(); }

  // The geometry that can block any of the tile.
  Level LevelOf(const MapTile& tile) const;

  // Leaves the space under the ground free from now on.
  void KeepUnderside() { layout_->terrain.reset(); }

  // `level` must come from LevelOf(). ABORTED means that a route could lead
  // under the ground: call KeepUnderside(), and bake all the tiles again.
  absl::StatusOr<std::shared_ptr<const Map>> Bake(const MapTile& tile,
                                                  Level level) const;

  // The map that lists the tiles, once `tiling` has their hashes.
  absl::StatusOr<std::shared_ptr<const Map>> MakeFrame(Tiling tiling) const;

 private:
  TileBaker(const Level& level, const BakeOptions& options)
      : level_(level),
        options_(options),
        index_(level),
        plumb_(level, index_) {}

  Level WithoutGeometry() const;

  const Level& level_;
  const BakeOptions& options_;
  const LevelIndex index_;
  const PlumbLine plumb_;
  std::vector<double> radii_;
  std::optional<Layout> layout_;
  std::optional<Pruner> pruner_;
  Tiling tiling_;
};

}  // namespace airlane
