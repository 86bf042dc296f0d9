// Tells a level that stands on open ground, such as a field, a heightmap or a
// dungeon, from one that floats in space, such as a ship's hull.
#pragma once

#include <optional>

#include "absl/functional/function_ref.h"
#include "engine/bake/level_index.h"

namespace airlane {

// The ground of a level. No play happens under it or beside it.
struct Terrain {
  // The bounds of the ground and all that stands on it. They leave out a sky
  // sphere or dome, and whatever is below the lowest floor.
  Aabb bounds;

  // Whether the exporter wound the ground's triangles to face down.
  bool is_flipped = false;

  // Whether the ground is built of closed blocks, not of single sheets.
  bool has_underside = false;

  // The sheets in the column of `point`, from the ground up.
  Sheets SheetsAt(const PlumbLine& plumb, const Vec3& point) const;

  // Whether the sheet at that index is one to stand on.
  bool IsFloor(const Sheets& sheets, size_t index) const {
    return sheets[index].faces_up || (is_flipped && index == 0);
  }

  // Whether the ground is above the point: the lowest sheet in the point's
  // column is ground, and is higher than the point.
  bool IsAbove(const PlumbLine& plumb, const Vec3& point) const;

  // Whether the point has a floor below it, and is not behind the surface above
  // it. That rules out the inside of a rock, and the air over an indoor level.
  bool HasAirAt(const PlumbLine& plumb, const Vec3& point) const;
};

// Finds the ground. There is none unless most of the level, seen from below, is
// the back of a floor, a single sheet, or thin horizontal slabs.
std::optional<Terrain> FindTerrain(const PlumbLine& plumb);

// Visits a few thousand points, spread evenly over the footprint of `box`.
void ForEachColumn(const Aabb& box, int up,
                   absl::FunctionRef<void(const Vec3&)> visit);

}  // namespace airlane
