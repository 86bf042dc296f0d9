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

uint64_t EpochFor(const Caller& caller) {
  return caller.call_id == 0 ? NewEpoch() : EpochFrom(caller.call_id);
}

template <typename Response>
absl::Status Reply(const absl::StatusOr<LiveWorldPtr>& world,
                   Response& response) {
  if (world.ok()) Describe(**world, *response.mutable_world());
  return world.status();
}

class WorldService final : public v1::WorldService::Service {
 public:
  WorldService(Registry& registry, const Reception& reception)
      : registry_(registry),
        create_(reception, "CreateWorld", Role::kUpdate),
        clone_(reception, "CloneWorld", Role::kUpdate),
        renew_(reception, "RenewLease", Role::kQuery),
        list_(reception, "ListWorlds", Role::kQuery),
        get_(reception, "GetWorld", Role::kQuery),
        delete_(reception, "DeleteWorld", Role::kUpdate) {}

  grpc::Status CreateWorld(grpc::ServerContext* context,
                           const v1::CreateWorldRequest* request,
                           v1::CreateWorldResponse* response) override {
    return create_.HandleIn(*context, request->id(), [&](const Caller& caller) {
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
      const auto world = registry_.FetchWorld(request->id(), caller.seen);
      if (world.ok()) (*world)->RenewLease();
      return Reply(world, *response);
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
          Describe(head, MapOf(head), *response->add_worlds());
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
  // Of a replaced map that is not loaded, only the name and the hash are known.
  MapEntry MapOf(const WorldHead& head) const {
    const auto world = registry_.FindWorld(head.settings.id);
    if (world.ok() && (*world)->epoch() == head.revision.epoch) {
      return (*world)->map();
    }
    const MapEntry named =
        registry_.maps().Find(head.map_name).value_or(MapEntry());
    return named.content_hash == head.map_hash
               ? named
               : MapEntry{head.map_name, head.map_hash, {}};
  }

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
                                                const Reception& reception) {
  return std::make_unique<WorldService>(registry, reception);
}

}  // namespace airlane
