
#include "absl/strings/str_format.h"
#include "airlane/v1/bakes.grpc.pb.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/prepared_shape.h"
#include "proto/wire_maps.h"
#include "server/rpc/services.h"

namespace airlane {
namespace {

using BakeStream =
    grpc::ServerReaderWriter<v1::BakeMapResponse, v1::BakeMapRequest>;

// About what it will take in a level, where a hull's faces are 16 times the
// size of its points.
size_t BytesOf(const v1::Geometry& geometry) {
  size_t bytes = 0;
  for (const v1::Mesh& mesh : geometry.meshes()) {
    bytes += static_cast<size_t>(mesh.indices_size()) * sizeof(Vec3);
  }
  for (const v1::PlacedShape& shape : geometry.shapes()) {
    bytes += sizeof(Solid) + sizeof(PreparedShape) +
             16 * shape.shape().ByteSizeLong();
  }
  for (const v1::LevelObject& object : geometry.objects()) {
    bytes += sizeof(LevelObject) + object.name().size();
  }
  return bytes;
}

class BakeCall final : public BakeQueue::Requester {
 public:
  BakeCall(grpc::ServerContext& context, BakeStream& stream,
           const v1::BakeSettings& settings)
      : context_(context), stream_(stream), settings_(settings) {}

  absl::Status Receive(size_t most_bytes, Level& level,
                       BakeOptions& options) override {
    ReadSettings(settings_, level, options);
    size_t bytes = 0;
    for (v1::BakeMapRequest part; stream_.Read(&part);) {
      if (part.has_end()) return absl::OkStatus();
      if (!part.has_geometry()) {
        return absl::InvalidArgumentError(
            "only geometry and an end may follow a bake's settings");
      }
      bytes += BytesOf(part.geometry());
      if (bytes > most_bytes) {
        return absl::ResourceExhaustedError(absl::StrFormat(
            "the level is too large: this server takes about %d triangles for "
            "a "
            "bake; raise --map-memory, or bake it elsewhere and upload it",
            most_bytes / sizeof(Triangle)));
      }
      AIRLANE_RETURN_IF_ERROR(ReadGeometry(part.geometry(), level));
    }
    return absl::InvalidArgumentError(
        "the stream closed before its `end` message, so nothing was baked");
  }

  void Report(const BakeProgress& progress) override {
    v1::BakeMapResponse response;
    response.set_progress(progress.share);
    response.mutable_warnings()->Assign(progress.warnings.begin(),
                                        progress.warnings.end());
    stream_.Write(response);
  }

  bool HasLeft() const override { return context_.IsCancelled(); }
  void Dismiss() override { context_.TryCancel(); }

 private:
  grpc::ServerContext& context_;
  BakeStream& stream_;
  const v1::BakeSettings& settings_;
};

class BakeService final : public v1::BakeService::Service {
 public:
  explicit BakeService(const Dependencies& deps) : deps_(deps) {}

  grpc::Status BakeMap(grpc::ServerContext* context,
                       BakeStream* stream) override {
    return bake_.Handle(*context, [&](const Caller& caller) -> absl::Status {
      AIRLANE_RETURN_IF_ERROR(caller.grant->CheckAllWorlds());
      v1::BakeMapRequest first;
      if (!stream->Read(&first) || !first.has_settings()) {
        return absl::InvalidArgumentError(
            "a bake must start with its settings");
      }
      BakeCall call(*context, *stream, first.settings());
      AIRLANE_ASSIGN_OR_RETURN(const MapInfo map,
                               bakes_.Bake(first.settings().name(), call));
      v1::BakeMapResponse last;
      last.set_progress(1);
      ToWire(map, *last.mutable_map());
      stream->Write(last);
      return absl::OkStatus();
    });
  }

  grpc::Status CancelBake(grpc::ServerContext* context,
                          const v1::CancelBakeRequest* request,
                          v1::CancelBakeResponse* /*response*/) override {
    return cancel_.Handle(*context, [&](const Caller& caller) {
      AIRLANE_RETURN_IF_ERROR(caller.grant->CheckAllWorlds());
      return bakes_.Cancel(request->name());
    });
  }

 private:
  const Dependencies deps_;
  BakeQueue& bakes_ = deps_.catalog.bakes();
  RpcMethod bake_{deps_, "BakeMap", Role::kAdmin};
  RpcMethod cancel_{deps_, "CancelBake", Role::kAdmin};
};

}  // namespace

std::unique_ptr<grpc::Service> MakeBakeService(const Dependencies& deps) {
  return std::make_unique<BakeService>(deps);
}

}  // namespace airlane
