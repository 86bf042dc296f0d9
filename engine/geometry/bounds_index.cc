#include "engine/geometry/bounds_index.h"

#include <algorithm>
#include <span>

namespace airlane {

BoundsIndex::BoundsIndex(size_t count,
                         absl::FunctionRef<Aabb(size_t)> bounds_of)
    : items_(count) {
  std::vector<Aabb> bounds(count);
  for (uint32_t i = 0; i < count; ++i) {
    items_[i] = i;
    bounds[i] = bounds_of(i);
  }
  Build({0, 0, count}, bounds);
  nodes_.shrink_to_fit();
}

void BoundsIndex::Build(const Range& range, const std::vector<Aabb>& bounds) {
  const auto items =
      std::span(items_).subspan(range.begin, range.end - range.begin);
  Aabb all;
  for (const uint32_t item : items) all.Include(bounds[item]);
  if (nodes_.size() <= range.node) nodes_.resize(range.node + 1);
  nodes_[range.node] = all;
  if (range.is_leaf()) return;

  int axis = 0;
  while (all.size()[axis] < MaxComponent(all.size())) ++axis;
  std::nth_element(items.begin(), items.begin() + std::ssize(items) / 2,
                   items.end(), [&](uint32_t a, uint32_t b) {
                     return bounds[a].center()[axis] < bounds[b].center()[axis];
                   });
  Build(range.left(), bounds);
  Build(range.right(), bounds);
}

template <typename Touches>
bool BoundsIndex::Any(const Range& range, Touches touches, Test test) const {
  if (items_.empty() || !touches(nodes_[range.node])) return false;
  if (!range.is_leaf()) {
    return Any(range.left(), touches, test) ||
           Any(range.right(), touches, test);
  }
  for (size_t i = range.begin; i < range.end; ++i) {
    if (test(items_[i])) return true;
  }
  return false;
}

bool BoundsIndex::AnyAlong(const Vec3& from, const Vec3& to, double reach,
                           Test test) const {
  const auto touches = [&](const Aabb& bounds) {
    return bounds.Grown(reach).IsCrossedBy(from, to);
  };
  return Any({0, 0, items_.size()}, touches, test);
}

bool BoundsIndex::AnyIn(const Aabb& box, Test test) const {
  const auto touches = [&](const Aabb& bounds) { return bounds.Touches(box); };
  return Any({0, 0, items_.size()}, touches, test);
}

size_t BoundsIndex::MemoryBytes() const {
  return items_.capacity() * sizeof(uint32_t) +
         nodes_.capacity() * sizeof(Aabb);
}

}  // namespace airlane
