#include "server/inspect/inspection.h"

#include "proto/wire_maps.h"
#include "server/inspect/subjects.h"

namespace airlane {
namespace {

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
  for (const MapTile& tile : map.tiling().tiles()) {
    ToWire(TileInfo{.name = tile.name, .bounds = grid.ToWorld(tile.column)},
           *out.add_tiles());
  }
  if (map.walkers().empty()) return;
  const Surfaces::Ptr surfaces =
      snapshot.SurfacesFor({}, {}, NeverInterrupt).value();
  for (size_t i = 0; i < map.walkers().size(); ++i) {
    out.add_slabs(surfaces->ground(i).totals().slabs);
  }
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
      WriteScenery(snapshot, request.scenery(), *response.mutable_scenery());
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
    case v1::InspectRequest::kSchedules:
      return WriteSchedules(snapshot, request.schedules(),
                            *response.mutable_schedules());
    case v1::InspectRequest::kAgents:
      WriteAgents(snapshot, world.traffic(), request.agents(),
                  *response.mutable_agents());
      return absl::OkStatus();
    case v1::InspectRequest::kAgent:
      WriteAgent(snapshot, world.traffic(), request.agent(),
                 *response.mutable_agent());
      return absl::OkStatus();
    default:
      return Missing("subject");
  }
}

}  // namespace airlane
