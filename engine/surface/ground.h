// The walkable ground of one walker: its navigation mesh.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "engine/base/interrupt.h"
#include "engine/base/invariant.h"
#include "engine/surface/tile_map.h"

namespace airlane {

// Refers to a floor cell, with its tile and column. Valid as long as its
// Ground.
struct Stance {
  const Slab& slab() const { return tile->slabs()[cell->slab]; }

  const Tile* tile = nullptr;
  const FloorCell* cell = nullptr;
  Column column{0};
};

// A point on the ground, at least kInset inside its cell.
struct Footing {
  Stance stance;
  GridPoint point{0};
};

// All the places where one walker may stand, in grid space. Immutable and cheap
// to copy, so any thread may query it.
class Ground {
 public:
  struct Totals {
    size_t cells = 0;
    size_t slabs = 0;
    size_t bytes = 0;
  };

  // Starts with no tiles. `extent` is the box of all the map's voxels.
  Ground(const Gait& gait, const Axes& axes, const Cube& root,
         const VoxelBox& extent)
      : gait_(gait), axes_(axes), extent_(axes.Flat(extent)), tiles_(root) {}

  // Returns a copy in which these tiles have new floors. Null removes a tile.
  using Change = std::pair<Column, FloorsPtr>;
  Ground With(std::span<const Change> changes, int threads) const;

  const Gait& gait() const { return gait_; }
  const Axes& axes() const { return axes_; }
  const Rect& extent() const { return extent_; }
  const TileMap& tiles() const { return tiles_; }
  const Totals& totals() const { return totals_; }

  // `slab` is the box of one of this ground's slabs.
  const Tile& TileOf(const Box& slab) const {
    return *tiles_.At(axes_.Flat(slab.voxels).lo >> kTileBits);
  }
  std::span<const Gate> GatesOf(const Box& slab) const {
    return TileOf(slab).GatesOf(slab.slab_index());
  }

  // The two slabs must be neighbours.
  const Gate& GateBetween(const Box& from, const Box& to) const {
    const std::span<const Gate> gates = GatesOf(from);
    const auto gate =
        std::ranges::find(gates, to.voxels.lo,
                          [](const Gate& each) { return each.into.voxels.lo; });
    AIRLANE_ASSERT(gate != gates.end());
    return *gate;
  }

  // The place in a slab, or in a cell, that is nearest to `point` in the plan.
  Footing FootingIn(const Box& slab, const PlanPoint& point) const;
  Footing FootingIn(const Stance& stance, const PlanPoint& point) const;

  // Moves to the cell that is joined on that side. False if there is none.
  bool Step(Stance& stance, size_t side) const {
    const Column next = stance.column + StepTo(side);
    const Tile* tile = stance.tile->grid().rect.Contains(next)
                           ? stance.tile
                           : tiles_.At(next >> kTileBits);
    if (tile == nullptr) return false;
    const FloorCell* cell =
        gait_.JoinedAmong(*stance.cell, tile->grid().At(next));
    if (cell != nullptr) stance = {tile, cell, next};
    return cell != nullptr;
  }

  // The nearest ground straight below the point, by up to `drop` voxels, or
  // above it by up to `lift`.
  std::optional<Footing> Under(const GridPoint& point, double drop,
                               double lift) const;

  // Passes the nearest point of each cell within `reach` to `accept`, nearest
  // first, and returns the first that it accepts. Skips the slabs that are not
  // `wanted`. Returns nothing if it is interrupted.
  std::optional<Footing> Nearest(const GridPoint& point, double reach,
                                 absl::FunctionRef<bool(const Box&)> wanted,
                                 absl::FunctionRef<bool(const Footing&)> accept,
                                 Interrupt interrupt) const;

  // Whether there is a walk between two slabs. The first call runs Label(),
  // which finds the connected component of every slab.
  bool Connects(const Box& a, const Box& b) const;
  bool is_labelled() const { return labels_->done; }
  void Label() const;

 private:
  struct Labels {
    std::once_flag once;
    std::atomic<bool> done = false;
    // A slab's entry in `components` is at its tile's first, plus its index.
    absl::flat_hash_map<const Tile*, size_t> firsts;
    std::vector<uint32_t> components;
  };

  uint32_t& ComponentOf(const Box& slab) const {
    return labels_
        ->components[labels_->firsts.at(&TileOf(slab)) + slab.slab_index()];
  }

  Gait gait_;
  Axes axes_;
  Rect extent_;
  TileMap tiles_;
  Totals totals_;
  std::shared_ptr<Labels> labels_ = std::make_shared<Labels>();
};

}  // namespace airlane
