#include "engine/graph/skeleton.h"

#include <algorithm>
#include <array>
#include <limits>

#include "engine/base/parallel_for.h"

namespace airlane {
namespace {

constexpr HubId kNoHub = std::numeric_limits<HubId>::max();

// The hubs that one thread takes at a time.
constexpr size_t kHubsInASlice = 512;

float AreaOf(const Skeleton::Joint& joint) {
  const glm::vec3 size = joint.hi - joint.lo;
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

}  // namespace

Skeleton::Skeleton(const BoxGraph& graph, int threads)
    : hub_of_(graph.size(), kNoHub) {
  ChooseHubs(graph);
  joints_.resize(size());
  slices_.resize((size() + kHubsInASlice - 1) / kHubsInASlice);
  ParallelFor(slices_.size(), threads, [&](size_t slice) {
    const size_t first = slice * kHubsInASlice;
    std::vector<Joint> joints;
    std::vector<size_t> ends = {0};
    for (size_t hub = first; hub < first + kHubsInASlice && hub < size();
         ++hub) {
      AddJoints(graph, static_cast<HubId>(hub), joints);
      ends.push_back(joints.size());
    }
    const std::span<const Joint> kept = slices_[slice] = joints;
    for (size_t i = 0; i + 1 < ends.size(); ++i) {
      joints_[first + i] = kept.subspan(ends[i], ends[i + 1] - ends[i]);
    }
  });
}

// Goes from the largest boxes to the smallest. A new hub takes every neighbour
// that is not large and has no hub yet.
void Skeleton::ChooseHubs(const BoxGraph& graph) {
  for (const Bulk bulk : {Bulk::kLarge, Bulk::kSmall, Bulk::kSpeck}) {
    for (BoxId box = 0; box < graph.size(); ++box) {
      if (hub_of_[box] != kNoHub || BulkOf(graph.box(box).voxels) != bulk) {
        continue;
      }
      const HubId hub = hub_of_[box] = size();
      boxes_.push_back(box);
      centers_.emplace_back(graph.box(box).voxels.center());
      for (const Link link : graph.neighbours(box)) {
        HubId& its = hub_of_[link.id()];
        its = std::min(its, link.bulk() == Bulk::kLarge ? kNoHub : hub);
      }
    }
  }
}

void Skeleton::AddJoints(const BoxGraph& graph, HubId hub,
                         std::vector<Joint>& joints) const {
  // A small hash table of the index in `joints` for each neighbouring hub. A
  // collision is harmless: it only lets a narrower duplicate in.
  std::array<size_t, 64> places;
  places.fill(joints.max_size());
  const auto add_from = [&](BoxId from) {
    for (const Link link : graph.neighbours(from)) {
      const HubId other = hub_of_[link.id()];
      if (other == hub) continue;
      const VoxelBox portal =
          graph.box(from).voxels.Clipped(graph.box(link.id()).voxels);
      const Joint joint{other, glm::vec3(portal.lo), glm::vec3(portal.hi)};
      size_t& place = places[joint.hub * 0x9e3779b1 >> 26];
      if (place >= joints.size() || joints[place].hub != joint.hub) {
        place = joints.size();
        joints.push_back(joint);
      } else if (AreaOf(joint) > AreaOf(joints[place])) {
        joints[place] = joint;
      }
    }
  };
  add_from(boxes_[hub]);
  for (const Link member : graph.neighbours(boxes_[hub])) {
    if (hub_of_[member.id()] == hub) add_from(member.id());
  }
}

}  // namespace airlane
