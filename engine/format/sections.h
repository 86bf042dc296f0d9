// The payloads of an .airmap's sections, all but its layers.
// docs/airmap-format.md gives each layout. A reader leaves a short payload for
// its caller to notice.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/bake/map.h"
#include "engine/format/allowance.h"
#include "engine/format/bytes.h"
#include "engine/octree/grid.h"

namespace airlane {

void WriteGrid(const Map& map, ByteWriter& out);
absl::StatusOr<Grid> ReadGrid(ByteReader& in, Level& level);

void WriteVolumes(const VolumePlan& plan, ByteWriter& out);
absl::Status ReadVolumes(ByteReader& in, Grid& grid);

void WriteUnits(const Units& units, ByteWriter& out);
Units ReadUnits(ByteReader& in);

void WriteTriangles(const Level& level, ByteWriter& out);
void ReadTriangles(ByteReader& in, Level& level);

void WriteSolids(std::span<const Solid> solids, ByteWriter& out);
absl::StatusOr<std::vector<Solid>> ReadSolids(ByteReader& in,
                                              Allowance& allowance,
                                              Interrupt interrupt);

void WriteVoxelModel(const VoxelModel& model, ByteWriter& out);
VoxelModel ReadVoxelModel(ByteReader& in);

}  // namespace airlane
