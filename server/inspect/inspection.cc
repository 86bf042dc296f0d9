#include "server/inspect/inspection.h"

#include "absl/hash/hash.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/inspect/cell_pages.h"
#include "engine/inspect/family.h"
#include "engine/inspect/scenery.h"
#include "proto/wire_maps.h"

namespace airlane {
namespace {

using Floats = google::protobuf::RepeatedField<float>;

void Append(const GridPoint& point, Floats& out) {
  for (int axis = 0; axis < 3; ++axis) out.Add(static_cast<float>(point[axis]));
}

void AppendInGrid(const Grid& grid, std::span<const Vec3> points, Floats& out) {
  for (const Vec3& point : points) Append(grid.ToGrid(point), out);
}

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

template <typename Request>
absl::StatusOr<VoxelBox> RangeOf(const Grid& grid, const Request& request) {
  if (!request.has_within()) return grid.root().voxels();
  const Aabb box = FromWire(request.within());
  AIRLANE_RETURN_IF_ERROR(CheckPoint("within.low", box.lo));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("within.high", box.hi));
  const auto clamp =
      [side = static_cast<double>(grid.root().side())](const Vec3& corner) {
        return Voxel(glm::clamp(corner, 0.0, side));
      };
  return VoxelBox{clamp(glm::floor(box.lo)), clamp(glm::ceil(box.hi))};
}

void WriteOutline(const Snapshot& snapshot, v1::Outline::Answer& out) {
  const Map& map = snapshot.map();
  const Grid& grid = map.grid();
  ToWire(grid.bounds(), *out.mutable_bounds());
  out.set_voxel_size(grid.voxel_size());
  for (const Layer& layer : map.layers()) out.add_radii(layer.radius());
  ToWire(map.walkers(), *out.mutable_walkers());
  out.set_up(ToWire<v1::UpAxis>(map.level().up));
  ToWire(grid.plan(), *out.mutable_plan());
  ToWire(grid.ToWorld(GridPoint(0)), *out.mutable_origin());
  out.set_root_level(static_cast<uint32_t>(grid.root().level));
  if (map.walkers().empty()) return;
  const Surfaces::Ptr surfaces =
      snapshot.SurfacesFor({}, {}, NeverInterrupt).value();
  for (size_t i = 0; i < map.walkers().size(); ++i) {
    out.add_slabs(surfaces->ground(i).totals().slabs);
  }
}

void WriteScenery(const Map& map, uint64_t page, v1::Scenery::Answer& out) {
  const Grid& grid = map.grid();
  const SceneryPage scenery = ListScenery(map.level(), page);
  for (const Triangle& triangle : scenery.triangles) {
    AppendInGrid(grid, triangle.corners, *out.mutable_triangles());
  }
  for (const Solid::Round& round : scenery.rounds) {
    AppendInGrid(grid, std::array{round.from, round.to}, *out.mutable_rounds());
    out.add_rounds(static_cast<float>(round.radius / grid.voxel_size()));
  }
  for (const Aabb& block : scenery.blocks) {
    AppendInGrid(grid, std::array{block.lo, block.hi}, *out.mutable_blocks());
  }
  out.set_next_page(scenery.next);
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
      return ListRebuiltChunks(*view, query);
    default:
      return Missing("cells.kind");
  }
}

absl::Status WriteCells(const Snapshot& snapshot, const v1::CellList& request,
                        v1::CellList::Answer& out) {
  AIRLANE_ASSIGN_OR_RETURN(const CellPage page, ListCells(snapshot, request));
  for (const CellPage::Cell& cell : page.cells) {
    Append(cell.lo, *out.mutable_corners());
    Append(cell.hi, *out.mutable_corners());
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

// A key under which the viewer caches a form's faces. It takes constant time,
// however large the form is. Forms with the same key look alike.
uint64_t FacesKey(const PreparedShape& form) {
  const Aabb& box = form.bounds();
  return absl::HashOf(box.lo.x, box.lo.y, box.lo.z, box.hi.x, box.hi.y,
                      box.hi.z, form.SurfaceArea(), form.swing());
}

template <typename Item>
void AddThings(const NameTable<Item>& table, v1::Things::Role role,
               const Aabb& within, v1::Things::Answer& out) {
  size_t room = limits::kInspectedItems;
  table.ForEach([&](const Item& item) {
    if (!item.solid.bounds().Touches(within)) return;
    if (room == 0) {
      out.set_omitted(out.omitted() + 1);
      return;
    }
    --room;
    v1::Things::Thing& thing = *out.add_things();
    thing.set_role(role);
    thing.set_name(item.name);
    ToWire(item.solid.pose(), *thing.mutable_pose());
    const Shape& shape = item.solid.shape();
    if (std::holds_alternative<Hull>(shape) ||
        std::holds_alternative<Mesh>(shape)) {
      thing.set_faces_key(FacesKey(*item.solid.form()));
    } else {
      ToWire(shape, *thing.mutable_shape());
    }
    if (!item.tags.empty()) thing.set_tag(item.tags.front());
    if constexpr (requires { item.enabled; }) thing.set_disabled(!item.enabled);
  });
}

absl::Status WriteThings(const Snapshot& snapshot, const v1::Things& request,
                         v1::Things::Answer& out) {
  const Grid& grid = snapshot.map().grid();
  AIRLANE_ASSIGN_OR_RETURN(const VoxelBox range, RangeOf(grid, request));
  const Aabb within = request.has_within()
                          ? grid.ToWorld(range)
                          : Aabb{Vec3(-kInfinity), Vec3(kInfinity)};
  const Contents& contents = snapshot.contents();
  AddThings(contents.obstacles, v1::Things::ROLE_OBSTACLE, within, out);
  AddThings(contents.bodies, v1::Things::ROLE_BODY, within, out);
  AddThings(contents.zones, v1::Things::ROLE_ZONE, within, out);
  return absl::OkStatus();
}

absl::Status WriteFaces(const Snapshot& snapshot, const v1::ThingFaces& request,
                        v1::ThingFaces::Answer& out) {
  const auto form_in = [&](const auto& table) {
    const auto* item = table.Find(request.name());
    return item == nullptr ? nullptr : item->solid.form();
  };
  const Contents& contents = snapshot.contents();
  const v1::Things::Role role = request.role();
  const PreparedShapePtr form =
      role == v1::Things::ROLE_BODY   ? form_in(contents.bodies)
      : role == v1::Things::ROLE_ZONE ? form_in(contents.zones)
                                      : form_in(contents.obstacles);
  if (form == nullptr) return absl::OkStatus();
  AIRLANE_ASSIGN_OR_RETURN(const Solid at_origin, Solid::Place(form, {}));
  for (const Triangle& face : FacesOf(at_origin)) {
    for (const Vec3& corner : face.corners) {
      Append(GridPoint(corner / snapshot.map().grid().voxel_size()),
             *out.mutable_triangles());
    }
  }
  out.set_faces_key(FacesKey(*form));
  return absl::OkStatus();
}

void WriteTraffic(const Grid& grid, const WorldTraffic::Reading& traffic,
                  v1::Traffic::Answer& out) {
  size_t points = 0;
  for (const PostedFlight& flight : traffic.flights) {
    if (points >= limits::kInspectedPerPage) break;
    points += flight.points->size();
    v1::Traffic::Flight& message = *out.add_flights();
    message.set_agent(flight.agent);
    message.set_radius(flight.radius);
    AppendInGrid(grid, std::span(&flight.position, 1),
                 *message.mutable_position());
    AppendInGrid(grid, *flight.points, *message.mutable_points());
  }
  out.set_tick_seconds(
      std::chrono::duration<double>(traffic.tick_time).count());
  out.set_tracked_paths(static_cast<uint32_t>(traffic.tracked_paths));
  out.mutable_searches()->Assign(traffic.searches.begin(),
                                 traffic.searches.end());
}

}  // namespace

absl::Status AnswerInspection(LiveWorld& world, const Snapshot& snapshot,
                              const v1::InspectRequest& request,
                              v1::InspectResponse& response) {
  switch (request.subject_case()) {
    case v1::InspectRequest::kOutline:
      WriteOutline(snapshot, *response.mutable_outline());
      response.mutable_outline()->set_content_hash(world.map().content_hash);
      return absl::OkStatus();
    case v1::InspectRequest::kScenery:
      WriteScenery(snapshot.map(), request.scenery().page(),
                   *response.mutable_scenery());
      return absl::OkStatus();
    case v1::InspectRequest::kCells:
      return WriteCells(snapshot, request.cells(), *response.mutable_cells());
    case v1::InspectRequest::kCensus:
      return WriteCensus(snapshot, request.census(),
                         *response.mutable_census());
    case v1::InspectRequest::kFamily:
      return WriteFamily(snapshot, request.family(),
                         *response.mutable_family());
    case v1::InspectRequest::kThings:
      return WriteThings(snapshot, request.things(),
                         *response.mutable_things());
    case v1::InspectRequest::kFaces:
      return WriteFaces(snapshot, request.faces(), *response.mutable_faces());
    case v1::InspectRequest::kTraffic:
      WriteTraffic(snapshot.map().grid(), world.traffic().Read(),
                   *response.mutable_traffic());
      return absl::OkStatus();
    default:
      return Missing("subject");
  }
}

}  // namespace airlane
