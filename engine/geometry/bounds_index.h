// A bounding volume hierarchy (BVH), for finding items by their position.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "engine/geometry/vec.h"

namespace airlane {

// Items are identified by their index. The BVH's size depends on the number of
// items, not on the voxel size. Immutable, so any thread may query it.
class BoundsIndex {
 public:
  BoundsIndex() = default;

  // Smaller leaves make queries faster, and take more memory.
  BoundsIndex(size_t count, absl::FunctionRef<Aabb(size_t)> bounds_of,
              size_t leaf_size = 16);

  using Test = absl::FunctionRef<bool(size_t)>;

  // Whether `test` returns true for any item. The candidates are all items
  // whose bounds are within `reach` of the segment, and perhaps a few more.
  bool AnyAlong(const Vec3& from, const Vec3& to, double reach,
                Test test) const;

  // The same for the items whose bounds touch `box`.
  bool AnyIn(const Aabb& box, Test test) const;

  // A branch-and-bound search: visits the items that may beat the query's
  // score, the more promising ones first. The query needs Bound() and score(),
  // as a Probe has.
  template <typename Query, typename Visit>
  void Descend(const Query& query, Visit visit) const {
    if (!items_.empty() && query.Bound(nodes_[0]) < query.score()) {
      Descend({0, 0, items_.size()}, query, visit);
    }
  }

  // All the items, ordered so that neighbours in the list are close in space.
  std::span<const uint32_t> order() const { return items_; }

  size_t MemoryBytes() const;

 private:
  // Node n has the children 2n + 1 and 2n + 2, which halve its items.
  struct Range {
    size_t node;
    size_t begin;
    size_t end;

    Range left() const { return {2 * node + 1, begin, (begin + end) / 2}; }
    Range right() const { return {2 * node + 2, (begin + end) / 2, end}; }
  };

  struct Item;

  bool IsLeaf(const Range& range) const {
    return range.end - range.begin <= leaf_size_;
  }

  // Returns the bounds of the range's node.
  Aabb Build(const Range& range, std::vector<Item>& items,
             absl::FunctionRef<Aabb(size_t)> bounds_of);
  template <typename Touches>
  bool Any(const Range& range, Touches touches, Test test) const;

  template <typename Query, typename Visit>
  void Descend(const Range& range, const Query& query, Visit& visit) const {
    if (IsLeaf(range)) {
      for (size_t i = range.begin; i < range.end; ++i) visit(size_t{items_[i]});
      return;
    }
    const double left = query.Bound(nodes_[range.left().node]);
    const double right = query.Bound(nodes_[range.right().node]);
    if (std::min(left, right) < query.score()) {
      Descend(left <= right ? range.left() : range.right(), query, visit);
    }
    if (std::max(left, right) < query.score()) {
      Descend(left <= right ? range.right() : range.left(), query, visit);
    }
  }

  size_t leaf_size_ = 1;
  std::vector<uint32_t> items_;
  std::vector<Aabb> nodes_;
};

}  // namespace airlane
