#include <string>

#include "absl/strings/str_cat.h"
#include "airlane/v1/maps.grpc.pb.h"
#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "proto/wire_maps.h"
#include "server/describe.h"
#include "server/log.h"
#include "server/rpc_method.h"
#include "server/services.h"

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

absl::StatusOr<Aabb> BoxOf(const v1::FindVolumesRequest& request) {
  if (!request.has_box()) return Aabb{Vec3(-kInfinity), Vec3(kInfinity)};
  const Aabb box = FromWire(request.box());
  AIRLANE_RETURN_IF_ERROR(CheckPoint("box.low", box.lo));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("box.high", box.hi));
  if (box.empty()) {
    return absl::InvalidArgumentError(
        "box.low must not be above box.high on any axis");
  }
  return box;
}

class MapService final : public v1::MapService::Service {
 public:
  MapService(Registry& registry, const Reception& reception)
      : registry_(registry),
        upload_(reception, "UploadMap", Role::kAdmin),
        list_(reception, "ListMaps", Role::kQuery),
        get_(reception, "GetMap", Role::kQuery),
        delete_(reception, "DeleteMap", Role::kAdmin),
        find_volumes_(reception, "FindVolumes", Role::kQuery) {}

  grpc::Status UploadMap(grpc::ServerContext* context, UploadReader* reader,
                         v1::UploadMapResponse* response) override {
    return upload_.Handle(*context, [&](const Caller& caller) -> absl::Status {
      AIRLANE_RETURN_IF_ERROR(caller.grant->CheckAllWorlds());
      AIRLANE_ASSIGN_OR_RETURN(const std::string name, ReceiveName(*reader));
      AIRLANE_ASSIGN_OR_RETURN(const std::string file, ReceiveFile(*reader));
      if (context->IsCancelled()) {
        return absl::CancelledError("upload interrupted");
      }
      const absl::StatusOr<MapEntry> map = registry_.maps().Put(
          name, file, [&] { return context->IsCancelled(); });
      if (map.ok()) {
        registry_.bakery().ForgetFailure(name);
        Describe(*map, *response->mutable_map());
      } else if (absl::IsInvalidArgument(map.status())) {
        LogWarning(
            absl::StrCat("refused map ", name, ": ", map.status().message()));
      }
      return map.status();
    });
  }

  grpc::Status ListMaps(grpc::ServerContext* context,
                        const v1::ListMapsRequest* /*request*/,
                        v1::ListMapsResponse* response) override {
    return list_.Handle(*context, [&](const Caller&) {
      for (const MapEntry& map : registry_.ListMaps()) {
        Describe(map, *response->add_maps());
      }
      return absl::OkStatus();
    });
  }

  grpc::Status GetMap(grpc::ServerContext* context,
                      const v1::GetMapRequest* request,
                      v1::GetMapResponse* response) override {
    return get_.Handle(*context, [&](const Caller&) -> absl::Status {
      AIRLANE_ASSIGN_OR_RETURN(const MapEntry map,
                               registry_.FindMap(request->name()));
      Describe(map, *response->mutable_map());
      return absl::OkStatus();
    });
  }

  grpc::Status DeleteMap(grpc::ServerContext* context,
                         const v1::DeleteMapRequest* request,
                         v1::DeleteMapResponse* /*response*/) override {
    return delete_.Handle(*context, [&](const Caller& caller) {
      AIRLANE_RETURN_IF_ERROR(caller.grant->CheckAllWorlds());
      return registry_.DeleteMap(request->name());
    });
  }

  grpc::Status FindVolumes(grpc::ServerContext* context,
                           const v1::FindVolumesRequest* request,
                           v1::FindVolumesResponse* response) override {
    return find_volumes_.Handle(*context, [&](const Caller&) -> absl::Status {
      AIRLANE_ASSIGN_OR_RETURN(const Aabb box, BoxOf(*request));
      AIRLANE_RETURN_IF_ERROR(registry_.CheckMapExists(request->map()));
      AIRLANE_ASSIGN_OR_RETURN(const MapEntry map,
                               registry_.maps().Find(request->map()));
      for (const Volume& volume : VolumesIn(map.outline.plan.volumes, box)) {
        ToWire(volume, *response->add_volumes());
      }
      return absl::OkStatus();
    });
  }

 private:
  Registry& registry_;
  RpcMethod upload_;
  RpcMethod list_;
  RpcMethod get_;
  RpcMethod delete_;
  RpcMethod find_volumes_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeMapService(Registry& registry,
                                              const Reception& reception) {
  return std::make_unique<MapService>(registry, reception);
}

}  // namespace airlane
