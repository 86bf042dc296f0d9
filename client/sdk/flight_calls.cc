// The client's calls about obstacles and paths.

#include <utility>

#include "client/sdk/connection.h"
#include "engine/base/name.h"
#include "proto/wire.h"

namespace airlane {
namespace {

using ObstacleStub = v1::ObstacleService::Stub;
using PathStub = v1::PathService::Stub;

v1::FindPathsRequest BatchOf(const std::string& world,
                             std::span<const PathRequest> requests) {
  v1::FindPathsRequest batch;
  batch.set_world(world);
  for (const PathRequest& request : requests) {
    ToWire(request, *batch.add_queries());
  }
  return batch;
}

Client::PathsReply PathsOf(const v1::FindPathsResponse& response,
                           size_t expected) {
  Stamped<std::vector<Path>> reply{{}, FromWire(response.revision())};
  reply.value.reserve(expected);
  for (const v1::Path& path : response.paths()) {
    reply.value.push_back(FromWire(path, response.revision()));
  }
  if (reply.value.size() == expected) return reply;
  return absl::InternalError(
      "the server's reply does not hold one path for each query");
}

}  // namespace

absl::StatusOr<Stamped<EditResult>> Client::Apply(const std::string& world,
                                                  const Edit& edit) {
  AIRLANE_RETURN_IF_ERROR(CheckWorldId(world));
  AIRLANE_RETURN_IF_ERROR(std::visit(
      [](const auto& any) { return CheckName("obstacle name", any.name); },
      edit));
  const auto send = [&](auto method,
                        auto& request) -> absl::StatusOr<Stamped<EditResult>> {
    request.set_world(world);
    AIRLANE_ASSIGN_OR_RETURN(
        const auto response,
        connection_->Call(connection_->obstacles(), method, request, world));
    return Stamped<EditResult>{
        {response.revision().number(), response.rebuild().chunks(),
         FromWire(response.rebuild().time())},
        FromWire(response.revision())};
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
  v1::RemoveObstacleRequest request;
  request.set_name(std::get<RemoveObstacle>(edit).name);
  return send(&ObstacleStub::RemoveObstacle, request);
}

absl::StatusOr<Stamped<std::vector<AddObstacle>>> Client::ListObstacles(
    const std::string& world) {
  AIRLANE_RETURN_IF_ERROR(CheckWorldId(world));
  Stamped<std::vector<AddObstacle>> list;
  v1::ListObstaclesRequest request;
  request.set_world(world);
  do {
    AIRLANE_ASSIGN_OR_RETURN(
        const auto page,
        connection_->Call(connection_->obstacles(),
                          &ObstacleStub::ListObstacles, request, world));
    for (const v1::Obstacle& obstacle : page.obstacles()) {
      AIRLANE_ASSIGN_OR_RETURN(list.value.emplace_back(), FromWire(obstacle));
    }
    list.revision = FromWire(page.revision());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return list;
}

absl::StatusOr<Stamped<Path>> Client::FindPath(const std::string& world,
                                               const PathRequest& request) {
  AIRLANE_RETURN_IF_ERROR(CheckWorldId(world));
  v1::FindPathRequest message;
  message.set_world(world);
  ToWire(request, *message.mutable_query());
  AIRLANE_ASSIGN_OR_RETURN(
      const auto response,
      connection_->Call(connection_->paths(), &PathStub::FindPath, message,
                        world));
  return Stamped<Path>{FromWire(response.path(), response.revision()),
                       FromWire(response.revision())};
}

Client::PathsReply Client::FindPaths(const std::string& world,
                                     std::span<const PathRequest> requests) {
  AIRLANE_RETURN_IF_ERROR(CheckWorldId(world));
  AIRLANE_ASSIGN_OR_RETURN(
      const auto response,
      connection_->Call(connection_->paths(), &PathStub::FindPaths,
                        BatchOf(world, requests), world));
  return PathsOf(response, requests.size());
}

void Client::FindPathsAsync(const std::string& world,
                            std::span<const PathRequest> requests,
                            std::function<void(PathsReply)> done) {
  struct Pending {
    grpc::ClientContext context;
    std::unique_ptr<grpc::ClientAsyncResponseReader<v1::FindPathsResponse>>
        reader;
    v1::FindPathsResponse response;
    grpc::Status status;
  };
  // A bad id goes out empty, so that its refusal arrives like any other reply.
  const absl::Status id_status = CheckWorldId(world);
  const std::string id = id_status.ok() ? world : "";
  const auto call = std::make_shared<Pending>();
  connection_->Prepare(call->context, id);
  call->reader = connection_->paths().AsyncFindPaths(
      &call->context, BatchOf(id, requests), &connection_->queue());
  call->reader->Finish(
      &call->response, &call->status,
      new Connection::Completion([connection = connection_.get(), call,
                                  id_status, count = requests.size(),
                                  callback = std::move(done)] {
        const absl::Status status =
            id_status.ok() ? connection->Convert(call->status) : id_status;
        callback(status.ok() ? PathsOf(call->response, count) : status);
      }));
}

}  // namespace airlane
