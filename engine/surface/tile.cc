#include "engine/surface/tile.h"

#include <algorithm>
#include <utility>

namespace airlane {

Tile::Tile(FloorsPtr floors, const std::array<const Floors*, kSides>& beside,
           const Gait& gait)
    : floors_(std::move(floors)) {
  for (uint32_t slab = 0; slab < slabs().size(); ++slab) {
    for (size_t side = 0; side < kSides; ++side) {
      const Column next = slabs()[slab].rect.Edge(side).lo + StepTo(side);
      const Floors* beyond =
          grid().rect.Contains(next) ? floors_.get() : beside[side];
      if (beyond != nullptr) AddGates(slab, side, *beyond, gait);
    }
    first_gates_.push_back(static_cast<uint32_t>(gates_.size()));
  }
  gates_.shrink_to_fit();
}

// Where two slabs are joined in several places, the widest is their gate.
void Tile::AddGates(uint32_t slab, size_t side, const Floors& beyond,
                    const Gait& gait) {
  const Rect edge = slabs()[slab].rect.Edge(side);
  const Column along = StepTo(1 - side % 2);
  const auto slab_beyond = [&](const Column& column) {
    const FloorCell* cell = gait.JoinedAmong(
        CellOf(slab, column), beyond.grid.At(column + StepTo(side)));
    return cell == nullptr ? CellGrid::kNone : cell->slab;
  };
  const auto first_gate = std::ssize(gates_);
  for (Column at = edge.lo; edge.Contains(at);) {
    const uint32_t other = slab_beyond(at);
    Gate gate{{}, at, 0, static_cast<uint8_t>(side)};
    for (; edge.Contains(at) && slab_beyond(at) == other; at += along) {
      ++gate.width;
    }
    if (other == CellGrid::kNone) continue;
    gate.into = beyond.slabs[other].box;
    const auto known = std::find_if(
        gates_.begin() + first_gate, gates_.end(),
        [&](const Gate& each) { return each.into.id == gate.into.id; });
    if (known == gates_.end()) {
      gates_.push_back(gate);
    } else if (gate.width > known->width) {
      *known = gate;
    }
  }
}

size_t Tile::MemoryBytes() const {
  return sizeof(Tile) + sizeof(Floors) +
         (grid().starts.capacity() + first_gates_.capacity()) *
             sizeof(uint32_t) +
         grid().cells.capacity() * sizeof(FloorCell) +
         slabs().capacity() * sizeof(Slab) + gates_.capacity() * sizeof(Gate);
}

}  // namespace airlane
