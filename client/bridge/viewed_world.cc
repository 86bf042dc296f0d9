#include "client/bridge/viewed_world.h"

#include "client/sdk/embedded/embedded_backend.h"
#include "client/sdk/grpc/remote_backend.h"
#include "proto/wire_edits.h"
#include "proto/wire_spatial.h"
#include "server/inspect/inspection.h"

namespace airlane {

ViewedWorld::ViewedWorld(const Client& client, const std::string& world)
    : world_(world) {
  ClientOptions options = client.options();
  options.retry_time =
      {};  // The page tries again by itself, and says so meanwhile.
  auto remote = std::make_unique<RemoteBackend>(client.address(), options);
  inspect_ = [&server = remote->connection(),
              world](v1::InspectRequest& request) {
    return server.CallIn(world, server.inspection(),
                         &v1::InspectionService::Stub::Inspect, request);
  };
  redirect_ = [&server = remote->connection(),
               world](v1::RedirectAgentRequest& request) {
    return server.CallIn(world, server.inspection(),
                         &v1::InspectionService::Stub::RedirectAgent, request);
  };
  backend_ = std::move(remote);
}

ViewedWorld::ViewedWorld(const Runtime& runtime, const std::string& world)
    : world_(world), backend_(OpenEmbedded(runtime, {})) {
  inspect_ =
      [runtime, world](
          v1::InspectRequest& request) -> absl::StatusOr<v1::InspectResponse> {
    AIRLANE_ASSIGN_OR_RETURN(const LiveWorldPtr live,
                             runtime.core().registry().FindWorld(world));
    const SnapshotPtr snapshot = live->snapshot();
    v1::InspectResponse response;
    ToWire(live->RevisionAt(snapshot->revision()),
           *response.mutable_revision());
    AIRLANE_RETURN_IF_ERROR(
        AnswerInspection(*live, *snapshot, request, response));
    return response;
  };
  redirect_ = [](const v1::RedirectAgentRequest&) {
    return absl::NotFoundError("a map's file has no agents");
  };
}

absl::StatusOr<v1::FindPathResponse> ViewedWorld::Call(
    const v1::FindPathRequest& request) const {
  AIRLANE_ASSIGN_OR_RETURN(const PathRequest query,
                           TryFromWire(request.query()));
  AIRLANE_ASSIGN_OR_RETURN(
      const auto path,
      backend_->FindPath(world_, query, FromWire(request.min_revision())));
  v1::FindPathResponse response;
  ToWire(path.revision, *response.mutable_revision());
  ToWire(path.value, *response.mutable_path());
  return response;
}

absl::StatusOr<v1::QueryResponse> ViewedWorld::Call(
    const v1::QueryRequest& request) const {
  AIRLANE_ASSIGN_OR_RETURN(const SpatialQuery query,
                           TryFromWire(request.query()));
  AIRLANE_ASSIGN_OR_RETURN(
      const auto answer,
      backend_->QueryAny(world_, query, FromWire(request.min_revision())));
  v1::QueryResponse response;
  ToWire(answer.revision, *response.mutable_revision());
  ToWire(answer.value, *response.mutable_answer());
  return response;
}

absl::StatusOr<v1::UpdateWorldResponse> ViewedWorld::Call(
    const v1::UpdateWorldRequest& request) const {
  AIRLANE_ASSIGN_OR_RETURN(const auto edits, TryFromWire(request.batch()));
  AIRLANE_ASSIGN_OR_RETURN(
      const auto result,
      backend_->ApplyBatch(world_, edits, request.batch().id()));
  v1::UpdateWorldResponse response;
  ToWire(result.revision, *response.mutable_revision());
  ToWire(result.value, *response.mutable_rebuild());
  return response;
}

absl::StatusOr<v1::ListObstaclesResponse> ViewedWorld::Call(
    const v1::ListObstaclesRequest& /*request*/) const {
  AIRLANE_ASSIGN_OR_RETURN(const auto listed,
                           backend_->List(world_, AddObstacle()));
  v1::ListObstaclesResponse response;
  ToWire(listed.revision, *response.mutable_revision());
  for (const Edit& edit : listed.value) {
    ToWire(std::get<AddObstacle>(edit), *response.add_obstacles());
  }
  return response;
}

}  // namespace airlane
