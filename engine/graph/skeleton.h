// A simplified box graph, over which the landmarks' distances are measured.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/graph/box_graph.h"

namespace airlane {

using HubId = uint32_t;

// A smaller graph with the same connections. Its nodes, the hubs, are the large
// boxes, and enough of the others that every remaining box lies beside a hub
// and can count as part of it. Immutable.
class Skeleton {
 public:
  // The widest portal between any box of one hub and any box of another.
  struct Joint {
    HubId hub;
    glm::vec3 lo;
    glm::vec3 hi;
  };

  Skeleton(const BoxGraph& graph, int threads);
  Skeleton(const Skeleton&) = delete;
  Skeleton& operator=(const Skeleton&) = delete;

  HubId size() const { return static_cast<HubId>(boxes_.size()); }
  BoxId box(HubId hub) const { return boxes_[hub]; }
  const glm::vec3& center(HubId hub) const { return centers_[hub]; }
  HubId hub_of(BoxId box) const { return hub_of_[box]; }
  std::span<const Joint> joints(HubId hub) const { return joints_[hub]; }

 private:
  void ChooseHubs(const BoxGraph& graph);
  void AddJoints(const BoxGraph& graph, HubId hub,
                 std::vector<Joint>& joints) const;

  std::vector<BoxId> boxes_;
  std::vector<glm::vec3> centers_;  // Of boxes_.
  std::vector<HubId> hub_of_;
  std::vector<std::span<const Joint>> joints_;  // In slices_.
  std::vector<std::vector<Joint>> slices_;
};

}  // namespace airlane
