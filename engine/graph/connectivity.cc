#include "engine/graph/connectivity.h"

#include <algorithm>
#include <queue>
#include <utility>

namespace airlane {
namespace {

// A flood's vertices are baked regions and single rebuilt boxes.
uint64_t VertexOf(const View& view, const Box& box) {
  constexpr uint64_t kRebuilt = uint64_t{1} << 63;
  return box.is_baked() ? view.layer().regions().region_of(box.id)
                        : kRebuilt | box.key();
}

// Heads greedily for a point, so that two connected floods meet soon.
class Flood {
 public:
  Flood(const View& view, const GridPoint& towards)
      : view_(view), towards_(towards) {}

  bool dry() const { return frontier_.empty(); }
  absl::flat_hash_set<uint64_t>& reached() { return reached_; }

  // Both return whether this flood has run into `other`.
  bool Add(const Box& box, const Flood& other) {
    const uint64_t vertex = VertexOf(view_, box);
    if (!reached_.insert(vertex).second) return false;
    frontier_.push(
        {LengthSquared(box.voxels.NearestInside(towards_) - towards_), box});
    return other.reached_.contains(vertex);
  }

  bool Advance(const Flood& other) {
    const Box box = frontier_.top().box;
    frontier_.pop();
    bool met = false;
    const auto add = [&](const Box& next) { met = Add(next, other) || met; };
    if (box.is_baked()) {
      ForEachBeyondRegion(view_.layer().regions().region_of(box.id), add);
    } else {
      view_.ForEachNeighbour(box,
                             [&](const Neighbour& next) { add(*next.box); });
    }
    return met;
  }

 private:
  struct Entry {
    double distance_squared;
    Box box;

    bool operator<(const Entry& other) const {
      return distance_squared > other.distance_squared;
    }
  };

  template <typename Visit>
  void ForEachBeyondRegion(RegionId region, Visit visit) const {
    const Regions& regions = view_.layer().regions();
    const BoxGraph& graph = view_.layer().graph();
    bool beside_rebuilt = false;
    for (const RegionId next : regions.neighbours(region)) {
      const BoxId first = regions.boxes(next).begin;
      if (view_.retired().Contains(first)) {
        beside_rebuilt = true;
      } else {
        visit(graph.box(first));
      }
    }
    if (!beside_rebuilt) return;
    for (BoxId id = regions.boxes(region).begin; id < regions.boxes(region).end;
         ++id) {
      if (regions.region_of(id) == region) {
        view_.ForEachNeighbour(
            graph.box(id), [&](const Neighbour& next) { visit(*next.box); });
      }
    }
  }

  const View& view_;
  GridPoint towards_;
  absl::flat_hash_set<uint64_t> reached_;
  std::priority_queue<Entry> frontier_;
};

}  // namespace

bool Connectivity::MayConnect(const View& view, const Box& a,
                              const Box& b) const {
  if (!view.SameComponent(a, b)) return false;
  if (!view.has_obstacles()) return true;
  const std::lock_guard lock(mutex_);
  return std::all_of(enclosures_.begin(), enclosures_.end(),
                     [&](const Enclosure& inside) {
                       return inside.contains(VertexOf(view, a)) ==
                              inside.contains(VertexOf(view, b));
                     });
}

absl::StatusOr<bool> Connectivity::Connects(const View& view, const Box& from,
                                            std::span<const Box> targets,
                                            Interrupt interrupt) const {
  if (targets.empty()) return false;
  Flood outward(view, targets.front().voxels.center());
  Flood inward(view, from.voxels.center());
  outward.Add(from, inward);
  for (const Box& target : targets) {
    if (!MayConnect(view, from, target)) continue;
    if (!view.has_obstacles() || inward.Add(target, outward)) return true;
  }
  if (inward.dry()) return false;

  for (uint32_t step = 0; !outward.dry() && !inward.dry(); ++step) {
    if (step % 256 == 0 && interrupt()) {
      return absl::CancelledError("search interrupted");
    }
    if (outward.Advance(inward) || inward.Advance(outward)) return true;
  }
  const std::lock_guard lock(mutex_);
  enclosures_.push_back(std::move((inward.dry() ? inward : outward).reached()));
  return false;
}

}  // namespace airlane
