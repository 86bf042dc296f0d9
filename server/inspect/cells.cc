// The subjects that show a layer's octree and graph.

#include "engine/inspect/cell_pages.h"
#include "engine/inspect/family.h"
#include "server/inspect/grid_space.h"
#include "server/inspect/subjects.h"

namespace airlane {
namespace {

absl::Status CheckIndex(absl::string_view what, uint32_t index, size_t count) {
  if (index < count) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("there is no ", what, " ", index, ": the map has ", count));
}

absl::StatusOr<const View*> ViewOf(const Snapshot& snapshot, uint32_t layer) {
  AIRLANE_RETURN_IF_ERROR(
      CheckIndex("layer", layer, snapshot.map().layers().size()));
  return &snapshot.view(layer);
}

absl::StatusOr<int> LevelOf(const Grid& grid, uint32_t level) {
  AIRLANE_RETURN_IF_ERROR(
      CheckIndex("level", level, static_cast<size_t>(grid.root().level) + 1));
  return static_cast<int>(level);
}

absl::StatusOr<CellPage> ListCells(const Snapshot& snapshot,
                                   const v1::CellList& request) {
  const Grid& grid = snapshot.map().grid();
  AIRLANE_ASSIGN_OR_RETURN(const VoxelBox within, RangeOf(grid, request));
  CellQuery query{.within = within, .page = request.page()};
  AIRLANE_ASSIGN_OR_RETURN(query.finest_level,
                           LevelOf(grid, request.finest_level()));
  if (request.has_coarsest_level()) {
    AIRLANE_ASSIGN_OR_RETURN(query.coarsest_level,
                             LevelOf(grid, request.coarsest_level()));
  }
  if (request.kind() == v1::CellList::KIND_GROUND) {
    AIRLANE_RETURN_IF_ERROR(
        CheckIndex("walker", request.layer(), snapshot.map().walkers().size()));
    AIRLANE_ASSIGN_OR_RETURN(const Surfaces::Ptr surfaces,
                             snapshot.SurfacesFor({}, {}, NeverInterrupt));
    return ListGround(surfaces->ground(request.layer()), query);
  }
  AIRLANE_ASSIGN_OR_RETURN(const View* view, ViewOf(snapshot, request.layer()));
  switch (request.kind()) {
    case v1::CellList::KIND_FREE_NODES:
      return ListFreeNodes(*view, query);
    case v1::CellList::KIND_SOLID_NODES:
      return ListSolidNodes(*view, query);
    case v1::CellList::KIND_BOXES:
      return ListBoxes(*view, query);
    case v1::CellList::KIND_PORTALS:
      return ListPortals(*view, query);
    case v1::CellList::KIND_REBUILT_CHUNKS:
      return ListRebuiltChunks(
          *view, *snapshot.map().bare_view(request.layer()), query);
    default:
      return Missing("cells.kind");
  }
}

void WriteNode(const Octant& octant, v1::OctreeNode& out) {
  const Cube& cube = octant.cube();
  ToWire(Vec3(cube.origin), *out.mutable_origin());
  out.set_level(static_cast<uint32_t>(cube.level));
  out.set_morton_code(cube.first_key() >> (3 * cube.level));
  const Fill blocked = octant.blocked();
  out.set_fill(blocked == Fill::kNone   ? v1::OctreeNode::FILL_FREE
               : blocked == Fill::kSome ? v1::OctreeNode::FILL_MIXED
                                        : v1::OctreeNode::FILL_SOLID);
}

}  // namespace

absl::Status WriteCells(const Snapshot& snapshot, const v1::CellList& request,
                        v1::CellList::Answer& out) {
  AIRLANE_ASSIGN_OR_RETURN(const CellPage page, ListCells(snapshot, request));
  for (const CellPage::Cell& cell : page.cells) {
    AppendFloats(cell.lo, *out.mutable_corners());
    AppendFloats(cell.hi, *out.mutable_corners());
    out.add_values(cell.value);
  }
  out.set_next_page(page.next);
  return absl::OkStatus();
}

absl::Status WriteCensus(const Snapshot& snapshot, const v1::Census& request,
                         v1::Census::Answer& out) {
  AIRLANE_ASSIGN_OR_RETURN(const View* view, ViewOf(snapshot, request.layer()));
  const CensusPage census = TakeCensus(view->tree(), request.page());
  out.set_boxes(census.boxes);
  out.set_leaves(census.leaves);
  out.set_voxels(census.voxels);
  out.set_next_page(census.next);
  return absl::OkStatus();
}

absl::Status WriteFamily(const Snapshot& snapshot,
                         const v1::NodeFamily& request,
                         v1::NodeFamily::Answer& out) {
  AIRLANE_ASSIGN_OR_RETURN(const View* view, ViewOf(snapshot, request.layer()));
  if (!request.has_point()) return Missing("family.point");
  const Vec3 point = FromWire(request.point());
  AIRLANE_RETURN_IF_ERROR(CheckPoint("family.point", point));
  const Voxel voxel(
      glm::floor(glm::clamp(point, -1.0, double{limits::kVoxelsPerAxis})));
  if (!view->tree().extent().Contains(voxel)) {
    return absl::InvalidArgumentError(
        "there is no node there: the point is out of the layer's bounds");
  }
  std::optional<int> level;
  if (request.has_level()) {
    AIRLANE_ASSIGN_OR_RETURN(level,
                             LevelOf(snapshot.map().grid(), request.level()));
  }
  const Family family = FamilyAt(view->tree(), voxel, level);
  WriteNode(family.node, *out.mutable_node());
  if (family.parent) WriteNode(*family.parent, *out.mutable_parent());
  for (const Octant& child : family.children) {
    WriteNode(child, *out.add_children());
  }
  for (const Octant& neighbour : family.neighbours) {
    WriteNode(neighbour, *out.add_neighbours());
  }
  if (family.leaf) {
    WriteNode(*family.leaf, *out.mutable_leaf());
    out.set_leaf_cells(family.leaf->leaf_bits());
  }
  return absl::OkStatus();
}

}  // namespace airlane
