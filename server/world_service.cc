#include "airlane/v1/worlds.grpc.pb.h"
#include "engine/base/status_macros.h"
#include "proto/wire.h"
#include "server/describe.h"
#include "server/rpc_method.h"
#include "server/services.h"

namespace airlane {
namespace {

template <typename Request>
WorldSettings SettingsOf(const Request& request) {
  return {request.id(), request.ephemeral(), FromWire(request.lease())};
}

template <typename Response>
absl::Status Reply(const absl::StatusOr<LiveWorldPtr>& world,
                   Response& response) {
  if (world.ok()) Describe(**world, *response.mutable_world());
  return world.status();
}

class WorldService final : public v1::WorldService::Service {
 public:
  WorldService(Registry& registry, Metrics& metrics)
      : registry_(registry),
        create_(metrics, "CreateWorld"),
        clone_(metrics, "CloneWorld"),
        renew_(metrics, "RenewLease"),
        list_(metrics, "ListWorlds"),
        get_(metrics, "GetWorld"),
        delete_(metrics, "DeleteWorld") {}

  grpc::Status CreateWorld(grpc::ServerContext* context,
                           const v1::CreateWorldRequest* request,
                           v1::CreateWorldResponse* response) override {
    return create_.Handle(*context, [&] {
      return Reply(registry_.CreateWorld(SettingsOf(*request), request->map()),
                   *response);
    });
  }

  grpc::Status CloneWorld(grpc::ServerContext* context,
                          const v1::CloneWorldRequest* request,
                          v1::CloneWorldResponse* response) override {
    return clone_.Handle(*context, [&] {
      return Reply(
          registry_.CloneWorld(SettingsOf(*request), request->source()),
          *response);
    });
  }

  grpc::Status RenewLease(grpc::ServerContext* context,
                          const v1::RenewLeaseRequest* request,
                          v1::RenewLeaseResponse* response) override {
    return renew_.Handle(*context, [&] {
      return Reply(registry_.UseWorld(request->id()), *response);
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
    return get_.Handle(*context, [&] {
      return Reply(registry_.FindWorld(request->id()), *response);
    });
  }

  grpc::Status DeleteWorld(grpc::ServerContext* context,
                           const v1::DeleteWorldRequest* request,
                           v1::DeleteWorldResponse* response) override {
    return delete_.Handle(*context, [&]() -> absl::Status {
      AIRLANE_ASSIGN_OR_RETURN(const auto world,
                               registry_.DeleteWorld(request->id()));
      Stamp(*world, world->snapshot()->revision(),
            *response->mutable_revision());
      return absl::OkStatus();
    });
  }

 private:
  Registry& registry_;
  RpcMethod create_;
  RpcMethod clone_;
  RpcMethod renew_;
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
