#include "engine/graph/view.h"

#include <bit>

#include "engine/octree/region_tree.h"

namespace airlane {
namespace {

// Descends a view's tree and the baked tree side by side, round one box, to
// find the neighbours that differ from the baked lists.
struct DifferenceWalk {
  // `baked` is null where the bake listed nothing for the box.
  void Descend(const Subtree& live, const Node* baked) const {
    const bool both_branch =
        live.is_branch() && baked != nullptr && baked->is_branch();
    if (baked != nullptr && !both_branch) {
      neighbours.replaced.push_back(baked->boxes);
    }
    if (!live.is_branch()) {
      if (live.node != nullptr) AddBoxesOf(live);
      return;
    }
    live.ForEachChildBeside(box, [&](unsigned i) {
      const Node* below = both_branch ? baked->children()[i].get() : nullptr;
      if (live.node->children()[i].get() != below) {
        Descend(live.Child(i), below);
      }
    });
  }

  void AddBoxesOf(const Subtree& leaf) const {
    const VoxelBox cube = leaf.cube.voxels();
    const bool is_home = cube.Overlaps(box);
    if (leaf.node->is_open()) {
      const Box whole{cube.Clipped(tree.extent()), leaf.node->boxes.begin};
      if (!is_home) neighbours.others.push_back(whole);
    } else if (is_home) {
      const LocalBox own(leaf.cube.CellsOver(box));
      AddBoxesIf(leaf,
                 [&](LocalBox other) { return own.SharesFaceWith(other); });
    } else {
      // The voxels just across the face.
      const LocalBox beyond(
          leaf.cube.CellsOver({glm::clamp(box.lo, cube.lo, cube.hi - 1),
                               glm::clamp(box.hi, cube.lo + 1, cube.hi)}));
      AddBoxesIf(leaf, [&](LocalBox other) { return beyond.Overlaps(other); });
    }
  }

  // Which boxes pass is unpredictable, so the results are gathered into a bit
  // mask without branches.
  template <typename Test>
  void AddBoxesIf(const Subtree& chunk, Test test) const {
    const std::vector<LocalBox>& boxes = chunk.node->chunk()->boxes;
    for (size_t first = 0; first < boxes.size(); first += 64) {
      uint64_t passed = 0;
      for (size_t i = std::min(first + 64, boxes.size()); i-- > first;) {
        passed = passed << 1 | (test(boxes[i]) ? 1U : 0U);
      }
      for (; passed != 0; passed &= passed - 1) {
        neighbours.others.push_back(
            tree.BoxOf(*chunk.node, chunk.cube,
                       first + static_cast<size_t>(std::countr_zero(passed))));
      }
    }
  }

  const Octree& tree;
  const VoxelBox& box;
  Neighbours& neighbours;
};

}  // namespace

bool View::Connects(const Box& a, const Box& b, Interrupt interrupt) const {
  const absl::StatusOr<RegionTree> regions = RegionTree::Of(tree_, interrupt);
  return regions.ok() && regions->Connects(a.voxels.lo, b.voxels.lo);
}

void View::ForEachNeighbour(const Box& box,
                            absl::FunctionRef<void(const Box&)> visit) const {
  Neighbours neighbours;
  GetNeighbours(box, neighbours);
  for (const Link link : neighbours.baked) {
    if (!neighbours.IsReplaced(link.id())) {
      visit(layer_->graph().box(link.id()));
    }
  }
  for (const Box& other : neighbours.others) visit(other);
}

void View::AddDifferences(const Box& box, Neighbours& neighbours) const {
  // Go straight down to the smallest cube that holds the box and all the voxels
  // that touch it.
  const VoxelBox round = box.voxels.Grown(1).Clipped(tree_.extent());
  const Voxel apart = round.lo ^ (round.hi - 1);
  const int level = static_cast<int>(
      std::bit_width(static_cast<unsigned>(apart.x | apart.y | apart.z)));
  const Node* live = tree_.root().get();
  const Node* baked = box.is_baked() ? layer_->tree().root().get() : nullptr;
  int at = tree_.cube().level;
  while (at > level && live != baked && live->is_branch()) {
    const unsigned child = ChildAt(round.lo, --at);
    live = live->children()[child].get();
    if (baked != nullptr) baked = baked->children()[child].get();
  }
  if (live == baked) return;
  DifferenceWalk{tree_, box.voxels, neighbours}.Descend(
      {live, {round.lo >> at << at, at}}, baked);
}

}  // namespace airlane
