#include "airlane/v1/worlds.grpc.pb.h"
#include "engine/base/status_macros.h"
#include "server/describe.h"
#include "server/rpc_method.h"
#include "server/services.h"

namespace airlane {
namespace {

class WorldService final : public v1::WorldService::Service {
 public:
  WorldService(Registry& registry, Metrics& metrics)
      : registry_(registry),
        create_(metrics, "CreateWorld"),
        list_(metrics, "ListWorlds"),
        get_(metrics, "GetWorld"),
        delete_(metrics, "DeleteWorld") {}

  grpc::Status CreateWorld(grpc::ServerContext* context,
                           const v1::CreateWorldRequest* request,
                           v1::CreateWorldResponse* response) override {
    return create_.Handle(*context, [&]() -> absl::Status {
      AIRLANE_ASSIGN_OR_RETURN(
          const auto world, registry_.CreateWorld(request->id(), request->map(),
                                                  request->ephemeral()));
      Describe(*world, *response->mutable_world());
      return absl::OkStatus();
    });
  }

  grpc::Status ListWorlds(grpc::ServerContext* context,
                          const v1::ListWorldsRequest* /*request*/,
                          v1::ListWorldsResponse* response) override {
    return list_.Handle(*context, [&] {
      for (const auto& world : registry_.ListWorlds()) {
        Describe(*world, *response->add_worlds());
      }
      return absl::OkStatus();
    });
  }

  grpc::Status GetWorld(grpc::ServerContext* context,
                        const v1::GetWorldRequest* request,
                        v1::GetWorldResponse* response) override {
    return get_.Handle(*context, [&]() -> absl::Status {
      AIRLANE_ASSIGN_OR_RETURN(const auto world,
                               registry_.FindWorld(request->id()));
      Describe(*world, *response->mutable_world());
      return absl::OkStatus();
    });
  }

  grpc::Status DeleteWorld(grpc::ServerContext* context,
                           const v1::DeleteWorldRequest* request,
                           v1::DeleteWorldResponse* response) override {
    return delete_.Handle(*context, [&]() -> absl::Status {
      AIRLANE_ASSIGN_OR_RETURN(const auto world,
                               registry_.DeleteWorld(request->id()));
      Stamp(*world, world->world.snapshot()->revision(),
            *response->mutable_revision());
      return absl::OkStatus();
    });
  }

 private:
  Registry& registry_;
  RpcMethod create_;
  RpcMethod list_;
  RpcMethod get_;
  RpcMethod delete_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeWorldService(Registry& registry,
                                                Metrics& metrics) {
  return std::make_unique<WorldService>(registry, metrics);
}

}  // namespace airlane
