// Linear blend skinning, for the glTF and assimp readers.
#pragma once

#include <vector>

#include "client/import/frame.h"
#include "engine/base/invariant.h"

namespace airlane {

// Moves each vertex to the weighted mean of the positions that its joints give
// it. `vertices` must outlive this object.
class SkinBlend {
 public:
  explicit SkinBlend(const std::vector<Vec3>& vertices)
      : vertices_(vertices), sums_(vertices.size(), glm::dvec4(0)) {}

  void Add(size_t vertex, const Transform& joint, double weight) {
    AIRLANE_ASSERT(vertex < sums_.size());
    sums_[vertex] += weight * glm::dvec4(Apply(joint, vertices_[vertex]), 1);
  }

  // `otherwise` transforms the vertices that have no joint.
  std::vector<Vec3> Posed(const Transform& otherwise) const {
    std::vector<Vec3> posed;
    posed.reserve(sums_.size());
    for (const glm::dvec4& sum : sums_) {
      posed.push_back(sum.w != 0 ? Vec3(sum) / sum.w
                                 : Apply(otherwise, vertices_[posed.size()]));
    }
    return posed;
  }

 private:
  const std::vector<Vec3>& vertices_;
  std::vector<glm::dvec4> sums_;  // w is the sum of the weights.
};

}  // namespace airlane
