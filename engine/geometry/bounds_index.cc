#include "engine/geometry/bounds_index.h"

#include <algorithm>
#include <span>

namespace airlane {

// Kept small, because the build spends its time moving items about. Centres
// only steer the splits, so floats are precise enough.
struct BoundsIndex::Item {
  glm::vec3 center;
  uint32_t index;
};

BoundsIndex::BoundsIndex(size_t count,
                         absl::FunctionRef<Aabb(size_t)> bounds_of,
                         size_t leaf_size)
    : leaf_size_(leaf_size), items_(count) {
  if (count == 0) return;
  const Vec3 origin = bounds_of(0).center();
  std::vector<Item> items(count);
  for (uint32_t i = 0; i < count; ++i) {
    items[i] = {glm::vec3(bounds_of(i).center() - origin), i};
  }
  Build({0, 0, count}, items, bounds_of);
  nodes_.shrink_to_fit();
}

Aabb BoundsIndex::Build(const Range& range, std::vector<Item>& items,
                        absl::FunctionRef<Aabb(size_t)> bounds_of) {
  Aabb all;
  if (IsLeaf(range)) {
    for (size_t i = range.begin; i < range.end; ++i) {
      all.Include(bounds_of(items_[i] = items[i].index));
    }
  } else {
    const auto part =
        std::span(items).subspan(range.begin, range.end - range.begin);
    glm::vec3 lo = part.front().center;
    glm::vec3 hi = lo;
    for (const Item& item : part) {
      lo = glm::min(lo, item.center);
      hi = glm::max(hi, item.center);
    }
    int axis = 0;
    while ((hi - lo)[axis] < MaxComponent(hi - lo)) ++axis;
    std::nth_element(part.begin(), part.begin() + std::ssize(part) / 2,
                     part.end(), [axis](const Item& a, const Item& b) {
                       return a.center[axis] < b.center[axis];
                     });
    all = Build(range.left(), items, bounds_of);
    all.Include(Build(range.right(), items, bounds_of));
  }
  if (nodes_.size() <= range.node) nodes_.resize(range.node + 1);
  return nodes_[range.node] = all;
}

template <typename Touches>
bool BoundsIndex::Any(const Range& range, Touches touches, Test test) const {
  if (items_.empty() || !touches(nodes_[range.node])) return false;
  if (!IsLeaf(range)) {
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
