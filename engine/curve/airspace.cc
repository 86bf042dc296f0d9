#include "engine/curve/airspace.h"

#include "engine/octree/sight.h"

namespace airlane {

Airspace::Room Airspace::RoomAlong(const GridPoint& from, const GridPoint& to,
                                   double most) const {
  if (interrupt()) return {most, GridPoint(0)};
  const Map& map = barriers.snapshot.map();
  const Grid& grid = map.grid();
  const double taken = radius + map.level().triangle_error / grid.voxel_size();
  GapProbe probe(grid.ToWorld(from), grid.ToWorld(to),
                 (taken + most) * grid.voxel_size());
  barriers.Examine(probe);
  if (!probe.found()) return {most, GridPoint(0)};
  return {std::max(0.0, probe.score() / grid.voxel_size() - taken),
          GridPoint(probe.normal())};
}

double Airspace::MinRoomFor(Stretch stretch) const {
  double room = margin;
  for (size_t i = 1; i < stretch.size() && margin > 0; ++i) {
    room = RoomAlong(stretch[i - 1], stretch[i], room).size;
  }
  return room < margin ? 0.85 * room : margin;
}

bool Airspace::Allows(Stretch stretch, const Requirements& required,
                      double arc_error) const {
  if (interrupt()) return false;
  for (size_t i = 0; i < stretch.size(); ++i) {
    GridPoint outermost = stretch[i];
    if (arc_error > 0 && i > 0 && i + 1 < stretch.size()) {
      outermost += stretch[i] - (stretch[i - 1] + stretch[i + 1]) * 0.5;
    }
    if (!band.Contains(stretch[i], kRounding / 16) ||
        !band.Contains(outermost, kRounding / 16)) {
      return false;
    }
  }
  for (size_t i = 1; i < stretch.size(); ++i) {
    const double room = kInset + arc_error;
    if (!InSight(tree, stretch[i - 1], stretch[i], kClearance + arc_error) &&
        !(trusts_true_shapes &&
          RoomAlong(stretch[i - 1], stretch[i], room).size >= room)) {
      return false;
    }
  }
  for (size_t i = 1; i < stretch.size() && required.room > 0; ++i) {
    if (RoomAlong(stretch[i - 1], stretch[i], required.room).size <
        required.room) {
      return false;
    }
  }
  return zone_costs.Along(stretch) <= required.zone_cost &&
         keeps_to_volumes(stretch);
}

}  // namespace airlane
