// For code that descends two trees side by side, to make a third.
#pragma once

#include "engine/octree/node.h"

namespace airlane {

inline bool IsOpen(const NodePtr& node) {
  return node != nullptr && node->is_open();
}

// The eight children of a node. A blocked or open node stores none, so it gets
// children like itself: null, or one shared open node that is marked as
// rebuilt.
class ChildrenOf {
 public:
  explicit ChildrenOf(const NodePtr& whole) : whole_(whole) {
    if (!IsOpen(whole)) return;
    part_ = whole->is_baked()
                ? MakeOpenNode({whole->boxes.begin | kRebuiltFlag})
                : whole;
  }

  const NodePtr& operator[](unsigned index) const {
    return whole_ != nullptr && whole_->is_branch() ? whole_->children()[index]
                                                    : part_;
  }

 private:
  const NodePtr& whole_;
  NodePtr part_;
};

}  // namespace airlane
