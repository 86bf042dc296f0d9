// The copy-on-write container for a ground's tiles.
#pragma once

#include <algorithm>
#include <array>
#include <memory>

#include "engine/surface/tile.h"

namespace airlane {

// Tiles by their coordinates, in a sparse tree. Copies share their nodes, so a
// copy is cheap and changing it leaves the original alone.
class TileMap {
 public:
  // For the tiles over `root`, which starts at the origin.
  explicit TileMap(const Cube& root)
      : top_shift_(std::max(0, root.level - kTileBits - 1) / kBits * kBits) {}

  // Null if there is none.
  const Tile* At(const Column& tile) const {
    if (((tile.x | tile.y) >> (top_shift_ + kBits)) != 0) return nullptr;
    const void* below = root_.get();
    for (int shift = top_shift_; shift >= 0 && below != nullptr;
         shift -= kBits) {
      below = (*static_cast<const Branch*>(below))[SlotOf(tile >> shift)].get();
    }
    return static_cast<const Tile*>(below);
  }

  void Set(const Column& tile, const TilePtr& value) {
    root_ = With(root_, top_shift_, tile, value);
  }

  // The order depends on the tiles' coordinates alone.
  template <typename Visit>
  void ForEachIn(const Rect& tiles, Visit visit) const {
    Descend(root_, top_shift_ + kBits, Column(0), tiles, visit);
  }

 private:
  static constexpr int kBits = 3;
  static constexpr int kSide = 1 << kBits;

  // Points to a Tile in the lowest branches, and otherwise to a Branch.
  using Slot = std::shared_ptr<const void>;
  using Branch = std::array<Slot, size_t{kSide} * kSide>;

  static size_t SlotOf(const Column& at) {
    return Rect{Column(0), Column(kSide)}.IndexOf(at & (kSide - 1));
  }

  static Slot With(const Slot& branch, int shift, const Column& tile,
                   const TilePtr& value) {
    if (shift < 0) return value;
    const auto copy = branch == nullptr
                          ? std::make_shared<Branch>()
                          : std::make_shared<Branch>(
                                *static_cast<const Branch*>(branch.get()));
    Slot& slot = (*copy)[SlotOf(tile >> shift)];
    slot = With(slot, shift - kBits, tile, value);
    return copy;
  }

  // The slot covers 2^level tiles a side.
  template <typename Visit>
  static void Descend(const Slot& slot, int level, const Column& origin,
                      const Rect& tiles, Visit& visit) {
    const Rect within = tiles.Clipped({origin, origin + (1 << level)});
    if (slot == nullptr || within.empty()) return;
    if (level == 0) {
      visit(*static_cast<const Tile*>(slot.get()));
      return;
    }
    const int shift = level - kBits;
    Rect{within.lo >> shift, ((within.hi - 1) >> shift) + 1}.ForEach(
        [&](const Column& at) {
          Descend((*static_cast<const Branch*>(slot.get()))[SlotOf(at)], shift,
                  at << shift, tiles, visit);
        });
  }

  int top_shift_;
  Slot root_;
};

}  // namespace airlane
