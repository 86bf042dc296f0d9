#include "airlane/v1/worlds.grpc.pb.h"
#include "engine/base/status_macros.h"
#include "proto/wire_maps.h"
#include "server/rpc/services.h"

namespace airlane {
namespace {

template <typename Request>
WorldSettings SettingsOf(const Request& request) {
  return {request.id(), request.ephemeral(), FromWire(request.lease())};
}

uint64_t EpochFor(const Caller& caller) {
  return caller.call_id == 0 ? NewEpoch() : EpochFrom(caller.call_id);
}

template <typename Response>
absl::Status Reply(const absl::StatusOr<LiveWorldPtr>& world,
                   Response& response) {
  if (world.ok()) ToWire((*world)->Info(), *response.mutable_world());
  return world.status();
}

class WorldService final : public v1::WorldService::Service {
 public:
  explicit WorldService(const Dependencies& deps) : deps_(deps) {}

  grpc::Status CreateWorld(grpc::ServerContext* context,
                           const v1::CreateWorldRequest* request,
                           v1::CreateWorldResponse* response) override {
    return create_.HandleIn(*context, request->id(), [&](const Caller& caller) {
      AIRLANE_RETURN_IF_ERROR(deps_.catalog.FindReady(request->map()).status());
      return Reply(registry_.CreateWorld(SettingsOf(*request), request->map(),
                                         EpochFor(caller)),
                   *response);
    });
  }

  grpc::Status CloneWorld(grpc::ServerContext* context,
                          const v1::CloneWorldRequest* request,
                          v1::CloneWorldResponse* response) override {
    return clone_.HandleIn(*context, request->id(), [&](const Caller& caller) {
      AIRLANE_RETURN_IF_ERROR(caller.grant->CheckWorld(request->source()));
      return Reply(registry_.CloneWorld(SettingsOf(*request), request->source(),
                                        EpochFor(caller)),
                   *response);
    });
  }

  grpc::Status RenewLease(grpc::ServerContext* context,
                          const v1::RenewLeaseRequest* request,
                          v1::RenewLeaseResponse* response) override {
    return renew_.HandleIn(*context, request->id(), [&](const Caller& caller) {
      return Reply(registry_.UseWorld(request->id(), caller.seen), *response);
    });
  }

  grpc::Status ListWorlds(grpc::ServerContext* context,
                          const v1::ListWorldsRequest* /*request*/,
                          v1::ListWorldsResponse* response) override {
    return list_.Handle(*context, [&](const Caller& caller) -> absl::Status {
      AIRLANE_ASSIGN_OR_RETURN(const auto heads, registry_.ListAllWorlds());
      registry_.maps().Refresh().IgnoreError();
      for (const WorldHead& head : heads) {
        if (caller.grant->Covers(head.settings.id)) {
          ToWire(registry_.InfoOf(head), *response->add_worlds());
        }
      }
      return absl::OkStatus();
    });
  }

  grpc::Status GetWorld(grpc::ServerContext* context,
                        const v1::GetWorldRequest* request,
                        v1::GetWorldResponse* response) override {
    return get_.HandleIn(*context, request->id(), [&](const Caller& caller) {
      return Reply(registry_.FetchWorld(request->id(), caller.seen), *response);
    });
  }

  grpc::Status DeleteWorld(grpc::ServerContext* context,
                           const v1::DeleteWorldRequest* request,
                           v1::DeleteWorldResponse* response) override {
    return delete_.HandleIn(
        *context, request->id(), [&](const Caller&) -> absl::Status {
          AIRLANE_ASSIGN_OR_RETURN(const Revision last,
                                   registry_.DeleteWorld(request->id()));
          ToWire(last, *response->mutable_revision());
          return absl::OkStatus();
        });
  }

 private:
  const Dependencies deps_;
  Registry& registry_ = deps_.runtime.registry();
  RpcMethod create_{deps_, "CreateWorld", Role::kUpdate};
  RpcMethod clone_{deps_, "CloneWorld", Role::kUpdate};
  RpcMethod renew_{deps_, "RenewLease", Role::kQuery};
  RpcMethod list_{deps_, "ListWorlds", Role::kQuery};
  RpcMethod get_{deps_, "GetWorld", Role::kQuery};
  RpcMethod delete_{deps_, "DeleteWorld", Role::kUpdate};
};

}  // namespace

std::unique_ptr<grpc::Service> MakeWorldService(const Dependencies& deps) {
  return std::make_unique<WorldService>(deps);
}

}  // namespace airlane
