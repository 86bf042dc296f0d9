#pragma once

#include <span>

#include "absl/functional/function_ref.h"
#include "engine/octree/octree.h"
#include "engine/world/barriers.h"
#include "engine/world/tolls.h"

namespace airlane {

// Judges the changes that a margin or a curve makes to a path. Lengths are in
// voxels. What it refers to must outlive it.
struct Airspace {
  using Stretch = std::span<const GridPoint>;

  static constexpr double kNegligibleZoneCost = 0.05;

  // What a stretch must do to take the place of another.
  struct Requirements {
    double room = 0;
    double zone_cost = kInfinity;
  };

  struct Room {
    double size;     // Beyond the agent's radius, by the true shapes.
    GridPoint away;  // From the nearest barrier. Zero if none is that near.
  };

  // Looks no farther than `most`. Once interrupted, it looks nowhere.
  Room RoomAlong(const GridPoint& from, const GridPoint& to, double most) const;

  // For what takes the place of a stretch: the margin, or nearly the stretch's
  // room if that is less; and little more than its toll.
  double MinRoomFor(Stretch stretch) const;
  double MaxZoneCostFor(Stretch stretch) const {
    return 1.03 * zone_costs.Along(stretch) + kNegligibleZoneCost;
  }

  // Whether a stretch is clear, within the band, and up to the standard. For
  // the samples of an arc, `arc_error` is how far that bulges beyond them.
  bool Allows(Stretch stretch, const Requirements& required,
              double arc_error = 0) const;

  const Octree& tree;
  const Band& band;
  Barriers barriers;
  const Tolls& zone_costs;
  absl::FunctionRef<bool(Stretch)> keeps_to_volumes;
  double radius;
  double margin;

  // For a path whose end is free only by the true shapes. They then judge what
  // the voxels refuse.
  bool trusts_true_shapes;

  // Once it fires, nothing is admitted, so every change soon ends.
  Interrupt interrupt;
};

}  // namespace airlane
