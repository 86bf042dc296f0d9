// The payload of a layer in an .airmap, as sections.h has the others.
#pragma once

#include "absl/status/statusor.h"
#include "engine/format/allowance.h"
#include "engine/format/bytes.h"
#include "engine/graph/layer.h"
#include "engine/octree/grid.h"

namespace airlane {

// Only the octree is stored. Reading derives the rest of the layer.
void WriteLayer(const Layer& layer, ByteWriter& out);
absl::StatusOr<Layer> ReadLayer(ByteReader& in, const Grid& grid,
                                Allowance& allowance, int threads,
                                Interrupt interrupt);

}  // namespace airlane
