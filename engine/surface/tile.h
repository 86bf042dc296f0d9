// A square of columns, with every storey in it: the unit in which walkable
// ground is baked and rebuilt. All of this is immutable once it is made.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <vector>

#include "engine/base/invariant.h"
#include "engine/surface/slabs.h"

namespace airlane {

inline constexpr int kTileBits = 5;

// A tile's coordinates count tiles, but use the types Column and Rect too.
inline Rect ColumnsOf(const Column& tile) {
  return {tile << kTileBits, (tile + 1) << kTileBits};
}
inline Rect TilesOver(const Rect& columns) {
  if (columns.empty()) return {};
  return {columns.lo >> kTileBits, ((columns.hi - 1) >> kTileBits) + 1};
}

// Orders tiles by their coordinates, for sets and maps.
struct TileOrder {
  bool operator()(const Column& a, const Column& b) const {
    return a.x != b.x ? a.x < b.x : a.y < b.y;
  }
};

// The part of a tile that does not depend on its neighbours.
struct Floors {
  CellGrid grid;
  std::vector<Slab> slabs;
};
using FloorsPtr = std::shared_ptr<const Floors>;

// The way from one slab into another.
struct Gate {
  Box into;
  Column first;   // The first of the row of columns that the gate leaves from.
  int16_t width;  // The length of that row.
  uint8_t side;   // The side by which it leaves those columns.
};

class Tile {
 public:
  // `beside` holds the floors of the tile on each side, or null.
  Tile(FloorsPtr floors, const std::array<const Floors*, kSides>& beside,
       const Gait& gait);

  const FloorsPtr& floors() const { return floors_; }
  const CellGrid& grid() const { return floors_->grid; }
  const std::vector<Slab>& slabs() const { return floors_->slabs; }

  // The slab's cell in one of its columns.
  const FloorCell& CellOf(uint32_t slab, const Column& column) const {
    AIRLANE_ASSERT(slabs()[slab].rect.Contains(column));
    return *std::ranges::find(grid().At(column), slab, &FloorCell::slab);
  }

  // One gate for each neighbouring slab.
  std::span<const Gate> GatesOf(uint32_t slab) const {
    return {gates_.data() + first_gates_[slab],
            gates_.data() + first_gates_[slab + 1]};
  }

  size_t MemoryBytes() const;

 private:
  void AddGates(uint32_t slab, size_t side, const Floors& beyond,
                const Gait& gait);

  FloorsPtr floors_;
  std::vector<uint32_t> first_gates_ = {0};
  std::vector<Gate> gates_;
};
using TilePtr = std::shared_ptr<const Tile>;

}  // namespace airlane
