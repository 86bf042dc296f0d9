#include "engine/graph/wavefront.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <utility>

#include "engine/base/lanes.h"
#include "engine/base/tournament.h"

namespace airlane {
namespace {

using Joint = Skeleton::Joint;

// Four points, by axis.
struct PointLanes {
  explicit PointLanes(const glm::vec3& each)
      : axes{Splat(each.x), Splat(each.y), Splat(each.z)} {}

  template <typename PointOf>
  PointLanes(std::span<const Joint* const, kLanes> joints, PointOf point_of) {
    const glm::vec3& a = point_of(*joints[0]);
    const glm::vec3& b = point_of(*joints[1]);
    const glm::vec3& c = point_of(*joints[2]);
    const glm::vec3& d = point_of(*joints[3]);
    axes = {Lanes{a.x, b.x, c.x, d.x}, Lanes{a.y, b.y, c.y, d.y},
            Lanes{a.z, b.z, c.z, d.z}};
  }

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

// A point of each portal near the shortest way through it. This is rougher than
// Portal::Cross(), and cheaper. The second step moves it along an edge.
PointLanes CrossJoints(std::span<const Joint* const, kLanes> joints,
                       const PointLanes& from, const PointLanes& to) {
  const PointLanes lo(
      joints, [](const Joint& j) -> auto& { return j.lo; });
  const PointLanes hi(
      joints, [](const Joint& j) -> auto& { return j.hi; });
  const auto between = [&](Lanes before, Lanes after) {
    const Lanes share = before / (before + after + 1e-6F);
    PointLanes point = from;
    for (size_t i = 0; i < 3; ++i) {
      const Lanes on_line = from.axes[i] + (to.axes[i] - from.axes[i]) * share;
      point.axes[i] = Min(Max(on_line, lo.axes[i]), hi.axes[i]);
    }
    return point;
  };
  const auto off_plane = [&](const PointLanes& point) {
    Lanes height{};
    for (size_t i = 0; i < 3; ++i) {
      height = lo.axes[i] == hi.axes[i] ? point.axes[i] - lo.axes[i] : height;
    }
    return Abs(height);
  };
  const PointLanes first = between(off_plane(from), off_plane(to));
  return between(from.DistanceTo(first), first.DistanceTo(to));
}

// The hubs that are reached and not yet settled, the nearest first.
class Front {
 public:
  explicit Front(size_t hubs) : slot_of_(hubs, kNoSlot) { keys_.Reset(); }

  bool empty() const { return keys_.least() == Tournament::kNone; }

  // Adds a hub, or brings it nearer.
  void Offer(HubId hub, float distance) {
    uint32_t& slot = slot_of_[hub];
    if (slot == kNoSlot) {
      if (free_slots_.empty()) free_slots_.push_back(slots_++);
      slot = free_slots_.back();
      free_slots_.pop_back();
    }
    keys_.Add(slot, uint64_t{std::bit_cast<uint32_t>(distance)} << 32 | hub);
  }

  // It must not be offered again.
  HubId TakeNearest() {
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
        front_(skeleton.size()) {}

  std::vector<Arrival> Spread(std::span<const HubId> sources,
                              Interrupt interrupt) && {
    for (const HubId source : sources) {
      Offer(source, {skeleton_.center(source), 0}, 0);
    }
    for (size_t step = 1; !front_.empty(); ++step) {
      if (step % 4096 == 0 && interrupt()) break;
      Settle(front_.TakeNearest());
    }
    return std::move(arrivals_);
  }

 private:
  static constexpr float kSettled = -1;

  void Settle(HubId hub) {
    to_center_[hub] = kSettled;
    const std::span<const Joint> joints = skeleton_.joints(hub);
    open_.resize(std::max(open_.size(), joints.size() + kLanes));
    size_t count = 0;
    for (const Joint& joint : joints) {
      open_[count] = &joint;
      count += to_center_[joint.hub] == kSettled ? 0 : 1;
    }
    // Lanes to spare repeat a joint, which can offer nothing new.
    std::fill_n(&open_[count], kLanes, open_[0]);
    for (size_t i = 0; i < count; i += kLanes) {
      Reach(arrivals_[hub], std::span(open_).subspan(i).first<kLanes>());
    }
  }

  void Reach(Arrival before, std::span<const Joint* const, kLanes> joints) {
    const PointLanes bend(before.bend);
    const PointLanes centers(
        joints, [&](const Joint& joint) -> auto& {
          return skeleton_.center(joint.hub);
        });
    const PointLanes crossings = CrossJoints(joints, bend, centers);
    const Lanes to_crossing = before.to_bend + bend.DistanceTo(crossings);
    const Lanes through = to_crossing + crossings.DistanceTo(centers);
    const Lanes straight = before.to_bend + bend.DistanceTo(centers);
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const HubId hub = joints[lane]->hub;
      if (through[lane] >= to_center_[hub]) continue;
      const Arrival bent{crossings.at(lane), to_crossing[lane]};
      Offer(hub, through[lane] > straight[lane] + kInset ? bent : before,
            through[lane]);
    }
  }

  void Offer(HubId hub, const Arrival& arrival, float to_center) {
    arrivals_[hub] = arrival;
    to_center_[hub] = to_center;
    const std::span<const Joint> joints = skeleton_.joints(hub);
    __builtin_prefetch(joints.data());
    __builtin_prefetch(joints.data() + joints.size() / 2);
    __builtin_prefetch(joints.data() + joints.size());
    front_.Offer(hub, to_center);
  }

  const Skeleton& skeleton_;
  std::vector<Arrival> arrivals_;
  std::vector<float> to_center_;
  Front front_;
  std::vector<const Joint*> open_;  // Those of one hub into unsettled ones.
};

}  // namespace

std::vector<Arrival> SpreadWavefront(const Skeleton& skeleton,
                                     std::span<const HubId> sources,
                                     Interrupt interrupt) {
  return Wavefront(skeleton).Spread(sources, interrupt);
}

}  // namespace airlane
