#include "engine/graph/landmarks.h"

#include <algorithm>
#include <limits>
#include <span>

#include "engine/base/parallel_for.h"
#include "engine/graph/wavefront.h"

namespace airlane {
namespace {

constexpr float kUnreached = std::numeric_limits<float>::infinity();

// How many landmarks are chosen, and then measured from, at a time.
constexpr size_t kAtOnce = 2;
static_assert(Landmarks::kCount % kAtOnce == 0);

// Farthest-point sampling: picks each landmark as far as possible from the
// earlier ones in its component.
class LandmarkPicker {
 public:
  LandmarkPicker(const Skeleton& skeleton, const Components& components)
      : skeleton_(skeleton),
        components_(components.size()),
        component_of_(skeleton.size()),
        nearest_(skeleton.size(), kUnreached) {
    for (HubId hub = 0; hub < skeleton.size(); ++hub) {
      component_of_[hub] = components.of(skeleton.box(hub));
    }
  }

  // The next landmark of each component. `pending` holds landmarks whose
  // distances are not measured yet, so the straight distance is used for them.
  std::vector<HubId> Farthest(
      std::span<const std::vector<HubId>> pending) const {
    std::vector<HubId> best(components_);
    std::vector<float> farthest(components_, -1);
    for (HubId hub = 0; hub < nearest_.size(); ++hub) {
      const ComponentId component = component_of_[hub];
      float distance = nearest_[hub];
      for (const std::vector<HubId>& other : pending) {
        distance = std::min(distance,
                            glm::distance(skeleton_.center(hub),
                                          skeleton_.center(other[component])));
      }
      if (distance > farthest[component]) {
        farthest[component] = distance;
        best[component] = hub;
      }
    }
    return best;
  }

  // Takes a measured landmark's distances into account.
  void AddMeasured(std::span<const Arrival> arrivals) {
    for (HubId hub = 0; hub < nearest_.size(); ++hub) {
      nearest_[hub] = std::min(nearest_[hub],
                               arrivals[hub].DistanceTo(skeleton_.center(hub)));
    }
  }

 private:
  const Skeleton& skeleton_;
  size_t components_;
  std::vector<ComponentId> component_of_;
  std::vector<float> nearest_;  // Each hub's distance to its nearest landmark.
};

}  // namespace

Landmarks::Landmarks(const BoxGraph& graph, const Skeleton& skeleton,
                     const Components& components, int threads,
                     Interrupt interrupt)
    : distances_(graph.size()) {
  LandmarkPicker picker(skeleton, components);
  std::array<std::vector<Arrival>, kCount> arrivals;
  for (size_t first = 0; first < kCount; first += kAtOnce) {
    std::vector<std::vector<HubId>> sources;
    while (sources.size() < kAtOnce) {
      sources.push_back(picker.Farthest(sources));
    }
    ParallelFor(kAtOnce, threads, [&](size_t i) {
      arrivals[first + i] = SpreadWavefront(skeleton, sources[i], interrupt);
    });
    if (interrupt()) return;
    for (size_t i = 0; i < kAtOnce; ++i) {
      picker.AddMeasured(arrivals[first + i]);
    }
  }

  constexpr size_t kSlice = 4096;
  ParallelFor(graph.size() / kSlice + 1, threads, [&](size_t slice) {
    for (auto box = static_cast<BoxId>(slice * kSlice);
         box < graph.size() && box / kSlice == slice; ++box) {
      const glm::vec3 center(graph.box(box).voxels.center());
      for (size_t i = 0; i < kCount; ++i) {
        distances_[box].from[i] =
            arrivals[i][skeleton.hub_of(box)].DistanceTo(center);
      }
    }
  });
}

}  // namespace airlane
