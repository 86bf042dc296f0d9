// A cursor for recursing down an octree.
#pragma once

#include <bit>

#include "engine/octree/node.h"

namespace airlane {

// A node and its cube. The node is null if the whole cube is blocked.
struct Subtree {
  bool is_branch() const { return node != nullptr && node->is_branch(); }
  Subtree Child(unsigned index) const {
    return {node->children()[index].get(), cube.Child(index)};
  }

  // Calls visit(index) for each child that overlaps `box` or shares part of a
  // face with it.
  template <typename Visit>
  void ForEachChildBeside(const VoxelBox& box, Visit visit) const {
    const int side = cube.side();
    const auto halves = [&](int axis, unsigned low, int reach) {
      const int lo = box.lo[axis] - reach - cube.origin[axis];
      const int hi = box.hi[axis] + reach - cube.origin[axis];
      return (lo < side / 2 && hi > 0 ? low : 0U) |
             (hi > side / 2 && lo < side ? low ^ 0xffU : 0U);
    };
    const unsigned x = halves(0, 0x55, 0);
    const unsigned y = halves(1, 0x33, 0);
    const unsigned z = halves(2, 0x0f, 0);
    for (unsigned left = (halves(0, 0x55, 1) & y & z) |
                         (x & halves(1, 0x33, 1) & z) |
                         (x & y & halves(2, 0x0f, 1));
         left != 0; left &= left - 1) {
      visit(static_cast<unsigned>(std::countr_zero(left)));
    }
  }

  const Node* node = nullptr;
  Cube cube;
};

}  // namespace airlane
