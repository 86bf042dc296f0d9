#pragma once

#include <memory>

#include "engine/octree/octree.h"

namespace ompl::geometric {
class SimpleSetup;
}  // namespace ompl::geometric

namespace airlane {

// OMPL's RRTConnect and its simplifier, with their default settings. They check
// points and motions with the engine's own exact tests. The tree must outlive
// it.
class OmplPeer {
 public:
  explicit OmplPeer(const Octree& tree);

  // In voxels. Infinite if it finds no route within half a second.
  double Length(const GridPoint& start, const GridPoint& goal);

 private:
  std::shared_ptr<ompl::geometric::SimpleSetup> setup_;
};

}  // namespace airlane
