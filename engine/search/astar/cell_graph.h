// The graph for searches that cannot use the baked one: those with an altitude
// band, zone costs, or another SearchOptions::graph.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "engine/octree/octree.h"
#include "engine/search/astar/search_terms.h"
#include "engine/search/search_options.h"
#include "engine/world/zone_costs.h"

namespace airlane {

// Reads its cells (boxes, leaves or voxels) from the octree as the search goes.
// Cells are clipped to the band, and split in halves along the surfaces of
// costly zones. They are disjoint, and neighbours share part of a face. The
// arguments must outlive it. One thread at a time.
class CellGraph final : public Cells {
 public:
  CellGraph(const Octree& tree, Graph kind, const Band& band,
            const ZoneCosts* zone_costs)
      : tree_(tree),
        kind_(kind),
        within_(band.voxels()),
        zone_costs_(zone_costs) {}

  // The voxel must be free, and within the band.
  Box CellAt(const Voxel& voxel);

  void ForEachNeighbour(const VoxelBox& cell, Visit visit);
  void VisitNeighbours(const Box& cell, Visit visit) override {
    ForEachNeighbour(cell.voxels, visit);
  }

  // The number of cells in a whole tree. It is a double, because the number of
  // voxels can overflow any integer.
  static double CountCells(const Octree& tree, Graph kind);

 private:
  // A node of the binary tree into which one box or leaf is split.
  struct Part {
    enum class State : uint8_t { kUnknown, kWhole, kSplit };

    State state = State::kUnknown;
    uint32_t first_half = 0;  // Index in parts_. The second half follows.
  };

  void ForEachCellIn(const VoxelBox& range, Visit visit);
  void VisitParts(uint32_t part, const Box& box, const VoxelBox& range,
                  Visit visit);

  const Octree& tree_;
  Graph kind_;
  VoxelBox within_;
  const ZoneCosts* zone_costs_;  // May be null.
  std::vector<Part> parts_;
  // Index in parts_, by Box::key().
  absl::flat_hash_map<uint64_t, uint32_t> roots_;
};

}  // namespace airlane
