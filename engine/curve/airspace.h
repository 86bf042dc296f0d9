// The collision and cost tests for changes that a margin or a curve makes to a
// path.
#pragma once

#include <span>

#include "absl/functional/function_ref.h"
#include "engine/octree/octree.h"
#include "engine/world/barriers.h"
#include "engine/world/zone_costs.h"

namespace airlane {

// Lengths are in voxels. What it refers to must outlive it.
struct Airspace {
  using Stretch = std::span<const GridPoint>;

  static constexpr double kNegligibleZoneCost = 0.05;

  // The least room and the highest zone cost that a new stretch of line may
  // have.
  struct Requirements {
    double room = 0;
    double zone_cost = kInfinity;
  };

  struct Room {
    double size;  // Clearance beyond the radius, by the true shapes.
    // Points away from the nearest barrier, or is zero if none is in range.
    GridPoint away;
  };

  const Map& map() const { return barriers.snapshot.map(); }

  // The clearance of a segment, capped at `most`. Once interrupted, it returns
  // `most` without testing.
  Room RoomAlong(const GridPoint& from, const GridPoint& to, double most) const;

  // The requirements for replacing `stretch`. The replacement must keep the
  // margin, or most of the stretch's own room if that is less. Its zone cost
  // may be only slightly higher.
  double MinRoomFor(Stretch stretch) const;
  double MaxZoneCostFor(Stretch stretch) const {
    return 1.03 * zone_costs.Along(stretch) + kNegligibleZoneCost;
  }

  // Whether a stretch is clear, stays within the band and the allowed volumes,
  // and meets the requirements. If the stretch samples an arc, `arc_error` is
  // how far the arc bulges beyond the samples.
  bool Allows(Stretch stretch, const Requirements& required,
              double arc_error = 0) const;

  const Octree& tree;
  const Band& band;
  Barriers barriers;
  const ZoneCosts& zone_costs;
  absl::FunctionRef<bool(Stretch)> keeps_to_volumes;
  double radius;
  double margin;

  // Set for a path with an end that is in a blocked voxel but clear of the true
  // shapes. Segments that fail the voxel test are then tested against those.
  bool trusts_true_shapes;

  // Once this fires, Allows() returns false, so all reshaping soon ends.
  Interrupt interrupt;
};

}  // namespace airlane
