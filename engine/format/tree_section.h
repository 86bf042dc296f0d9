// Writes and reads an octree, as stored in an .airmap's layer and surface
// sections.
#pragma once

#include "absl/status/statusor.h"
#include "engine/format/allowance.h"
#include "engine/format/bytes.h"
#include "engine/octree/grid.h"
#include "engine/octree/octree.h"

namespace airlane {

void WriteTree(const Octree& tree, ByteWriter& out);

// `radius` is the agent radius that the tree was baked for.
absl::StatusOr<Octree> ReadTree(ByteReader& in, const Grid& grid, double radius,
                                Allowance& allowance, int threads,
                                Interrupt interrupt);

}  // namespace airlane
