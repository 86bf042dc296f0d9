// The client's calls about bakes on the server.

#include <span>

#include "client/sdk/grpc/remote_backend.h"
#include "engine/bake/layout.h"
#include "engine/bake/voxel_model.h"
#include "engine/base/name.h"
#include "proto/wire_maps.h"

namespace airlane {
namespace {

// Either is about a megabyte, well under gRPC's limit for a message.
constexpr size_t kTrianglesPerPart = 10'000;
constexpr size_t kShapeBytesPerPart = size_t{1} << 20;

using Send = absl::FunctionRef<bool(const v1::BakeMapRequest&)>;

bool SendTriangles(std::span<const Triangle> left, Send send) {
  while (!left.empty()) {
    const size_t count = std::min(left.size(), kTrianglesPerPart);
    v1::BakeMapRequest part;
    v1::Mesh& mesh = *part.mutable_geometry()->add_meshes();
    for (const Triangle& triangle : left.first(count)) {
      for (const Vec3& corner : triangle.corners) {
        mesh.add_indices(static_cast<uint32_t>(mesh.vertices_size()));
        ToWire(corner, *mesh.add_vertices());
      }
    }
    if (!send(part)) return false;
    left = left.subspan(count);
  }
  return true;
}

bool SendShapes(const Level& level, Send send) {
  v1::BakeMapRequest part;
  size_t bytes = 0;
  const auto add = [&](const Shape& shape, const Pose& pose) {
    v1::PlacedShape& placed = *part.mutable_geometry()->add_shapes();
    ToWire(shape, *placed.mutable_shape());
    ToWire(pose, *placed.mutable_pose());
    bytes += placed.ByteSizeLong();
    if (bytes < kShapeBytesPerPart) return true;
    bytes = 0;
    return send(std::exchange(part, {}));
  };
  for (const Solid& solid : level.solids) {
    if (!add(solid.shape(), solid.pose())) return false;
  }
  if (level.voxels) {
    for (const Aabb& block : level.voxels->SolidBlocks()) {
      if (!add(Cuboid{block.size()}, {block.center()})) return false;
    }
  }
  return bytes == 0 || send(part);
}

bool SendObjects(const Level& level, Send send) {
  v1::BakeMapRequest part;
  size_t bytes = 0;
  for (const LevelObject& object : level.objects) {
    ToWire(object, *part.mutable_geometry()->add_objects());
    bytes += object.name.size() + sizeof(object);
    if (bytes < kShapeBytesPerPart) continue;
    bytes = 0;
    if (!send(std::exchange(part, {}))) return false;
  }
  return bytes == 0 || send(part);
}

// The server cannot tell boxes from a voxel level, whose defaults differ.
BakeOptions WithVoxelDefaults(const Level& level, BakeOptions options) {
  if (!level.voxels) return options;
  if (!options.voxel_size) options.voxel_size = ChooseVoxelSize(level, options);
  if (options.plan.volumes.empty() && !options.bounds &&
      level.is_only_voxels()) {
    options.bounds = level.Bounds();
  }
  return options;
}

}  // namespace

absl::StatusOr<MapInfo> RemoteBackend::BakeMap(const std::string& name,
                                               const Level& level,
                                               const BakeOptions& options) {
  AIRLANE_RETURN_IF_ERROR(CheckName("map name", name));
  grpc::ClientContext context;
  connection_.PrepareTransfer(context);
  const auto stream = connection_.bakes().BakeMap(&context);
  const auto heed_interrupt = [&] {
    if (options.interrupt && options.interrupt()) context.TryCancel();
  };
  const auto send = [&](const v1::BakeMapRequest& part) {
    heed_interrupt();
    return stream->Write(part);
  };

  // A failed write means that the call has ended. Finish() says why.
  v1::BakeMapRequest part;
  part.mutable_settings()->set_name(name);
  ToWire(level, WithVoxelDefaults(level, options), *part.mutable_settings());
  if (send(part) && SendTriangles(level.triangles, send) &&
      SendShapes(level, send) && SendObjects(level, send)) {
    part.mutable_end();
    send(part);
  }
  stream->WritesDone();

  MapInfo map;
  for (v1::BakeMapResponse response; stream->Read(&response);
       heed_interrupt()) {
    for (const std::string& warning : response.warnings()) {
      options.Warn(warning);
    }
    if (options.progress) options.progress(response.progress());
    if (response.has_map()) map = FromWire(response.map());
  }
  const absl::Status status = connection_.Convert(stream->Finish());
  if (!map.content_hash.empty()) return map;
  return absl::IsCancelled(status)
             ? absl::CancelledError("the bake was cancelled")
             : status;
}

absl::Status RemoteBackend::CancelBake(const std::string& name) {
  v1::CancelBakeRequest request;
  request.set_name(EscapeName(name));
  return connection_
      .Call(connection_.bakes(), &v1::BakeService::Stub::CancelBake, request)
      .status();
}

}  // namespace airlane
