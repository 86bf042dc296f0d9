// The client's downloads, exports and imports.

#include "client/sdk/grpc/remote_backend.h"
#include "engine/base/name.h"

namespace airlane {
namespace {

absl::StatusOr<std::string> Receive(const Connection& connection,
                                    grpc::ClientReader<v1::FilePart>& reader) {
  std::string file;
  for (v1::FilePart part; reader.Read(&part);) file += part.data();
  AIRLANE_RETURN_IF_ERROR(connection.Convert(reader.Finish()));
  return file;
}

}  // namespace

absl::StatusOr<std::string> RemoteBackend::DownloadMap(
    const std::string& name) {
  AIRLANE_RETURN_IF_ERROR(CheckName("map name", name));
  grpc::ClientContext context;
  connection_.PrepareTransfer(context);
  v1::DownloadMapRequest request;
  request.set_name(name);
  return Receive(connection_,
                 *connection_.backups().DownloadMap(&context, request));
}

absl::StatusOr<std::string> RemoteBackend::ExportWorld(const std::string& id,
                                                       bool omit_map) {
  AIRLANE_RETURN_IF_ERROR(CheckWorldId(id));
  grpc::ClientContext context;
  connection_.PrepareTransfer(context, id);
  v1::ExportWorldRequest request;
  request.set_id(id);
  request.set_omit_map(omit_map);
  return Receive(connection_,
                 *connection_.backups().ExportWorld(&context, request));
}

absl::StatusOr<WorldInfo> RemoteBackend::ImportWorld(const std::string& id,
                                                     absl::string_view file,
                                                     bool ephemeral) {
  AIRLANE_RETURN_IF_ERROR(CheckWorldId(id));
  grpc::ClientContext context;
  connection_.PrepareTransfer(context, id);
  v1::ImportWorldResponse response;
  const auto writer = connection_.backups().ImportWorld(&context, &response);

  // A failed write means that the call has ended. Finish() says why.
  v1::ImportWorldRequest part;
  part.set_id(id);
  part.set_ephemeral(ephemeral);
  for (size_t sent = 0; writer->Write(part) && sent < file.size();
       sent += part.data().size()) {
    part.set_data(std::string(file.substr(sent, kUploadPartBytes)));
  }
  writer->WritesDone();
  AIRLANE_RETURN_IF_ERROR(connection_.Convert(writer->Finish()));
  WorldInfo world = FromWire(response.world());
  connection_.See(id, world.revision);
  return world;
}

}  // namespace airlane
