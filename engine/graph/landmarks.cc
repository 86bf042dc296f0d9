#include "engine/graph/landmarks.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <queue>
#include <utility>

#include "engine/graph/portal.h"

namespace airlane {
namespace {

constexpr float kUnreached = std::numeric_limits<float>::infinity();

// Spreads any-angle distances over a component. Each box remembers the last
// bend on the way to it, and hands that bend on to the neighbours it can see.
// Summing steps from centre to centre would measure a staircase instead.
class Wavefront {
 public:
  explicit Wavefront(const BoxGraph& graph)
      : graph_(graph), arrivals_(graph.size()) {}

  // Returns the boxes of the source's component, nearest first.
  const std::vector<BoxId>& Spread(BoxId source, Interrupt interrupt) {
    for (const BoxId box : settled_) arrivals_[box] = {};
    settled_.clear();
    arrivals_[source] = {glm::vec3(graph_.box(source).voxels.center()), 0, 0};
    queue_.emplace(0, source);
    while (!queue_.empty()) {
      const BoxId box = queue_.top().second;
      queue_.pop();
      if (std::exchange(arrivals_[box].settled, true)) continue;
      settled_.push_back(box);
      if (settled_.size() % 4096 == 0 && interrupt()) break;
      for (const Link next : graph_.neighbours(box)) {
        if (!arrivals_[next.id()].settled) Reach(box, next.id());
      }
    }
    return settled_;
  }

  float distance(BoxId box) const { return arrivals_[box].to_center; }

 private:
  struct Arrival {
    glm::vec3 bend{0};
    float to_bend = 0;
    float to_center = kUnreached;
    bool settled = false;
  };

  void Reach(BoxId from, BoxId to) {
    const VoxelBox& voxels = graph_.box(to).voxels;
    const Arrival& before = arrivals_[from];
    const GridPoint bend(before.bend);
    const GridPoint center = voxels.center();
    const double straight = glm::distance(bend, center);
    if (before.to_bend + straight >= arrivals_[to].to_center) return;

    const GridPoint crossing =
        Portal(graph_.box(from).voxels, voxels).Crossing(bend, center);
    const double to_crossing = glm::distance(bend, crossing);
    const double through = to_crossing + glm::distance(crossing, center);
    Arrival after = before;
    after.settled = false;
    after.to_center = before.to_bend + static_cast<float>(through);
    if (after.to_center >= arrivals_[to].to_center) return;
    if (through > straight + kInset) {
      after.bend = glm::vec3(crossing);
      after.to_bend += static_cast<float>(to_crossing);
    }
    arrivals_[to] = after;
    queue_.emplace(after.to_center, to);
  }

  using Entry = std::pair<float, BoxId>;

  const BoxGraph& graph_;
  std::vector<Arrival> arrivals_;
  std::vector<BoxId> settled_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
};

}  // namespace

Landmarks::Landmarks(const BoxGraph& graph, const Regions& regions,
                     Interrupt interrupt)
    : distances_(graph.size()) {
  Wavefront wavefront(graph);
  // Each landmark is the box farthest from all those before it.
  for (BoxId landmark : regions.seeds()) {
    for (size_t i = 0; i < kCount; ++i) {
      if (interrupt()) return;
      float farthest = -1;
      for (const BoxId box : wavefront.Spread(landmark, interrupt)) {
        auto& from = distances_[box].from;
        from[i] = wavefront.distance(box);
        const float nearest =
            *std::min_element(from.begin(), from.begin() + i + 1);
        if (nearest > farthest) {
          farthest = nearest;
          landmark = box;
        }
      }
    }
  }
}

}  // namespace airlane
