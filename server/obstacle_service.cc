#include <algorithm>

#include "airlane/v1/obstacles.grpc.pb.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "proto/wire.h"
#include "server/describe.h"
#include "server/rpc_method.h"
#include "server/services.h"

namespace airlane {
namespace {

void FillPage(const Snapshot& snapshot, const v1::ListObstaclesRequest& request,
              v1::ListObstaclesResponse& response) {
  size_t room =
      request.page_size() == 0
          ? limits::kObstaclesPerPage
          : std::min<size_t>(request.page_size(), limits::kObstaclesPerPage);
  // A token is the name at which its page starts.
  for (const Obstacle* obstacle : snapshot.obstacles().SortedByName()) {
    if (obstacle->name < request.page_token()) continue;
    if (room-- == 0) {
      response.set_next_page_token(obstacle->name);
      return;
    }
    ToWire({obstacle->name, obstacle->solid.shape(), obstacle->solid.pose()},
           *response.add_obstacles());
  }
}

class ObstacleService final : public v1::ObstacleService::Service {
 public:
  ObstacleService(Registry& registry, Metrics& metrics)
      : registry_(registry),
        metrics_(metrics),
        add_(metrics, "AddObstacle"),
        move_(metrics, "MoveObstacle"),
        remove_(metrics, "RemoveObstacle"),
        list_(metrics, "ListObstacles") {}

  grpc::Status AddObstacle(grpc::ServerContext* context,
                           const v1::AddObstacleRequest* request,
                           v1::AddObstacleResponse* response) override {
    return add_.Handle(*context, [&]() -> absl::Status {
      AIRLANE_ASSIGN_OR_RETURN(const Edit edit, FromWire(request->obstacle()));
      return Apply(*context, request->world(), edit, *response);
    });
  }

  grpc::Status MoveObstacle(grpc::ServerContext* context,
                            const v1::MoveObstacleRequest* request,
                            v1::MoveObstacleResponse* response) override {
    return move_.Handle(*context, [&]() -> absl::Status {
      AIRLANE_ASSIGN_OR_RETURN(const Edit edit, FromWire(*request));
      return Apply(*context, request->world(), edit, *response);
    });
  }

  grpc::Status RemoveObstacle(grpc::ServerContext* context,
                              const v1::RemoveObstacleRequest* request,
                              v1::RemoveObstacleResponse* response) override {
    return remove_.Handle(*context, [&] {
      return Apply(*context, request->world(),
                   airlane::RemoveObstacle{request->name()}, *response);
    });
  }

  grpc::Status ListObstacles(grpc::ServerContext* context,
                             const v1::ListObstaclesRequest* request,
                             v1::ListObstaclesResponse* response) override {
    return list_.Handle(*context, [&]() -> absl::Status {
      AIRLANE_ASSIGN_OR_RETURN(const auto world,
                               registry_.FindWorld(request->world()));
      const std::shared_ptr<const Snapshot> snapshot = world->world.snapshot();
      Stamp(*world, snapshot->revision(), *response->mutable_revision());
      FillPage(*snapshot, *request, *response);
      return absl::OkStatus();
    });
  }

 private:
  template <typename Response>
  absl::Status Apply(const grpc::ServerContext& context, const std::string& id,
                     const Edit& edit, Response& response) {
    AIRLANE_ASSIGN_OR_RETURN(const auto world, registry_.FindWorld(id));
    AIRLANE_ASSIGN_OR_RETURN(
        const EditResult result,
        world->world.Apply(edit, [&] { return context.IsCancelled(); }));
    metrics_.RecordEdit(edit, result);
    Stamp(*world, result.revision, *response.mutable_revision());
    response.mutable_rebuild()->set_chunks(result.rebuilt_chunks);
    ToWire(result.rebuild_time, *response.mutable_rebuild()->mutable_time());
    return absl::OkStatus();
  }

  Registry& registry_;
  Metrics& metrics_;
  RpcMethod add_;
  RpcMethod move_;
  RpcMethod remove_;
  RpcMethod list_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeObstacleService(Registry& registry,
                                                   Metrics& metrics) {
  return std::make_unique<ObstacleService>(registry, metrics);
}

}  // namespace airlane
