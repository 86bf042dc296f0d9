// Lists the navigation data for the viewer, in pages that each take a bounded
// amount of work. Coordinates are in voxels. Any thread may call these.
// proto/airlane/v1/inspection.proto says what each kind of cell is.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/graph/view.h"
#include "engine/surface/ground.h"

namespace airlane {

struct CellQuery {
  VoxelBox within;
  int finest_level = 0;
  int coarsest_level = limits::kAxisBits;
  uint64_t page = 0;  // 0 for the first page, and then the previous `next`.
  size_t work = limits::kInspectedPerPage;  // It must be at least 256.
};

struct CellPage {
  struct Cell {
    GridPoint lo;
    GridPoint hi;
    uint32_t value;

    bool operator==(const Cell&) const = default;
  };

  std::vector<Cell> cells;
  uint64_t next = 0;  // 0 on the last page.
};

CellPage ListFreeNodes(const View& view, const CellQuery& query);
CellPage ListSolidNodes(const View& view, const CellQuery& query);
CellPage ListBoxes(const View& view, const CellQuery& query);
CellPage ListPortals(const View& view, const CellQuery& query);
CellPage ListGround(const Ground& ground, const CellQuery& query);

// `bare` is the same layer with the same holes and parts, but no obstacles.
CellPage ListRebuiltChunks(const View& view, const View& bare,
                           const CellQuery& query);

struct CensusPage {
  uint64_t boxes = 0;
  uint64_t leaves = 0;
  double voxels = 0;
  uint64_t next = 0;
};

// Counts the free boxes, leaves and voxels. Add up the pages for the totals.
CensusPage TakeCensus(const Octree& tree, uint64_t page);

}  // namespace airlane
