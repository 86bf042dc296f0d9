// The payloads of an .airmap that hold octrees, as sections.h has the others.
#pragma once

#include "absl/status/statusor.h"
#include "engine/format/allowance.h"
#include "engine/format/bytes.h"
#include "engine/graph/layer.h"
#include "engine/octree/grid.h"
#include "engine/surface/surfaces.h"

namespace airlane {

// Only the octree is stored. Reading derives the rest of the layer.
void WriteLayer(const Layer& layer, ByteWriter& out);
absl::StatusOr<Layer> ReadLayer(ByteReader& in, const Grid& grid,
                                Allowance& allowance, int threads,
                                Interrupt interrupt);

// Surfaces are stored as their walkers and then their octree.
void WriteSurfaces(const Surfaces& surfaces, ByteWriter& out);
absl::StatusOr<std::vector<Walker>> ReadWalkers(ByteReader& in,
                                                const Grid& grid);
absl::StatusOr<Octree> ReadTree(ByteReader& in, const Grid& grid, double radius,
                                Allowance& allowance, int threads,
                                Interrupt interrupt);

}  // namespace airlane
