#include "tests/bench/grid_astar.h"

#include <limits>
#include <numbers>
#include <queue>

namespace airlane {
namespace {

constexpr float kUnreached = std::numeric_limits<float>::infinity();

// Lengths that differ by less are the same, bar rounding.
constexpr float kTie = 1e-3F;

// The length of the best moves through empty space.
float Octile(const Voxel& offset) {
  const Voxel d = glm::abs(offset);
  const int most = MaxComponent(d);
  const int least = MinComponent(d);
  const int middle = d.x + d.y + d.z - most - least;
  return static_cast<float>(most - middle) +
         std::numbers::sqrt2_v<float> * static_cast<float>(middle - least) +
         std::numbers::sqrt3_v<float> * static_cast<float>(least);
}

struct Entry {
  float priority;
  float cost;
  Voxel voxel;

  bool operator<(const Entry& other) const { return priority > other.priority; }
};

}  // namespace

GridAStar::GridAStar(const Octree& tree)
    : origin_(tree.extent().lo - 1), size_(tree.extent().hi + 1 - origin_) {
  const auto volume = static_cast<size_t>(size_.x) *
                      static_cast<size_t>(size_.y) *
                      static_cast<size_t>(size_.z);
  free_.resize(volume);
  costs_.resize(volume, kUnreached);
  tree.ForEachBoxIn(tree.extent(), [&](const Box& box) {
    ForEachVoxel(box.voxels, 1, [&](const Voxel& voxel) {
      free_[static_cast<size_t>(IndexOf(voxel))] = 1;
    });
  });
  ForEachVoxel({Voxel(-1), Voxel(2)}, 1, [&](const Voxel& step) {
    if (step != Voxel(0)) {
      moves_.push_back({step, IndexOf(origin_ + step), Octile(step), 0});
    }
  });
  for (Move& move : moves_) {
    const VoxelBox swept{glm::min(move.step, 0), glm::max(move.step, 0) + 1};
    for (size_t i = 0; i < moves_.size(); ++i) {
      move.needs |= swept.Contains(moves_[i].step) ? 1U << i : 0;
    }
  }
}

int GridAStar::IndexOf(const Voxel& voxel) const {
  const Voxel at = voxel - origin_;
  return at.x + size_.x * (at.y + size_.y * at.z);
}

double GridAStar::ShortestLength(const Voxel& start, const Voxel& goal) {
  std::priority_queue<Entry> open;
  std::vector<float*> touched;
  const auto reach = [&](const Voxel& voxel, float& known, float cost) {
    if (known == kUnreached) touched.push_back(&known);
    known = cost;
    // The tiny weight breaks ties towards the goal.
    open.push({cost + Octile(goal - voxel) * (1 + 1e-5F), cost, voxel});
  };
  reach(start, costs_[static_cast<size_t>(IndexOf(start))], 0);
  while (!open.empty() && open.top().voxel != goal) {
    const Entry entry = open.top();
    open.pop();
    float* const costs = costs_.data() + IndexOf(entry.voxel);
    if (entry.cost > *costs) continue;
    const uint8_t* const free = free_.data() + IndexOf(entry.voxel);
    uint32_t free_moves = 0;
    for (size_t i = 0; i < moves_.size(); ++i) {
      free_moves |= uint32_t{free[moves_[i].offset]} << i;
    }
    for (const Move& move : moves_) {
      const float cost = entry.cost + move.length;
      if ((move.needs & ~free_moves) == 0 && cost < costs[move.offset] - kTie) {
        reach(entry.voxel + move.step, costs[move.offset], cost);
      }
    }
  }
  for (float* cost : touched) *cost = kUnreached;
  return open.empty() ? kInfinity : open.top().cost;
}

}  // namespace airlane
