#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "engine/geometry/checks.h"
#include "engine/spatial/foothold_search.h"

namespace airlane {

// Measures the distance to every hold of a snapshot.
class BruteFootholds {
 public:
  explicit BruteFootholds(const Snapshot& snapshot)
      : voxel_(snapshot.map().grid().voxel_size()) {
    const Surfaces::Ptr surfaces =
        snapshot.SurfacesFor({}, {}, NeverInterrupt).value();
    FootholdSearch(snapshot, *surfaces, {}, NeverInterrupt)
        .ForEachHold([&](const Hold& hold) {
          if (surfaces->solids().BoxAt(hold.voxel)) holds_.push_back(hold);
        });
  }

  // The first may have moved nearer, so callers judge it by the true shapes
  // too. All the others must be equal to the last bit. It takes y to be up.
  testing::AssertionResult Matches(
      const NearestFootholds& query,
      const NearestFootholds::Answer& answer) const {
    const std::vector<double> nearest = NearestDistances(query);
    bool same = nearest.size() == answer.footholds.size();
    for (size_t i = 0; same && i < nearest.size(); ++i) {
      const double distance = answer.footholds[i].distance;
      same = i > 0 ? distance == nearest[i] : distance <= nearest[i];
    }
    if (same) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "they differ at " << ToString(query.point);
  }

 private:
  std::vector<double> NearestDistances(const NearestFootholds& query) const {
    const Vec3 eye = query.point + Vec3(0, kWeld * voxel_, 0);
    const double upness = UpnessOf(query.max_slope.value_or(0));
    std::vector<double> nearest;
    double farthest = std::pow(query.max_distance.value_or(kInfinity), 2);
    for (const Hold& hold : holds_) {
      const double distance = LengthSquared(hold.point - query.point);
      if (distance > farthest ||
          (query.max_slope ? !hold.upward || hold.normal.y < upness
                           : hold.two_sided &&
                                 glm::dot(eye - hold.point, hold.normal) < 0)) {
        continue;
      }
      nearest.insert(std::upper_bound(nearest.begin(), nearest.end(), distance),
                     distance);
      if (nearest.size() > query.count) nearest.pop_back();
      if (nearest.size() == query.count) farthest = nearest.back();
    }
    for (double& distance : nearest) distance = std::sqrt(distance);
    return nearest;
  }

  double voxel_;
  std::vector<Hold> holds_;
};

}  // namespace airlane
