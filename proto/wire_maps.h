// The layouts of maps, worlds and bakes. See wire.h.
#pragma once

#include "airlane/v1/bakes.pb.h"
#include "airlane/v1/worlds.pb.h"
#include "engine/bake/bake_options.h"
#include "engine/bake/level.h"
#include "engine/runtime/replies.h"
#include "proto/wire_geometry.h"

namespace airlane {

constexpr auto LayoutOf(Wire<v1::UpAxis>) {
  return Enum({v1::UP_AXIS_Y, v1::UP_AXIS_Z}, UpAxis::kY);
}

constexpr auto LayoutOf(Wire<v1::Gap>) {
  return Enum({v1::GAP_FREE, v1::GAP_BLOCKED}, Gap::kFree);
}

constexpr auto LayoutOf(Wire<v1::MapState>) {
  return Enum<MapState>(
      {v1::MAP_STATE_READY, v1::MAP_STATE_BAKING, v1::MAP_STATE_FAILED});
}

constexpr auto LayoutOf(Wire<v1::Volume>) {
  return Fields<Volume>(WIRE(name), WIRE(bounds), WIRE(voxel_size));
}

constexpr auto LayoutOf(Wire<v1::VolumePlan>) {
  return Fields<VolumePlan>(WIRE(volumes), WIRE_IF(gap, it != VolumePlan()),
                            WIRE(gap_voxel_size));
}

constexpr auto LayoutOf(Wire<v1::Walker>) {
  return Fields<Walker>(WIRE(radius), WIRE(height), WIRE(step),
                        WIRE(max_slope));
}

constexpr auto LayoutOf(Wire<v1::Units>) {
  const auto read = [](const v1::Units& in, Units& it, auto&) {
    if (it.scale == 0) it.scale = 1;
    for (int axis = 0; axis < std::min(3, in.axes_size()); ++axis) {
      it.axes[axis] = FromWire(in.axes(axis));
    }
  };
  return Fields<Units>(
      WIRE(metres), WIRE(scale),
      WIRE_AS(axes, (std::array{it.axes[0], it.axes[1], it.axes[2]})),
      OnRead(read));
}

constexpr auto LayoutOf(Wire<v1::Tile>) {
  return Fields<TileInfo>(WIRE(name), WIRE(bounds), WIRE(content_hash),
                          WIRE(memory_bytes));
}

constexpr auto LayoutOf(Wire<v1::Map>) {
  // A map has these only once it is baked.
  const auto baked =
      Fields(WIRE(content_hash), WIRE(bounds), WIRE(plan), WIRE(voxel_size),
             WIRE(radii), WIRE(walkers), WIRE(up), WIRE(engine), WIRE(units),
             WIRE(memory_bytes), WIRE(tiles));
  const auto write = [=](const MapInfo& it, v1::Map& out) {
    if (!it.content_hash.empty()) baked.Write(it, out);
  };
  return Fields<MapInfo>(WIRE(name), WIRE_AS(state, it.bake.state),
                         WIRE_AS(bake_progress, it.bake.progress),
                         WIRE_AS(bake_failure, it.bake.failure),
                         ByHand(write, baked.read));
}

constexpr auto LayoutOf(Wire<v1::World>) {
  return Fields<WorldInfo>(WIRE(id), WIRE(map), WIRE(revision),
                           WIRE(obstacle_count), WIRE(body_count),
                           WIRE(zone_count), WIRE(ephemeral),
                           WIRE_IF(lease, it.lease.count() > 0));
}

constexpr auto LayoutOf(Wire<v1::BakeSettings::TriangleRange>) {
  return Fields<TriangleRange>(WIRE(first), WIRE(count));
}

constexpr auto LayoutOf(Wire<v1::LevelObject>) {
  return Fields<LevelObject>(WIRE_BYTES(name), WIRE(triangles),
                             WIRE_AS(shapes, it.solids));
}

// These convert all of a bake's settings except the map's name and the
// geometry.
void ToWire(const Level& level, const BakeOptions& options,
            v1::BakeSettings& out);
void ReadSettings(const v1::BakeSettings& settings, Level& level,
                  BakeOptions& options);

// Appends the geometry to `level`.
absl::Status ReadGeometry(const v1::Geometry& geometry, Level& level);

}  // namespace airlane
