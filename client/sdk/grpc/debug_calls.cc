// The client's debug geometry, which the server sends in grid space.

#include "client/sdk/grpc/remote_backend.h"

namespace airlane {
namespace {

absl::StatusOr<v1::InspectResponse> Inspect(Connection& connection,
                                            const std::string& world,
                                            v1::InspectRequest& request) {
  return connection.CallIn(world, connection.inspection(),
                           &v1::InspectionService::Stub::Inspect, request);
}

struct GridSpace {
  static absl::StatusOr<GridSpace> Of(Connection& connection,
                                      const std::string& world) {
    v1::InspectRequest request;
    request.mutable_outline();
    AIRLANE_ASSIGN_OR_RETURN(const auto reply,
                             Inspect(connection, world, request));
    const v1::Outline::Answer& outline = reply.outline();
    return GridSpace{FromWire(outline.origin()), outline.voxel_size(),
                     outline.root_level()};
  }

  std::vector<Vec3> ToWorld(
      const google::protobuf::RepeatedField<float>& numbers) const {
    std::vector<Vec3> points;
    for (int i = 0; i + 2 < numbers.size(); i += 3) {
      points.push_back(origin +
                       Vec3(numbers[i], numbers[i + 1], numbers[i + 2]) *
                           voxel_size);
    }
    return points;
  }
  Aabb ToGrid(const Aabb& box) const {
    return {(box.lo - origin) / voxel_size, (box.hi - origin) / voxel_size};
  }

  Vec3 origin;
  double voxel_size;
  uint32_t root_level;
};

}  // namespace

absl::StatusOr<std::vector<DebugNode>> RemoteBackend::ListNodes(
    const std::string& world, const NodeQuery& query) {
  AIRLANE_ASSIGN_OR_RETURN(const GridSpace grid,
                           GridSpace::Of(connection_, world));
  v1::InspectRequest request;
  v1::CellList& cells = *request.mutable_cells();
  cells.set_kind(query.free ? v1::CellList::KIND_FREE_NODES
                            : v1::CellList::KIND_SOLID_NODES);
  cells.set_layer(query.layer);
  cells.set_finest_level(
      std::min(static_cast<uint32_t>(query.finest_level), grid.root_level));
  if (query.within) ToWire(grid.ToGrid(*query.within), *cells.mutable_within());
  std::vector<DebugNode> nodes;
  do {
    AIRLANE_ASSIGN_OR_RETURN(const auto reply,
                             Inspect(connection_, world, request));
    const std::vector<Vec3> corners = grid.ToWorld(reply.cells().corners());
    for (size_t i = 0; const uint32_t level : reply.cells().values()) {
      nodes.push_back(
          {{corners.at(i), corners.at(i + 1)}, static_cast<int>(level)});
      i += 2;
    }
    cells.set_page(reply.cells().next_page());
  } while (cells.page() != 0 && nodes.size() < query.most);
  return nodes;
}

absl::StatusOr<std::vector<AgentPath>> RemoteBackend::ListAgentPaths(
    const std::string& world) {
  AIRLANE_ASSIGN_OR_RETURN(const GridSpace grid,
                           GridSpace::Of(connection_, world));
  v1::InspectRequest request;
  request.mutable_traffic();
  AIRLANE_ASSIGN_OR_RETURN(const auto reply,
                           Inspect(connection_, world, request));
  std::vector<AgentPath> paths;
  for (const v1::Traffic::Flight& flight : reply.traffic().flights()) {
    paths.push_back({flight.agent(), grid.ToWorld(flight.points())});
  }
  request.mutable_agents()->set_paths(true);
  AIRLANE_ASSIGN_OR_RETURN(const auto list,
                           Inspect(connection_, world, request));
  for (const v1::AgentList::Agent& agent : list.agents().agents()) {
    if (agent.path().empty()) continue;
    paths.push_back({agent.agent(), grid.ToWorld(agent.path())});
  }
  return paths;
}

}  // namespace airlane
