#include "engine/graph/connectivity.h"

#include <algorithm>
#include <queue>
#include <utility>

namespace airlane {

bool Connectivity::Enclosure::Contains(const View& view, const Box& box) const {
  return box.is_baked() ? regions[view.layer().regions().region_of(box.id)]
                        : rebuilt.contains(box.key());
}

// Heads greedily for a point, so that two connected floods meet soon.
class Connectivity::Flood {
 public:
  Flood(const View& view, const GridPoint& towards)
      : view_(view),
        regions_(view.layer().regions()),
        towards_(towards),
        reached_{std::vector<bool>(regions_.size())} {}

  bool dry() const { return frontier_.empty(); }
  Enclosure& reached() { return reached_; }

  // Both return whether this flood has run into `other`. `box` must last.
  bool Add(const Box& box, const Flood& other) {
    if (box.is_baked()) return Add(regions_.region_of(box.id), other);
    if (!reached_.rebuilt.insert(box.key()).second) return false;
    Push(box);
    return other.reached_.rebuilt.contains(box.key());
  }

  bool Advance(const Flood& other) {
    const Box& box = *frontier_.top().box;
    frontier_.pop();
    bool met = false;
    const auto add = [&](const Neighbour& next) {
      met = Add(*next.box, other) || met;
    };
    if (!box.is_baked()) {
      view_.ForEachNeighbour(box, add);
      return met;
    }

    const RegionId region = regions_.region_of(box.id);
    bool beside_rebuilt = false;
    for (const RegionId next : regions_.neighbours(region)) {
      if (reached_.regions[next]) continue;
      if (view_.retired().Contains(regions_.boxes(next).begin)) {
        beside_rebuilt = true;
      } else {
        met = Add(next, other) || met;
      }
    }
    const BoxRange boxes = regions_.boxes(region);
    for (BoxId id = boxes.begin; beside_rebuilt && id < boxes.end; ++id) {
      if (regions_.region_of(id) == region) {
        view_.ForEachNeighbour(view_.layer().graph().box(id), add);
      }
    }
    return met;
  }

 private:
  struct Entry {
    double distance_squared;
    const Box* box;

    bool operator<(const Entry& other) const {
      return distance_squared > other.distance_squared;
    }
  };

  bool Add(RegionId region, const Flood& other) {
    if (reached_.regions[region]) return false;
    reached_.regions[region] = true;
    Push(view_.layer().graph().box(regions_.boxes(region).begin));
    return other.reached_.regions[region];
  }

  void Push(const Box& box) {
    frontier_.push(
        {LengthSquared(box.voxels.NearestInside(towards_) - towards_), &box});
  }

  const View& view_;
  const Regions& regions_;
  GridPoint towards_;
  Enclosure reached_;
  std::priority_queue<Entry> frontier_;
};

bool Connectivity::MayConnect(const View& view, const Box& a,
                              const Box& b) const {
  if (!view.SameComponent(a, b)) return false;
  if (!knows_enclosures_) return true;
  const std::lock_guard lock(mutex_);
  return std::all_of(
      enclosures_.begin(), enclosures_.end(), [&](const Enclosure& inside) {
        return inside.Contains(view, a) == inside.Contains(view, b);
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
  knows_enclosures_ = true;
  return false;
}

}  // namespace airlane
