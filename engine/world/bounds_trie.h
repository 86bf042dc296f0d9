// The spatial index behind SolidTable.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>

#include "absl/strings/string_view.h"
#include "engine/geometry/vec.h"
#include "engine/world/edit.h"

namespace airlane {

// A bounding volume hierarchy that is cheap to copy and to change: a binary
// trie over the Morton order of its entries' centres. Its shape depends on its
// entries alone, so the order of a query's visits does not depend on the order
// of the edits.
//
// Copies share their nodes. Change a copy only while its original is alive, and
// before any other thread sees the copy.
class BoundsTrie {
 public:
  struct Entry {
    const void* item;
    absl::string_view name;  // Unique. It must outlast the entry.
    Aabb bounds;
    uint64_t tag_bits;
  };

  // A 64-bit mask with one bit set for each tag. Tags may share a bit.
  static uint64_t BitsOf(const Tags& tags);

  void Insert(const Entry& entry) { Insert(entry, root_); }
  void Erase(const Entry& entry) { Erase(entry, root_); }

  // Visits the items that pass test(bounds, tag_bits). The test also prunes
  // subtrees, so it must pass the union of several entries if it passes any one
  // of them.
  template <typename Test, typename Visit>
  void ForEach(Test test, Visit visit) const {
    if (root_ != nullptr) ForEach(*root_, test, visit);
  }

  // See BoundsIndex::Descend().
  template <typename Seeker, typename Visit>
  void Descend(const Seeker& seeker, Visit visit) const {
    if (root_ != nullptr && seeker.Bound(root_->all.bounds) < seeker.score()) {
      Descend(*root_, seeker, visit);
    }
  }

 private:
  struct Node;
  using NodePtr = std::shared_ptr<Node>;
  struct Node {
    bool is_leaf() const { return halves[0] == nullptr; }

    // A leaf's entry. A fork has the name and the centre of its first leaf, and
    // the bounds and the tags of all.
    Entry all;
    Vec3 center;

    size_t bit = 0;  // The first key bit in which its two halves differ.
    std::array<NodePtr, 2> halves{};
  };

  static void Insert(const Entry& entry, NodePtr& node);
  static void Erase(const Entry& entry, NodePtr& node);
  static Node& Own(NodePtr& node);
  static void Refit(Node& fork);

  template <typename Test, typename Visit>
  static void ForEach(const Node& node, Test& test, Visit& visit) {
    if (!test(node.all.bounds, node.all.tag_bits)) return;
    if (node.is_leaf()) {
      visit(node.all.item);
      return;
    }
    for (const NodePtr& half : node.halves) ForEach(*half, test, visit);
  }

  template <typename Seeker, typename Visit>
  static void Descend(const Node& node, const Seeker& seeker, Visit& visit) {
    if (node.is_leaf()) {
      visit(node.all.item);
      return;
    }
    const double first = seeker.Bound(node.halves[0]->all.bounds);
    const double second = seeker.Bound(node.halves[1]->all.bounds);
    const size_t likelier = first <= second ? 0 : 1;
    if (std::min(first, second) < seeker.score()) {
      Descend(*node.halves[likelier], seeker, visit);
    }
    if (std::max(first, second) < seeker.score()) {
      Descend(*node.halves[1 - likelier], seeker, visit);
    }
  }

  NodePtr root_;
};

}  // namespace airlane
