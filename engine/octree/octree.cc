#include "engine/octree/octree.h"

#include <queue>

#include "absl/container/flat_hash_set.h"

namespace airlane {
namespace {

// A shared pointer's counts and the allocator's header.
constexpr size_t kBytesPerAllocation = 32;

size_t BytesOf(const NodeRegions* regions) {
  if (regions == nullptr) return 0;
  size_t bytes = sizeof(NodeRegions) + kBytesPerAllocation +
                 (regions->regions.capacity() - 1) * sizeof(Region) +
                 regions->owners.capacity() * sizeof(uint32_t);
  for (const FacePortals* face = regions->faces.get(); face != nullptr;
       face = face->next.get()) {
    bytes += sizeof(FacePortals) + 2 * kBytesPerAllocation;
  }
  return bytes;
}

void VisitNodes(const Node* node, const Cube& cube, const VoxelBox& extent,
                absl::FunctionRef<void(const Node*, const Cube&)> visit) {
  if (!cube.voxels().Overlaps(extent)) return;
  visit(node, cube);
  if (node == nullptr || !node->is_branch()) return;
  for (unsigned i = 0; i < 8; ++i) {
    VisitNodes(node->children()[i].get(), cube.Child(i), extent, visit);
  }
}

struct LeafWalk {
  void Descend(const Node* node, const Cube& cube) const {
    if (node == nullptr || !cube.voxels().Overlaps(range)) return;
    if (node->is_open()) {
      visit(cube.voxels().Clipped(extent));
    } else if (node->is_branch()) {
      for (unsigned i = 0; i < 8; ++i) {
        Descend(node->children()[i].get(), cube.Child(i));
      }
    } else {
      DescendCells(node->chunk()->blocked, cube, Cube());
    }
  }

  void DescendCells(const ChunkVoxels& blocked, const Cube& chunk,
                    const Cube& cells) const {
    for (unsigned i = 0; i < 8; ++i) {
      const VoxelBox voxels = chunk.VoxelsOf(cells.Child(i).voxels());
      if (!voxels.Overlaps(range)) continue;
      const Fill fill = blocked.FillOf(cells.Child(i));
      if (fill == Fill::kNone) visit(voxels.Clipped(extent));
      if (fill == Fill::kSome) DescendCells(blocked, chunk, cells.Child(i));
    }
  }

  VoxelBox range;
  VoxelBox extent;
  absl::FunctionRef<void(const VoxelBox&)> visit;
};

// An entry in NearestBox()'s queue: a node to expand or, if `node` is null, a
// box to test.
struct Candidate {
  double distance_squared;
  uint32_t arrival;  // Breaks ties.
  const Node* node;
  Cube cube;
  Box box;

  bool operator<(const Candidate& other) const {
    return std::pair(distance_squared, arrival) >
           std::pair(other.distance_squared, other.arrival);
  }
};

}  // namespace

std::optional<Box> Octree::BoxAt(const Voxel& voxel) const {
  if (!extent_.Contains(voxel)) return std::nullopt;
  return Cursor(*this).BoxAt(voxel);
}

bool Octree::AnyFreeIn(const VoxelBox& range) const {
  const VoxelBox within = range.Clipped(extent_);
  return !within.empty() && AnyFreeIn(root_.get(), cube_, within);
}

bool Octree::AnyFreeIn(const Node* node, const Cube& cube,
                       const VoxelBox& range) {
  if (node == nullptr || node->is_open()) return node != nullptr;
  if (!node->is_branch()) {
    const LocalBox wanted(cube.CellsOver(range.Clipped(cube.voxels())));
    return std::ranges::any_of(node->chunk()->boxes, [&](const LocalBox& box) {
      return box.Overlaps(wanted);
    });
  }
  for (unsigned left = ChildrenIn(cube, range); left != 0; left &= left - 1) {
    const auto i = static_cast<unsigned>(std::countr_zero(left));
    if (AnyFreeIn(node->children()[i].get(), cube.Child(i), range)) return true;
  }
  return false;
}

void Octree::ForEachLeafIn(
    const VoxelBox& range,
    absl::FunctionRef<void(const VoxelBox&)> visit) const {
  LeafWalk{range.Clipped(extent_), extent_, visit}.Descend(root_.get(), cube_);
}

std::optional<Box> Octree::NearestBox(
    const GridPoint& point, double reach,
    absl::FunctionRef<bool(const Box&)> accept, Interrupt interrupt,
    const Band& band) const {
  std::priority_queue<Candidate> queue;
  uint32_t arrivals = 0;
  const auto add = [&](const Node* node, const Cube& cube, const Box& box) {
    if (!box.voxels.Overlaps(band.voxels())) return;
    const double distance_squared =
        LengthSquared(band.NearestIn(box.voxels, point) - point);
    if (distance_squared <= reach * reach) {
      queue.push({distance_squared, arrivals++, node, cube, box});
    }
  };
  const auto add_node = [&](const NodePtr& node, const Cube& cube) {
    if (node != nullptr) add(node.get(), cube, {cube.voxels()});
  };
  auto add_box = [&](const Box& box) { add(nullptr, {}, box); };

  add_node(root_, cube_);
  for (uint32_t step = 1; !queue.empty(); ++step) {
    if (step % 256 == 0 && interrupt()) break;
    const Candidate next = queue.top();
    queue.pop();
    if (next.node == nullptr) {
      if (accept(next.box)) return next.box;
    } else if (next.node->is_branch()) {
      for (unsigned i = 0; i < 8; ++i) {
        add_node(next.node->children()[i], next.cube.Child(i));
      }
    } else {
      VisitBoxes(next.node, next.cube, extent_, add_box);
    }
  }
  return std::nullopt;
}

void Octree::ForEachNode(
    absl::FunctionRef<void(const Node*, const Cube&)> visit) const {
  VisitNodes(root_.get(), cube_, extent_, visit);
}

Octree::Size Octree::Measure() const {
  Size size;
  absl::flat_hash_set<const Chunk*> counted;
  ForEachNode([&](const Node* node, const Cube& /*cube*/) {
    if (node == nullptr) return;
    ++size.nodes;
    size.bytes += kBytesPerAllocation + BytesOf(node->regions.get());
    if (node->is_open()) {
      size.bytes += sizeof(Node);
    } else if (node->is_branch()) {
      size.bytes += sizeof(BranchNode);
    } else {
      size.bytes += sizeof(ChunkNode);
      if (counted.insert(node->chunk().get()).second) {
        size.bytes += sizeof(Chunk) + 2 * kBytesPerAllocation +
                      node->chunk()->boxes.capacity() * sizeof(LocalBox);
      }
    }
  });
  return size;
}

}  // namespace airlane
