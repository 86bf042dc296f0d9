// The client's calls about maps and worlds.

#include "client/sdk/grpc/remote_backend.h"
#include "engine/base/name.h"

namespace airlane {
namespace {

using MapStub = v1::MapService::Stub;
using WorldStub = v1::WorldService::Stub;

// For the calls that name a world, and describe it.
template <typename Method, typename Request>
absl::StatusOr<WorldInfo> CallAbout(const std::string& id,
                                    Connection& connection, Method method,
                                    Request request) {
  AIRLANE_RETURN_IF_ERROR(CheckWorldId(id));
  request.set_id(id);
  AIRLANE_ASSIGN_OR_RETURN(
      const auto response,
      connection.Call(connection.worlds(), method, request, id));
  return FromWire(response.world());
}

}  // namespace

absl::StatusOr<MapInfo> RemoteBackend::UploadMap(
    const std::string& name, absl::string_view file,
    const std::function<void(double)>& progress) {
  AIRLANE_RETURN_IF_ERROR(CheckName("map name", name));
  grpc::ClientContext context;
  connection_.PrepareTransfer(context);
  v1::UploadMapResponse response;
  const auto writer = connection_.maps().UploadMap(&context, &response);

  // A failed write means that the call has ended. Finish() says why.
  v1::UploadMapRequest part;
  part.mutable_header()->set_name(name);
  for (size_t sent = 0; writer->Write(part); sent += part.data().size()) {
    if (progress && sent > 0) {
      progress(static_cast<double>(sent) / static_cast<double>(file.size()));
    }
    if (sent == file.size()) break;
    part.set_data(std::string(file.substr(sent, kUploadPartBytes)));
  }
  writer->WritesDone();
  AIRLANE_RETURN_IF_ERROR(connection_.Convert(writer->Finish()));
  return FromWire(response.map());
}

absl::StatusOr<std::vector<MapInfo>> RemoteBackend::ListMaps() {
  AIRLANE_ASSIGN_OR_RETURN(
      const auto response,
      connection_.Call(connection_.maps(), &MapStub::ListMaps,
                       v1::ListMapsRequest()));
  return FromWire(response.maps());
}

absl::StatusOr<MapInfo> RemoteBackend::GetMap(const std::string& name) {
  AIRLANE_RETURN_IF_ERROR(CheckName("map name", name));
  v1::GetMapRequest request;
  request.set_name(name);
  AIRLANE_ASSIGN_OR_RETURN(
      const auto response,
      connection_.Call(connection_.maps(), &MapStub::GetMap, request));
  return FromWire(response.map());
}

absl::Status RemoteBackend::DeleteMap(const std::string& name) {
  AIRLANE_RETURN_IF_ERROR(CheckName("map name", name));
  v1::DeleteMapRequest request;
  request.set_name(name);
  return connection_.Call(connection_.maps(), &MapStub::DeleteMap, request)
      .status();
}

absl::StatusOr<std::vector<Volume>> RemoteBackend::FindVolumes(
    const std::string& map, const std::optional<Aabb>& box) {
  v1::FindVolumesRequest request;
  request.set_map(EscapeName(map));
  if (box) ToWire(*box, *request.mutable_box());
  AIRLANE_ASSIGN_OR_RETURN(
      const auto response,
      connection_.Call(connection_.maps(), &MapStub::FindVolumes, request));
  return FromWire(response.volumes());
}

absl::StatusOr<WorldInfo> RemoteBackend::CreateWorld(
    const std::string& id, const std::string& map, bool ephemeral,
    std::chrono::nanoseconds lease) {
  v1::CreateWorldRequest request;
  request.set_map(EscapeName(map));
  request.set_ephemeral(ephemeral);
  ToWire(lease, *request.mutable_lease());
  return CallAbout(id, connection_, &WorldStub::CreateWorld, request);
}

absl::StatusOr<WorldInfo> RemoteBackend::CloneWorld(
    const std::string& id, const std::string& source, bool ephemeral,
    std::chrono::nanoseconds lease) {
  v1::CloneWorldRequest request;
  request.set_source(EscapeName(source));
  request.set_ephemeral(ephemeral);
  ToWire(lease, *request.mutable_lease());
  return CallAbout(id, connection_, &WorldStub::CloneWorld, request);
}

absl::StatusOr<WorldInfo> RemoteBackend::RenewLease(const std::string& id) {
  return CallAbout(id, connection_, &WorldStub::RenewLease,
                   v1::RenewLeaseRequest());
}

absl::StatusOr<std::vector<WorldInfo>> RemoteBackend::ListWorlds() {
  AIRLANE_ASSIGN_OR_RETURN(
      const auto response,
      connection_.Call(connection_.worlds(), &WorldStub::ListWorlds,
                       v1::ListWorldsRequest()));
  return FromWire(response.worlds());
}

absl::StatusOr<WorldInfo> RemoteBackend::GetWorld(const std::string& id) {
  return CallAbout(id, connection_, &WorldStub::GetWorld,
                   v1::GetWorldRequest());
}

absl::StatusOr<Revision> RemoteBackend::DeleteWorld(const std::string& id) {
  AIRLANE_RETURN_IF_ERROR(CheckWorldId(id));
  v1::DeleteWorldRequest request;
  request.set_id(id);
  AIRLANE_ASSIGN_OR_RETURN(
      const auto response,
      connection_.Call(connection_.worlds(), &WorldStub::DeleteWorld, request,
                       id));
  return FromWire(response.revision());
}

}  // namespace airlane
