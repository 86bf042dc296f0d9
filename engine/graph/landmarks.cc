#include "engine/graph/landmarks.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <queue>
#include <span>
#include <utility>

#include "engine/base/parallel_for.h"
#include "engine/graph/skeleton.h"

namespace airlane {
namespace {

constexpr float kUnreached = std::numeric_limits<float>::infinity();

// How many landmarks are chosen, and then measured from, at a time.
constexpr size_t kAtOnce = 2;
static_assert(Landmarks::kCount % kAtOnce == 0);

// The last bend on the way to a hub.
struct Arrival {
  float DistanceTo(const glm::vec3& point) const {
    return to_bend + glm::distance(bend, point);
  }

  glm::vec3 bend{0};
  float to_bend = 0;
};

// A point of the portal near the shortest way through it. This is rougher than
// Portal::Cross(), and cheaper. The second step moves it along an edge.
glm::vec3 Crossing(const Skeleton::Joint& portal, const glm::vec3& from,
                   const glm::vec3& to) {
  const auto between = [&](float before, float after) {
    return glm::clamp(from + (to - from) * (before / (before + after + 1e-6F)),
                      portal.lo, portal.hi);
  };
  const glm::vec3 normal(glm::equal(portal.lo, portal.hi));
  const glm::vec3 first = between(std::abs(glm::dot(from - portal.lo, normal)),
                                  std::abs(glm::dot(to - portal.lo, normal)));
  return between(glm::distance(from, first), glm::distance(first, to));
}

struct Terrain {
  const Skeleton& skeleton;
  std::vector<glm::vec3> centers;  // Of the hubs.
  std::vector<ComponentId> components;
};

// Spreads any-angle distances from one source in each component. Each hub hands
// its last bend on to the neighbours that can see it. Summing steps from centre
// to centre would measure a staircase instead.
class Wavefront {
 public:
  explicit Wavefront(const Terrain& terrain)
      : terrain_(terrain),
        arrivals_(terrain.centers.size()),
        to_center_(terrain.centers.size(), kUnreached) {}

  std::vector<Arrival> Spread(std::span<const HubId> sources,
                              Interrupt interrupt) && {
    for (const HubId source : sources) {
      Offer(source, {terrain_.centers[source], 0}, 0);
    }
    for (size_t step = 1; !queue_.empty(); ++step) {
      if (step % 4096 == 0 && interrupt()) break;
      const auto hub = static_cast<HubId>(queue_.top());
      queue_.pop();
      if (std::exchange(to_center_[hub], kSettled) == kSettled) continue;
      for (const Skeleton::Joint& joint : terrain_.skeleton.joints(hub)) {
        Reach(arrivals_[hub], joint);
      }
    }
    return std::move(arrivals_);
  }

 private:
  static constexpr float kSettled = -1;

  void Reach(const Arrival& before, const Skeleton::Joint& joint) {
    const glm::vec3& center = terrain_.centers[joint.hub];
    if (to_center_[joint.hub] == kSettled) return;

    const glm::vec3 crossing = Crossing(joint, before.bend, center);
    const Arrival bent{crossing, before.DistanceTo(crossing)};
    const float through = bent.DistanceTo(center);
    if (through >= to_center_[joint.hub]) return;
    Offer(joint.hub,
          through > before.DistanceTo(center) + kInset ? bent : before,
          through);
  }

  void Offer(HubId hub, const Arrival& arrival, float to_center) {
    arrivals_[hub] = arrival;
    to_center_[hub] = to_center;
    const std::span<const Skeleton::Joint> joints =
        terrain_.skeleton.joints(hub);
    __builtin_prefetch(joints.data());
    __builtin_prefetch(joints.data() + joints.size() / 2);
    __builtin_prefetch(joints.data() + joints.size());
    queue_.push(uint64_t{std::bit_cast<uint32_t>(to_center)} << 32 | hub);
  }

  const Terrain& terrain_;
  std::vector<Arrival> arrivals_;
  std::vector<float> to_center_;
  std::priority_queue<uint64_t, std::vector<uint64_t>, std::greater<>> queue_;
};

// Picks each landmark as far as can be from those of its component before it.
class Spacing {
 public:
  Spacing(const Terrain& terrain, size_t components)
      : terrain_(terrain),
        components_(components),
        nearest_(terrain.centers.size(), kUnreached) {}

  // One for each component. `pending` are landmarks that are not yet measured
  // from, for which the straight distance stands in.
  std::vector<HubId> Farthest(
      std::span<const std::vector<HubId>> pending) const {
    std::vector<HubId> best(components_);
    std::vector<float> farthest(components_, -1);
    for (HubId hub = 0; hub < nearest_.size(); ++hub) {
      const ComponentId component = terrain_.components[hub];
      float distance = nearest_[hub];
      for (const std::vector<HubId>& other : pending) {
        distance = std::min(distance,
                            glm::distance(terrain_.centers[hub],
                                          terrain_.centers[other[component]]));
      }
      if (distance > farthest[component]) {
        farthest[component] = distance;
        best[component] = hub;
      }
    }
    return best;
  }

  void Note(std::span<const Arrival> arrivals) {
    for (size_t hub = 0; hub < nearest_.size(); ++hub) {
      nearest_[hub] = std::min(nearest_[hub],
                               arrivals[hub].DistanceTo(terrain_.centers[hub]));
    }
  }

 private:
  const Terrain& terrain_;
  size_t components_;
  std::vector<float> nearest_;  // From each hub to a landmark.
};

}  // namespace

Landmarks::Landmarks(const BoxGraph& graph, const Regions& regions, int threads,
                     Interrupt interrupt)
    : distances_(graph.size()) {
  const auto center_of = [&](BoxId box) {
    return glm::vec3(graph.box(box).voxels.center());
  };
  const Skeleton skeleton(graph, threads);
  Terrain terrain{skeleton, {}, {}};
  for (HubId hub = 0; hub < skeleton.size(); ++hub) {
    terrain.centers.push_back(center_of(skeleton.box(hub)));
    terrain.components.push_back(regions.component_of(skeleton.box(hub)));
  }

  Spacing spacing(terrain, regions.seeds().size());
  std::array<std::vector<Arrival>, kCount> arrivals;
  for (size_t first = 0; first < kCount; first += kAtOnce) {
    std::vector<std::vector<HubId>> sources;
    while (sources.size() < kAtOnce) {
      sources.push_back(spacing.Farthest(sources));
    }
    ParallelFor(kAtOnce, threads, [&](size_t i) {
      arrivals[first + i] = Wavefront(terrain).Spread(sources[i], interrupt);
    });
    if (interrupt()) return;
    for (size_t i = 0; i < kAtOnce; ++i) spacing.Note(arrivals[first + i]);
  }

  constexpr size_t kSlice = 4096;
  ParallelFor(graph.size() / kSlice + 1, threads, [&](size_t slice) {
    for (auto box = static_cast<BoxId>(slice * kSlice);
         box < graph.size() && box / kSlice == slice; ++box) {
      const glm::vec3 center = center_of(box);
      for (size_t i = 0; i < kCount; ++i) {
        distances_[box].from[i] =
            arrivals[i][skeleton.hub_of(box)].DistanceTo(center);
      }
    }
  });
}

}  // namespace airlane
