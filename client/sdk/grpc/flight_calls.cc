// The client's calls about obstacles, zones and paths.

#include <utility>

#include "client/sdk/grpc/remote_backend.h"
#include "proto/wire_edits.h"
#include "proto/wire_paths.h"

namespace airlane {
namespace {

using ObstacleStub = v1::ObstacleService::Stub;
using PathStub = v1::PathService::Stub;

auto BatchOf(std::span<const PathRequest> requests) {
  auto batch = MakeInArena<v1::FindPathsRequest>();
  ToWire(requests, *batch->mutable_queries());
  return batch;
}

auto MessageOf(const GroupRequest& group) {
  auto message = MakeInArena<v1::FindGroupPathsRequest>();
  ToWire(group, *message);
  return message;
}

auto ReaderOfPaths(size_t expected) {
  return [expected](const auto& response) -> Client::PathsReply {
    Stamped<std::vector<Path>> reply{{}, FromWire(response.revision())};
    reply.value.reserve(expected);
    for (const v1::Path& path : response.paths()) {
      reply.value.push_back(FromWire(path, response.revision()));
    }
    if (reply.value.size() == expected) return reply;
    return absl::InternalError(
        "the server's reply does not hold one path for each query");
  };
}

template <typename Response>
Stamped<EditResult> EditResultOf(const Response& response) {
  return {{response.revision().number(), response.rebuild().chunks(),
           FromWire(response.rebuild().time())},
          FromWire(response.revision())};
}

template <typename Request, typename Response, typename Message>
absl::StatusOr<Stamped<std::vector<Edit>>> ListAll(
    Connection& connection, const std::string& world,
    grpc::Status (ObstacleStub::*method)(grpc::ClientContext*, const Request&,
                                         Response*),
    const google::protobuf::RepeatedPtrField<Message>& (Response::*items)()
        const) {
  Stamped<std::vector<Edit>> list;
  Request request;
  do {
    AIRLANE_ASSIGN_OR_RETURN(
        const Response page,
        connection.CallIn(world, connection.obstacles(), method, request));
    for (const Message& item : (page.*items)()) {
      AIRLANE_ASSIGN_OR_RETURN(list.value.emplace_back(), TryFromWire(item));
    }
    list.revision = FromWire(page.revision());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return list;
}

}  // namespace

absl::StatusOr<Stamped<EditResult>> RemoteBackend::Apply(
    const std::string& world, const Edit& edit) {
  const auto send = [&](auto method,
                        auto& request) -> absl::StatusOr<Stamped<EditResult>> {
    AIRLANE_ASSIGN_OR_RETURN(
        const auto response,
        connection_.CallIn(world, connection_.obstacles(), method, request));
    return EditResultOf(response);
  };
  if (const auto* add = std::get_if<AddObstacle>(&edit)) {
    v1::AddObstacleRequest request;
    ToWire(*add, *request.mutable_obstacle());
    return send(&ObstacleStub::AddObstacle, request);
  }
  if (const auto* move = std::get_if<MoveObstacle>(&edit)) {
    v1::MoveObstacleRequest request;
    ToWire(*move, request);
    return send(&ObstacleStub::MoveObstacle, request);
  }
  if (const auto* remove = std::get_if<RemoveObstacle>(&edit)) {
    v1::RemoveObstacleRequest request;
    request.set_name(EscapeName(remove->name));
    return send(&ObstacleStub::RemoveObstacle, request);
  }
  if (const auto* add = std::get_if<AddZone>(&edit)) {
    v1::AddZoneRequest request;
    ToWire(*add, *request.mutable_zone());
    return send(&ObstacleStub::AddZone, request);
  }
  if (const auto* move = std::get_if<MoveZone>(&edit)) {
    v1::MoveZoneRequest request;
    ToWire(*move, request);
    return send(&ObstacleStub::MoveZone, request);
  }
  if (const auto* remove = std::get_if<RemoveZone>(&edit)) {
    v1::RemoveZoneRequest request;
    request.set_name(EscapeName(remove->name));
    return send(&ObstacleStub::RemoveZone, request);
  }
  return ApplyBatch(world, std::span(&edit, 1), 0);
}

absl::StatusOr<Stamped<EditResult>> RemoteBackend::ApplyBatch(
    const std::string& world, std::span<const Edit> edits, uint64_t batch_id) {
  v1::UpdateWorldRequest request;
  v1::Batch& batch = *request.mutable_batch();
  batch.set_id(batch_id);
  ToWire(edits, *batch.mutable_updates());
  AIRLANE_ASSIGN_OR_RETURN(
      const auto response,
      connection_.CallIn(world, connection_.obstacles(),
                         &ObstacleStub::UpdateWorld, request));
  Stamped<EditResult> result = EditResultOf(response);
  result.value.repeated = response.repeated();
  return result;
}

absl::StatusOr<Stamped<std::vector<Edit>>> RemoteBackend::List(
    const std::string& world, const Edit& kind) {
  if (std::holds_alternative<AddObstacle>(kind)) {
    return ListAll(connection_, world, &ObstacleStub::ListObstacles,
                   &v1::ListObstaclesResponse::obstacles);
  }
  if (std::holds_alternative<SetBody>(kind)) {
    return ListAll(connection_, world, &ObstacleStub::ListBodies,
                   &v1::ListBodiesResponse::bodies);
  }
  if (std::holds_alternative<RegisterShape>(kind)) {
    return ListAll(connection_, world, &ObstacleStub::ListShapes,
                   &v1::ListShapesResponse::shapes);
  }
  if (std::holds_alternative<AddPart>(kind)) {
    return ListAll(connection_, world, &ObstacleStub::ListAlterations,
                   &v1::ListAlterationsResponse::updates);
  }
  return ListAll(connection_, world, &ObstacleStub::ListZones,
                 &v1::ListZonesResponse::zones);
}

absl::StatusOr<Stamped<Path>> RemoteBackend::FindPath(
    const std::string& world, const PathRequest& request,
    const Revision& min_revision) {
  v1::FindPathRequest message;
  ToWire(request, *message.mutable_query());
  ToWire(min_revision, *message.mutable_min_revision());
  AIRLANE_ASSIGN_OR_RETURN(const auto response,
                           connection_.CallIn(world, connection_.paths(),
                                              &PathStub::FindPath, message));
  return Stamped<Path>{FromWire(response.path(), response.revision()),
                       FromWire(response.revision())};
}

Client::PathsReply RemoteBackend::FindPaths(
    const std::string& world, std::span<const PathRequest> requests,
    const Revision& min_revision, Callback<Client::PathsReply> done) {
  return connection_.ReadIn(world, connection_.paths(), &PathStub::FindPaths,
                            &PathStub::AsyncFindPaths, BatchOf(requests),
                            min_revision, ReaderOfPaths(requests.size()),
                            std::move(done));
}

Client::PathsReply RemoteBackend::FindGroupPaths(
    const std::string& world, const GroupRequest& group,
    const Revision& min_revision, Callback<Client::PathsReply> done) {
  return connection_.ReadIn(
      world, connection_.paths(), &PathStub::FindGroupPaths,
      &PathStub::AsyncFindGroupPaths, MessageOf(group), min_revision,
      ReaderOfPaths(group.starts.size()), std::move(done));
}

Client::VerdictsReply RemoteBackend::CheckPaths(const std::string& world,
                                                std::span<const Route> routes,
                                                const Revision& min_revision) {
  v1::CheckPathsRequest request;
  ToWire(routes, *request.mutable_routes());
  ToWire(min_revision, *request.mutable_min_revision());
  AIRLANE_ASSIGN_OR_RETURN(const auto response,
                           connection_.CallIn(world, connection_.paths(),
                                              &PathStub::CheckPaths, request));
  Stamped<std::vector<std::optional<Blockage>>> reply{
      {}, FromWire(response.revision())};
  for (const auto& verdict : response.verdicts()) {
    reply.value.push_back(verdict.free()
                              ? std::nullopt
                              : std::optional(FromWire(verdict.blockage())));
  }
  if (reply.value.size() == routes.size()) return reply;
  return absl::InternalError(
      "the server's reply does not hold one verdict for each route");
}

}  // namespace airlane
