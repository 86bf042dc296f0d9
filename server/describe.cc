#include "server/describe.h"

#include "proto/wire.h"
#include "proto/wire_maps.h"
#include "proto/wire_surfaces.h"

namespace airlane {

void Describe(const MapEntry& map, v1::Map& out) {
  const MapOutline& outline = map.outline;
  out.set_name(map.name);
  ToWire(map.bake, out);
  if (map.content_hash.empty()) return;
  out.set_content_hash(map.content_hash);
  ToWire(outline.bounds, *out.mutable_bounds());
  ToWire(outline.plan, *out.mutable_plan());
  out.set_voxel_size(outline.voxel_size);
  out.mutable_radii()->Assign(outline.radii.begin(), outline.radii.end());
  ToWire(outline.walkers, *out.mutable_walkers());
  out.set_up(ToWire(outline.up));
  out.set_memory_bytes(map.memory_bytes);
}

void Describe(const LiveWorld& world, v1::World& out) {
  const SnapshotPtr snapshot = world.snapshot();
  const WorldSettings& settings = world.settings();
  out.set_id(settings.id);
  Describe(world.map(), *out.mutable_map());
  Stamp(world, snapshot->revision(), *out.mutable_revision());
  out.set_obstacle_count(static_cast<uint32_t>(snapshot->obstacles().size()));
  out.set_body_count(static_cast<uint32_t>(snapshot->contents().bodies.size()));
  out.set_zone_count(static_cast<uint32_t>(snapshot->contents().zones.size()));
  out.set_ephemeral(settings.ephemeral);
  if (settings.lease.count() > 0) ToWire(settings.lease, *out.mutable_lease());
}

void Stamp(const LiveWorld& world, uint64_t revision, v1::Revision& out) {
  ToWire(Revision{world.epoch(), revision}, out);
}

}  // namespace airlane
