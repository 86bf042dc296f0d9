#include "proto/wire_maps.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

absl::Status AddTriangles(const v1::Mesh& message,
                          std::vector<Triangle>& triangles) {
  AIRLANE_ASSIGN_OR_RETURN(const Mesh mesh, FromWire(message));
  const std::vector<Vec3>& vertices = mesh.vertices;
  for (const auto& [a, b, c] : mesh.triangles) {
    if (const uint32_t last = std::max({a, b, c}); last >= vertices.size()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "a mesh uses vertex ", last, ", but has ", vertices.size()));
    }
    triangles.push_back({{vertices[a], vertices[b], vertices[c]}});
  }
  return absl::OkStatus();
}

}  // namespace

v1::UpAxis ToWire(UpAxis up) {
  return up == UpAxis::kZ ? v1::UP_AXIS_Z : v1::UP_AXIS_Y;
}

UpAxis FromWire(v1::UpAxis up) {
  return up == v1::UP_AXIS_Z ? UpAxis::kZ : UpAxis::kY;
}

void ToWire(const Volume& volume, v1::Volume& out) {
  out.set_name(EscapeName(volume.name));
  ToWire(volume.bounds, *out.mutable_bounds());
  out.set_voxel_size(volume.voxel_size);
}

Volume FromWire(const v1::Volume& volume) {
  return {volume.name(), FromWire(volume.bounds()), volume.voxel_size()};
}

void ToWire(const VolumePlan& plan, v1::VolumePlan& out) {
  if (plan == VolumePlan()) return;
  for (const Volume& volume : plan.volumes) ToWire(volume, *out.add_volumes());
  out.set_gap(plan.gap == Gap::kBlocked ? v1::GAP_BLOCKED : v1::GAP_FREE);
  out.set_gap_voxel_size(plan.gap_voxel_size);
}

VolumePlan FromWire(const v1::VolumePlan& plan) {
  VolumePlan out;
  for (const v1::Volume& volume : plan.volumes()) {
    out.volumes.push_back(FromWire(volume));
  }
  out.gap = plan.gap() == v1::GAP_BLOCKED ? Gap::kBlocked : Gap::kFree;
  out.gap_voxel_size = plan.gap_voxel_size();
  return out;
}

void ToWire(std::span<const Walker> walkers, WireWalkers& out) {
  for (const Walker& walker : walkers) {
    v1::Walker& each = *out.Add();
    each.set_radius(walker.radius);
    each.set_height(walker.height);
    each.set_step(walker.step);
    each.set_max_slope(walker.max_slope);
  }
}

std::vector<Walker> FromWire(const WireWalkers& walkers) {
  std::vector<Walker> out;
  for (const v1::Walker& each : walkers) {
    out.push_back({each.radius(), each.height(), each.step(),
                   each.has_max_slope() ? each.max_slope() : kDefaultSlope});
  }
  return out;
}

void ToWire(const Units& units, v1::Units& out) {
  out.set_metres(units.metres);
  for (int axis = 0; axis < 3; ++axis) {
    ToWire(units.axes[axis], *out.add_axes());
  }
  out.set_scale(units.scale);
}

Units FromWire(const v1::Units& units) {
  Units out{.metres = units.metres(),
            .scale = units.scale() == 0 ? 1 : units.scale()};
  for (int axis = 0; axis < std::min(3, units.axes_size()); ++axis) {
    out.axes[axis] = FromWire(units.axes(axis));
  }
  return out;
}

void ToWire(const MapInfo& map, v1::Map& out) {
  out.set_name(map.name);
  out.set_state(map.bake.state == MapState::kReady    ? v1::MAP_STATE_READY
                : map.bake.state == MapState::kBaking ? v1::MAP_STATE_BAKING
                                                      : v1::MAP_STATE_FAILED);
  out.set_bake_progress(map.bake.progress);
  out.set_bake_failure(EscapeName(map.bake.failure));
  if (map.content_hash.empty()) return;
  out.set_content_hash(map.content_hash);
  ToWire(map.bounds, *out.mutable_bounds());
  ToWire(map.plan, *out.mutable_plan());
  out.set_voxel_size(map.voxel_size);
  out.mutable_radii()->Assign(map.radii.begin(), map.radii.end());
  ToWire(map.walkers, *out.mutable_walkers());
  out.set_up(ToWire(map.up));
  out.set_engine(EscapeName(map.engine));
  ToWire(map.units, *out.mutable_units());
  out.set_memory_bytes(map.memory_bytes);
}

void ToWire(const WorldInfo& world, v1::World& out) {
  out.set_id(world.id);
  ToWire(world.map, *out.mutable_map());
  ToWire(world.revision, *out.mutable_revision());
  out.set_obstacle_count(world.obstacle_count);
  out.set_body_count(world.body_count);
  out.set_zone_count(world.zone_count);
  out.set_ephemeral(world.ephemeral);
  if (world.lease.count() > 0) ToWire(world.lease, *out.mutable_lease());
}

MapInfo FromWire(const v1::Map& map) {
  return {.name = map.name(),
          .content_hash = map.content_hash(),
          .bounds = FromWire(map.bounds()),
          .voxel_size = map.voxel_size(),
          .radii = {map.radii().begin(), map.radii().end()},
          .up = FromWire(map.up()),
          .memory_bytes = map.memory_bytes(),
          .plan = FromWire(map.plan()),
          .bake = {map.state() == v1::MAP_STATE_BAKING   ? MapState::kBaking
                   : map.state() == v1::MAP_STATE_FAILED ? MapState::kFailed
                                                         : MapState::kReady,
                   map.bake_progress(), map.bake_failure()},
          .walkers = FromWire(map.walkers()),
          .engine = map.engine(),
          .units = FromWire(map.units())};
}

WorldInfo FromWire(const v1::World& world) {
  return {.id = world.id(),
          .map = FromWire(world.map()),
          .revision = FromWire(world.revision()),
          .obstacle_count = world.obstacle_count(),
          .ephemeral = world.ephemeral(),
          .lease = FromWire(world.lease()),
          .body_count = world.body_count(),
          .zone_count = world.zone_count()};
}

void ToWire(const Level& level, const BakeOptions& options,
            v1::BakeSettings& out) {
  out.set_up(ToWire(level.up));
  out.set_engine(EscapeName(level.engine));
  ToWire(level.units, *out.mutable_units());
  out.set_triangle_error(level.triangle_error);
  if (options.voxel_size) out.set_voxel_size(*options.voxel_size);
  out.mutable_radii()->Assign(options.radii.begin(), options.radii.end());
  if (options.bounds) ToWire(*options.bounds, *out.mutable_bounds());
  ToWire(options.plan, *out.mutable_plan());
  ToWire(options.seeds, *out.mutable_seeds());
  ToWire(options.walkers, *out.mutable_walkers());
  for (const TriangleRange& range : options.filled) {
    auto& filled = *out.add_filled();
    filled.set_first(range.first);
    filled.set_count(range.count);
  }
}

void FromWire(const v1::BakeSettings& settings, Level& level,
              BakeOptions& options) {
  level.up = FromWire(settings.up());
  level.engine = settings.engine();
  level.units = FromWire(settings.units());
  level.triangle_error = settings.triangle_error();
  options.voxel_size =
      IfPresent(settings.has_voxel_size(), settings.voxel_size());
  if (!settings.radii().empty()) {
    options.radii.assign(settings.radii().begin(), settings.radii().end());
  }
  if (settings.has_bounds()) options.bounds = FromWire(settings.bounds());
  options.plan = FromWire(settings.plan());
  options.seeds = FromWire(settings.seeds());
  options.walkers = FromWire(settings.walkers());
  for (const auto& range : settings.filled()) {
    options.filled.push_back({range.first(), range.count()});
  }
}

absl::Status FromWire(const v1::Geometry& geometry, Level& level) {
  for (const v1::Mesh& mesh : geometry.meshes()) {
    AIRLANE_RETURN_IF_ERROR(AddTriangles(mesh, level.triangles));
  }
  for (const v1::PlacedShape& placed : geometry.shapes()) {
    AIRLANE_ASSIGN_OR_RETURN(const Shape shape, FromWire(placed.shape()));
    AIRLANE_ASSIGN_OR_RETURN(const Pose pose, FromWire(placed.pose()));
    AIRLANE_ASSIGN_OR_RETURN(Solid solid, Solid::Create(shape, pose));
    level.solids.push_back(std::move(solid));
  }
  return absl::OkStatus();
}

}  // namespace airlane
