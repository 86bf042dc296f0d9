#include "engine/graph/wavefront.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <limits>
#include <utility>

#include "engine/base/invariant.h"
#include "engine/base/lanes.h"
#include "engine/base/prefetch.h"
#include "engine/base/tournament.h"

namespace airlane {
namespace {

using Joint = Skeleton::Joint;

// Four points, with one vector for each axis.
struct PointLanes {
  explicit PointLanes(const glm::vec3& each) : axes{each.x, each.y, each.z} {}

  PointLanes(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c,
             const glm::vec3& d)
      : axes{Lanes(a.x, b.x, c.x, d.x), Lanes(a.y, b.y, c.y, d.y),
             Lanes(a.z, b.z, c.z, d.z)} {}

  Lanes DistanceTo(const PointLanes& other) const {
    const Lanes x = other.axes[0] - axes[0];
    const Lanes y = other.axes[1] - axes[1];
    const Lanes z = other.axes[2] - axes[2];
    return Sqrt(x * x + y * y + z * z);
  }

  glm::vec3 at(size_t lane) const {
    return {axes[0][lane], axes[1][lane], axes[2][lane]};
  }

  std::array<Lanes, 3> axes{};
};

// Returns, for each of four portals, a point on it near the shortest way from
// `from` to `to` through it. This is rougher than Portal::Cross(), and cheaper.
// A first guess is clamped to the portal, and a second slides it along the
// portal's edge.
PointLanes CrossJoints(std::span<const Joint* const, kLanes> joints,
                       const PointLanes& from, const PointLanes& to) {
  static_assert(offsetof(Joint, hi) == offsetof(Joint, lo) + 3 * sizeof(float));
  const auto corners = LoadCorners(&joints[0]->lo, &joints[1]->lo,
                                   &joints[2]->lo, &joints[3]->lo);
  const auto lo = [&](size_t i) { return CastBits(corners[i]); };
  const auto hi = [&](size_t i) { return CastBits(corners[i + 3]); };
  const auto between = [&](Lanes before, Lanes after) {
    const Lanes fraction = before / (before + after + 1e-6F);
    PointLanes point = from;
    for (size_t i = 0; i < 3; ++i) {
      const Lanes on_line =
          from.axes[i] + (to.axes[i] - from.axes[i]) * fraction;
      point.axes[i] = Min(Max(on_line, lo(i)), hi(i));
    }
    return point;
  };
  const auto off_plane = [&](const PointLanes& point) {
    Lanes height;
    for (size_t i = 0; i < 3; ++i) {
      height = Select(lo(i) == hi(i), point.axes[i] - lo(i), height);
    }
    return Abs(height);
  };
  const PointLanes first = between(off_plane(from), off_plane(to));
  return between(from.DistanceTo(first), first.DistanceTo(to));
}

// The open list: hubs that are reached but not yet settled, nearest first.
class HubQueue {
 public:
  explicit HubQueue(size_t hubs) : slot_of_(hubs, kNoSlot) { keys_.Reset(); }

  bool empty() const { return keys_.least() == Tournament::kNone; }

  // Adds a hub, or lowers its distance.
  void Push(HubId hub, float distance) {
    AIRLANE_ASSERT(distance >= 0);  // Or its bits would not sort as it does.
    uint32_t& slot = slot_of_[hub];
    if (slot == kNoSlot) {
      if (free_slots_.empty()) free_slots_.push_back(slots_++);
      slot = free_slots_.back();
      free_slots_.pop_back();
    }
    keys_.Add(slot, uint64_t{std::bit_cast<uint32_t>(distance)} << 32 | hub);
  }

  // The hub that this returns must not be pushed again.
  HubId PopNearest() {
    AIRLANE_ASSERT(!empty());
    const auto hub = static_cast<HubId>(keys_.least());
    keys_.Set(slot_of_[hub], Tournament::kNone);
    free_slots_.push_back(slot_of_[hub]);
    return hub;
  }

 private:
  static constexpr uint32_t kNoSlot = std::numeric_limits<uint32_t>::max();

  Tournament keys_;
  std::vector<uint32_t> slot_of_;
  std::vector<uint32_t> free_slots_;
  uint32_t slots_ = 0;
};

class Wavefront {
 public:
  explicit Wavefront(const Skeleton& skeleton)
      : skeleton_(skeleton),
        arrivals_(skeleton.size()),
        to_center_(skeleton.size(), std::numeric_limits<float>::infinity()),
        queue_(skeleton.size()) {}

  std::vector<Arrival> Spread(std::span<const HubId> sources,
                              Interrupt interrupt) && {
    for (const HubId source : sources) {
      SetArrival(source, {skeleton_.center(source), 0}, 0);
    }
    for (size_t step = 1; !queue_.empty(); ++step) {
      if (step % 4096 == 0 && interrupt()) break;
      Settle(queue_.PopNearest());
    }
    return std::move(arrivals_);
  }

 private:
  static constexpr float kSettled = -1;

  void Settle(HubId hub) {
    to_center_[hub] = kSettled;
    const std::span<const Joint> joints = skeleton_.joints(hub);
    open_joints_.resize(std::max(open_joints_.size(), joints.size() + kLanes));
    size_t count = 0;
    for (const Joint& joint : joints) {
      open_joints_[count] = &joint;
      count += to_center_[joint.hub] == kSettled ? 0 : 1;
    }
    // Pad the last group of four. Relaxing a joint twice changes nothing.
    std::fill_n(&open_joints_[count], kLanes, open_joints_[0]);
    for (size_t i = 0; i < count; i += kLanes) {
      Relax(arrivals_[hub], std::span(open_joints_).subspan(i).first<kLanes>());
    }
  }

  // Gives the hub beyond each joint a route by way of `before`, if that is
  // shorter than the route it has.
  void Relax(Arrival before, std::span<const Joint* const, kLanes> joints) {
    const PointLanes bend(before.bend);
    const PointLanes centers(
        skeleton_.center(joints[0]->hub), skeleton_.center(joints[1]->hub),
        skeleton_.center(joints[2]->hub), skeleton_.center(joints[3]->hub));
    const PointLanes crossings = CrossJoints(joints, bend, centers);
    const Lanes to_crossing = before.to_bend + bend.DistanceTo(crossings);
    const Lanes through = to_crossing + crossings.DistanceTo(centers);
    const Lanes straight = before.to_bend + bend.DistanceTo(centers);
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const HubId hub = joints[lane]->hub;
      if (through[lane] >= to_center_[hub]) continue;
      const Arrival bent{crossings.at(lane), to_crossing[lane]};
      SetArrival(hub, through[lane] > straight[lane] + kInset ? bent : before,
                 through[lane]);
    }
  }

  void SetArrival(HubId hub, const Arrival& arrival, float to_center) {
    arrivals_[hub] = arrival;
    to_center_[hub] = to_center;
    const std::span<const Joint> joints = skeleton_.joints(hub);
    PrefetchMemory(joints.data());
    PrefetchMemory(joints.data() + joints.size() / 2);
    PrefetchMemory(joints.data() + joints.size());
    queue_.Push(hub, to_center);
  }

  const Skeleton& skeleton_;
  std::vector<Arrival> arrivals_;
  std::vector<float> to_center_;  // Each hub's distance so far, or kSettled.
  HubQueue queue_;
  // The joints from the hub being settled into hubs that are not settled yet.
  std::vector<const Joint*> open_joints_;
};

}  // namespace

std::vector<Arrival> SpreadWavefront(const Skeleton& skeleton,
                                     std::span<const HubId> sources,
                                     Interrupt interrupt) {
  return Wavefront(skeleton).Spread(sources, interrupt);
}

}  // namespace airlane
