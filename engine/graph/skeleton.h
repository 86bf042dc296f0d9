#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/graph/box_graph.h"

namespace airlane {

using HubId = uint32_t;

// A smaller graph with the same connections. Its hubs are the large boxes, and
// enough of the rest that every other box lies beside one and can count as
// part of it. Immutable.
class Skeleton {
 public:
  // A portal into another hub, from and to any of their boxes. The widest is
  // kept.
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
