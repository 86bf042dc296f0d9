// The arc of a foot from one foothold to the next. It does no casting itself:
// it says which casts it needs, and reads their answers.
//
//   auto arc = FootArc::Create({.from = planted, .to = next, .lift = 0.2});
//   auto hits = client.QueryBatch(world, arc->Casts());
//   absl::StatusOr<std::vector<Vec3>> points = arc->Lowest(hits->value);
//
// The casts of all of a creature's feet can go in one batch.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/spatial/queries.h"

namespace airlane {

// World units.
struct FootStep {
  Foothold from{};  // The footholds' `distance` is not used.
  Foothold to{};

  // How high the arc rises where nothing is in the way, and at most. Zero means
  // a quarter of the step's length, and eight times `lift`.
  double lift = 0;
  double max_lift = 0;

  // The foot's radius. The arc is the path of the foot's centre, which starts
  // and ends this far from the footholds.
  double radius = 0;

  Ignore ignore{};  // Such as the creature's own body.
};

// Tries several heights at once, so that one round trip is enough. An arc
// leaves and meets each surface along its normal. Immutable.
class FootArc {
 public:
  static constexpr size_t kHeights = 8;
  static constexpr size_t kSegments = 12;

  // Fails with INVALID_ARGUMENT.
  static absl::StatusOr<FootArc> Create(FootStep step);

  // The casts that test the arcs: kHeights times kSegments of them.
  std::vector<SpatialQuery> Casts() const;

  // The kSegments + 1 points of the lowest arc that touches nothing, given the
  // answers to Casts(). Fails with NOT_FOUND if all are blocked, or with the
  // error of an answer that failed.
  absl::StatusOr<std::vector<Vec3>> Lowest(
      std::span<const absl::StatusOr<SpatialAnswer>> answers) const;

 private:
  explicit FootArc(FootStep step) : step_(std::move(step)) {}

  std::vector<Vec3> PointsOf(size_t height) const;

  FootStep step_;
};

}  // namespace airlane
