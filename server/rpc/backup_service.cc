#include "airlane/v1/backups.grpc.pb.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/format/container.h"
#include "engine/runtime/worlds/part_maps.h"
#include "proto/wire_edits.h"
#include "proto/wire_maps.h"
#include "proto/wire_records.h"
#include "server/rpc/services.h"

namespace airlane {
namespace {

using PartWriter = grpc::ServerWriter<v1::FilePart>;

constexpr size_t kPartBytes = size_t{1} << 20;

absl::Status Send(absl::string_view file, PartWriter& writer) {
  v1::FilePart part;
  for (size_t at = 0; at < file.size(); at += kPartBytes) {
    part.set_data(std::string(file.substr(at, kPartBytes)));
    if (!writer.Write(part)) return absl::CancelledError("the caller left");
  }
  return absl::OkStatus();
}

class BackupService final : public v1::BackupService::Service {
 public:
  explicit BackupService(const Dependencies& deps) : deps_(deps) {}

  grpc::Status DownloadMap(grpc::ServerContext* context,
                           const v1::DownloadMapRequest* request,
                           PartWriter* writer) override {
    return download_.Handle(
        *context, [&](const Caller& caller) -> absl::Status {
          AIRLANE_RETURN_IF_ERROR(caller.grant->CheckAllWorlds());
          AIRLANE_ASSIGN_OR_RETURN(const MapInfo map,
                                   deps_.catalog.FindReady(request->name()));
          AIRLANE_ASSIGN_OR_RETURN(
              const std::string file,
              registry_.maps().FileOf(map.name, map.content_hash));
          return Send(file, *writer);
        });
  }

  grpc::Status ExportWorld(grpc::ServerContext* context,
                           const v1::ExportWorldRequest* request,
                           PartWriter* writer) override {
    return export_.HandleIn(
        *context, request->id(), [&](const Caller& caller) -> absl::Status {
          AIRLANE_ASSIGN_OR_RETURN(
              const LiveWorldPtr world,
              registry_.PeekAtWorld(request->id(), caller.seen));
          AIRLANE_ASSIGN_OR_RETURN(const std::string file,
                                   Export(*world, request->omit_map()));
          return Send(file, *writer);
        });
  }

  grpc::Status ImportWorld(grpc::ServerContext* context,
                           grpc::ServerReader<v1::ImportWorldRequest>* reader,
                           v1::ImportWorldResponse* response) override {
    return import_.Handle(*context, [&](const Caller& caller) -> absl::Status {
      v1::ImportWorldRequest first;
      if (!reader->Read(&first)) {
        return absl::InvalidArgumentError("an import must start with an id");
      }
      AIRLANE_RETURN_IF_ERROR(caller.grant->CheckWorld(first.id()));
      std::string file = first.data();
      for (v1::ImportWorldRequest part; reader->Read(&part);
           file += part.data()) {
        if (file.size() + part.data().size() > limits::kMapFileBytes) {
          return absl::ResourceExhaustedError(
              "an .airworld may have at most 2 GiB");
        }
      }
      AIRLANE_ASSIGN_OR_RETURN(const v1::WorldFile world,
                               DecodeWorldFile(file));
      AIRLANE_ASSIGN_OR_RETURN(const auto edits, TryFromWire(world.contents()));
      for (const std::string& part : world.part_files()) {
        const std::string name = PartMapName(ContentHash(part));
        if (registry_.maps().Find(name).ok()) continue;
        AIRLANE_RETURN_IF_ERROR(
            registry_.maps()
                .Put(name, part, [&] { return context->IsCancelled(); })
                .status());
      }
      const WorldHead head{
          {first.id(), first.ephemeral(), FromWire(world.lease())},
          world.map(),
          world.map_hash()};
      AIRLANE_ASSIGN_OR_RETURN(
          const LiveWorldPtr made,
          registry_.ImportWorld(head, edits, world.map_file()));
      ToWire(made->Info(), *response->mutable_world());
      return absl::OkStatus();
    });
  }

 private:
  absl::StatusOr<std::string> Export(const LiveWorld& world, bool omit_map) {
    const SnapshotPtr snapshot = world.snapshot();
    const MapInfo& map = world.map();
    v1::WorldFile out;
    out.set_id(world.settings().id);
    ToWire(world.RevisionAt(snapshot->revision()), *out.mutable_revision());
    ToWire(world.settings().lease, *out.mutable_lease());
    out.set_map(map.name);
    out.set_map_hash(map.content_hash);
    for (const Edit& edit : EditsToRestore(snapshot->contents())) {
      ToWire(edit, *out.mutable_contents()->add_updates());
    }
    if (!omit_map ||
        deps_.catalog.Find(map.name).value_or(MapInfo()).content_hash !=
            map.content_hash) {
      absl::StatusOr<std::string> file =
          registry_.maps().FileOf(map.name, map.content_hash);
      if (!file.ok()) file = EncodeAirmap(snapshot->baked_map());
      AIRLANE_ASSIGN_OR_RETURN(*out.mutable_map_file(), std::move(file));
    }
    for (const std::string& hash :
         omit_map ? std::vector<std::string>() : PartHashesOf(*snapshot)) {
      AIRLANE_ASSIGN_OR_RETURN(
          *out.add_part_files(),
          registry_.maps().FileOf(PartMapName(hash), hash));
    }
    return EncodeWorldFile(out);
  }

  const Dependencies deps_;
  Registry& registry_ = deps_.runtime.registry();
  RpcMethod download_{deps_, "DownloadMap", Role::kAdmin};
  RpcMethod export_{deps_, "ExportWorld", Role::kAdmin};
  RpcMethod import_{deps_, "ImportWorld", Role::kAdmin};
};

}  // namespace

std::unique_ptr<grpc::Service> MakeBackupService(const Dependencies& deps) {
  return std::make_unique<BackupService>(deps);
}

}  // namespace airlane
