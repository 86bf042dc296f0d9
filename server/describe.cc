#include "server/describe.h"

#include "proto/wire.h"

namespace airlane {

void Describe(const NamedMap& map, v1::Map& out) {
  const Grid& grid = map.map->grid();
  out.set_name(map.name);
  out.set_content_hash(map.content_hash);
  ToWire(grid.bounds().lo, *out.mutable_bounds()->mutable_low());
  ToWire(grid.bounds().hi, *out.mutable_bounds()->mutable_high());
  out.set_voxel_size(grid.voxel_size());
  for (const Layer& layer : map.map->layers()) out.add_radii(layer.radius());
  out.set_up(map.map->level().up == UpAxis::kZ ? v1::UP_AXIS_Z : v1::UP_AXIS_Y);
  out.set_memory_bytes(map.map->MemoryBytes());
}

void Describe(const NamedWorld& world, v1::World& out) {
  const std::shared_ptr<const Snapshot> snapshot = world.world.snapshot();
  out.set_id(world.id);
  Describe(world.map, *out.mutable_map());
  Stamp(world, snapshot->revision(), *out.mutable_revision());
  out.set_obstacle_count(static_cast<uint32_t>(snapshot->obstacles().size()));
  out.set_ephemeral(world.ephemeral);
}

}  // namespace airlane
