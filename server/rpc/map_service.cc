#include <string>

#include "absl/strings/str_cat.h"
#include "airlane/v1/maps.grpc.pb.h"
#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "proto/wire_maps.h"
#include "server/ops/log.h"
#include "server/rpc/services.h"

namespace airlane {
namespace {

using UploadReader = grpc::ServerReader<v1::UploadMapRequest>;

absl::StatusOr<std::string> ReceiveName(UploadReader& reader) {
  v1::UploadMapRequest part;
  if (!reader.Read(&part) || !part.has_header()) {
    return absl::InvalidArgumentError("an upload must start with a header");
  }
  AIRLANE_RETURN_IF_ERROR(CheckName("map name", part.header().name()));
  return part.header().name();
}

absl::StatusOr<std::string> ReceiveFile(UploadReader& reader) {
  std::string file;
  for (v1::UploadMapRequest part; reader.Read(&part);) {
    if (!part.has_data()) {
      return absl::InvalidArgumentError(
          "only data may follow an upload's header");
    }
    if (file.size() + part.data().size() > limits::kMapFileBytes) {
      return absl::ResourceExhaustedError(absl::StrCat(
          "a map file may have at most ", limits::kMapFileBytes, " bytes"));
    }
    file += part.data();
  }
  return file;
}

class MapService final : public v1::MapService::Service {
 public:
  explicit MapService(const Dependencies& deps) : deps_(deps) {}

  grpc::Status UploadMap(grpc::ServerContext* context, UploadReader* reader,
                         v1::UploadMapResponse* response) override {
    return upload_.Handle(*context, [&](const Caller& caller) -> absl::Status {
      AIRLANE_RETURN_IF_ERROR(caller.grant->CheckAllWorlds());
      AIRLANE_ASSIGN_OR_RETURN(const std::string name, ReceiveName(*reader));
      AIRLANE_ASSIGN_OR_RETURN(const std::string file, ReceiveFile(*reader));
      if (context->IsCancelled()) {
        return absl::CancelledError("upload interrupted");
      }
      const absl::StatusOr<MapInfo> map = registry_.maps().Put(
          name, file, [&] { return context->IsCancelled(); });
      if (map.ok()) {
        deps_.catalog.bakes().ForgetFailure(name);
        ToWire(*map, *response->mutable_map());
      } else if (absl::IsInvalidArgument(map.status())) {
        Log(Severity::kWarning,
            absl::StrCat("refused map ", name, ": ", map.status().message()));
      }
      return map.status();
    });
  }

  grpc::Status ListMaps(grpc::ServerContext* context,
                        const v1::ListMapsRequest* /*request*/,
                        v1::ListMapsResponse* response) override {
    return list_.Handle(*context, [&](const Caller&) {
      ToWire(deps_.catalog.List(), *response->mutable_maps());
      return absl::OkStatus();
    });
  }

  grpc::Status GetMap(grpc::ServerContext* context,
                      const v1::GetMapRequest* request,
                      v1::GetMapResponse* response) override {
    return get_.Handle(*context, [&](const Caller&) -> absl::Status {
      AIRLANE_ASSIGN_OR_RETURN(const MapInfo map,
                               deps_.catalog.Find(request->name()));
      ToWire(map, *response->mutable_map());
      return absl::OkStatus();
    });
  }

  grpc::Status DeleteMap(grpc::ServerContext* context,
                         const v1::DeleteMapRequest* request,
                         v1::DeleteMapResponse* /*response*/) override {
    return delete_.Handle(*context, [&](const Caller& caller) {
      AIRLANE_RETURN_IF_ERROR(caller.grant->CheckAllWorlds());
      return deps_.catalog.Delete(request->name());
    });
  }

  grpc::Status FindVolumes(grpc::ServerContext* context,
                           const v1::FindVolumesRequest* request,
                           v1::FindVolumesResponse* response) override {
    return find_volumes_.Handle(*context, [&](const Caller&) -> absl::Status {
      AIRLANE_ASSIGN_OR_RETURN(const MapInfo map,
                               deps_.catalog.FindReady(request->map()));
      AIRLANE_ASSIGN_OR_RETURN(
          const std::vector<Volume> volumes,
          map.plan.VolumesIn(request->has_box()
                                 ? std::optional(FromWire(request->box()))
                                 : std::nullopt));
      ToWire(volumes, *response->mutable_volumes());
      return absl::OkStatus();
    });
  }

 private:
  const Dependencies deps_;
  Registry& registry_ = deps_.runtime.registry();
  RpcMethod upload_{deps_, "UploadMap", Role::kAdmin};
  RpcMethod list_{deps_, "ListMaps", Role::kQuery};
  RpcMethod get_{deps_, "GetMap", Role::kQuery};
  RpcMethod delete_{deps_, "DeleteMap", Role::kAdmin};
  RpcMethod find_volumes_{deps_, "FindVolumes", Role::kQuery};
};

}  // namespace

std::unique_ptr<grpc::Service> MakeMapService(const Dependencies& deps) {
  return std::make_unique<MapService>(deps);
}

}  // namespace airlane
