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
  out.set_engine(Sendable(outline.engine));
  ToWire(outline.units, *out.mutable_units());
  out.set_memory_bytes(map.memory_bytes);
}

void Describe(const WorldHead& world, const MapEntry& map, v1::World& out) {
  const WorldSettings& settings = world.settings;
  out.set_id(settings.id);
  Describe(map, *out.mutable_map());
  ToWire(world.revision, *out.mutable_revision());
  out.set_obstacle_count(static_cast<uint32_t>(world.tally.obstacles));
  out.set_body_count(static_cast<uint32_t>(world.tally.bodies));
  out.set_zone_count(static_cast<uint32_t>(world.tally.zones));
  out.set_ephemeral(settings.ephemeral);
  if (settings.lease.count() > 0) ToWire(settings.lease, *out.mutable_lease());
}

void Describe(const LiveWorld& world, v1::World& out) {
  Describe(world.Head(), world.map(), out);
}

void Stamp(const LiveWorld& world, uint64_t revision, v1::Revision& out) {
  ToWire(world.RevisionAt(revision), out);
}

}  // namespace airlane
