#include "engine/graph/connectivity.h"

#include <algorithm>
#include <queue>
#include <utility>

namespace airlane {

bool Connectivity::Enclosure::Contains(const View& view, const Box& box) const {
  if (!box.is_baked()) return rebuilt.contains(box.key());
  const Regions& all = view.layer().regions();
  RegionId region = all.region_of(box.id);
  while (region != kNoRegion && !regions[region]) region = all.parent(region);
  return region != kNoRegion;
}

// Heads greedily for a point, so that two connected floods meet soon.
class Connectivity::Flood {
 public:
  Flood(const View& view, const std::vector<bool>& broken,
        const GridPoint& towards)
      : view_(view),
        regions_(view.layer().regions()),
        broken_(broken),
        towards_(towards),
        reached_{std::vector<bool>(regions_.size())} {}

  bool dry() const { return frontier_.empty(); }
  bool met() const { return met_; }
  size_t work() const { return work_; }
  Enclosure& reached() { return reached_; }

  // `box` must last.
  void Add(const Box& box, const Flood& other) {
    if (box.is_baked()) {
      Add(regions_.region_of(box.id), other);
    } else if (reached_.rebuilt.insert(box.key()).second) {
      Push(box, kNoRegion);
      met_ = met_ || other.reached_.rebuilt.contains(box.key());
    }
  }

  void Advance(const Flood& other) {
    const Entry next = frontier_.top();
    frontier_.pop();
    ++work_;
    if (next.region == kNoRegion) {
      Spread(*next.box, other);
    } else {
      Spread(next.region, other);
    }
  }

 private:
  struct Entry {
    double distance_squared;
    const Box* box;
    RegionId region;  // Or none, for a rebuilt box.

    bool operator<(const Entry& other) const {
      return distance_squared > other.distance_squared;
    }
  };

  void Spread(const Box& box, const Flood& other) {
    view_.ForEachNeighbour(
        box, [&](const Neighbour& next) { Add(*next.box, other); });
  }

  // Only its members can tell what is left of a broken neighbour.
  void Spread(RegionId region, const Flood& other) {
    bool beside_broken = false;
    for (const RegionId next : regions_.neighbours(region)) {
      if (broken_[next]) {
        beside_broken = true;
      } else {
        Add(next, other);
      }
    }
    if (!beside_broken) return;
    regions_.ForEachMember(region, [&](uint32_t member) {
      if (regions_.is_finest(region)) {
        Spread(view_.layer().graph().box(member), other);
      } else {
        Spread(member, other);
      }
    });
  }

  // Adds the largest unbroken region that holds `part`.
  void Add(RegionId part, const Flood& other) {
    ++work_;
    RegionId region = part;
    for (RegionId above = part; above != kNoRegion && !broken_[above];
         above = regions_.parent(above)) {
      region = above;
    }
    if (reached_.regions[region]) return;
    reached_.regions[region] = true;
    Push(view_.layer().graph().box(regions_.first_box(part)), region);
    met_ = met_ || other.reached_.regions[region];
  }

  void Push(const Box& box, RegionId region) {
    frontier_.push(
        {LengthSquared(box.voxels.NearestInside(towards_) - towards_), &box,
         region});
  }

  const View& view_;
  const Regions& regions_;
  const std::vector<bool>& broken_;
  GridPoint towards_;
  Enclosure reached_;
  std::priority_queue<Entry> frontier_;
  bool met_ = false;
  size_t work_ = 0;  // Vertices expanded, and steps to regions.
};

const std::vector<bool>& Connectivity::Broken(const View& view) const {
  std::call_once(broken_marked_, [&] {
    const Regions& regions = view.layer().regions();
    broken_.resize(regions.size());
    view.retired().ForEach([&](BoxId box) {
      for (RegionId region = regions.region_of(box);
           region != kNoRegion && !broken_[region];
           region = regions.parent(region)) {
        broken_[region] = true;
      }
    });
  });
  return broken_;
}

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
                                            const Box& to,
                                            Interrupt interrupt) const {
  if (!MayConnect(view, from, to)) return false;
  if (!view.has_obstacles()) return true;

  Flood outward(view, Broken(view), to.voxels.center());
  Flood inward(view, Broken(view), from.voxels.center());
  outward.Add(from, inward);
  inward.Add(to, outward);
  for (uint32_t step = 0;; ++step) {
    if (outward.met() || inward.met()) return true;
    if (outward.dry() || inward.dry()) break;
    if (step % 512 == 0 && interrupt()) {
      return absl::CancelledError("search interrupted");
    }
    if (inward.work() <= outward.work()) {
      inward.Advance(outward);
    } else {
      outward.Advance(inward);
    }
  }
  const std::lock_guard lock(mutex_);
  enclosures_.push_back(std::move((inward.dry() ? inward : outward).reached()));
  knows_enclosures_ = true;
  return false;
}

const Box* Connectivity::ShutIn(const View& view, const Box& from,
                                const Box& to) const {
  constexpr size_t kMostWork = 4096;
  Flood outward(view, Broken(view), to.voxels.center());
  Flood inward(view, Broken(view), from.voxels.center());
  outward.Add(from, inward);
  inward.Add(to, outward);
  while (!inward.dry() && !outward.dry()) {
    if (std::min(inward.work(), outward.work()) > kMostWork) return nullptr;
    if (inward.work() <= outward.work()) {
      inward.Advance(outward);
    } else {
      outward.Advance(inward);
    }
  }
  return inward.dry() ? &to : &from;
}

}  // namespace airlane
