#include "engine/format/sections.h"

#include <algorithm>
#include <utility>

#include "engine/base/limits.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

// These are copied whole, so their layout is part of the format.
static_assert(sizeof(Voxel) == 12 && sizeof(Vec3) == 24 && sizeof(Aabb) == 48 &&
              sizeof(Pose) == 56 && sizeof(Triangle) == 72 &&
              sizeof(ChunkVoxels) == 512);

enum class ShapeCode : uint8_t {
  kSphere = 1,
  kCuboid = 2,
  kCapsule = 3,
  kHull = 4,
  kMesh = 5
};

template <typename T>
void WriteList(const std::vector<T>& items, ByteWriter& out) {
  out.Put<uint64_t>(items.size());
  for (const T& item : items) out.Put(item);
}

template <typename T>
std::vector<T> ReadList(ByteReader& in) {
  std::vector<T> items(in.GetCount(sizeof(T)));
  for (T& item : items) item = in.Get<T>();
  return items;
}

void WriteShape(const Shape& shape, ByteWriter& out) {
  if (const auto* sphere = std::get_if<Sphere>(&shape)) {
    out.Put(ShapeCode::kSphere);
    out.Put(sphere->radius);
  } else if (const auto* cuboid = std::get_if<Cuboid>(&shape)) {
    out.Put(ShapeCode::kCuboid);
    out.Put(cuboid->size);
  } else if (const auto* capsule = std::get_if<Capsule>(&shape)) {
    out.Put(ShapeCode::kCapsule);
    out.Put(capsule->radius);
    out.Put(capsule->length);
  } else if (const auto* hull = std::get_if<Hull>(&shape)) {
    out.Put(ShapeCode::kHull);
    WriteList(hull->points, out);
  } else {
    out.Put(ShapeCode::kMesh);
    WriteList(std::get<Mesh>(shape).vertices, out);
    WriteList(std::get<Mesh>(shape).triangles, out);
  }
}

absl::StatusOr<Shape> ReadShape(ByteReader& in) {
  switch (in.Get<ShapeCode>()) {
    case ShapeCode::kSphere:
      return Sphere{in.Get<double>()};
    case ShapeCode::kCuboid:
      return Cuboid{in.Get<Vec3>()};
    case ShapeCode::kCapsule:
      return Capsule{in.Get<double>(), in.Get<double>()};
    case ShapeCode::kHull:
      return Hull{ReadList<Vec3>(in)};
    case ShapeCode::kMesh:
      return Mesh{ReadList<Vec3>(in), ReadList<std::array<uint32_t, 3>>(in)};
  }
  return absl::InvalidArgumentError("a solid has an unknown shape");
}

// What a solid takes in memory, and each point of a hull, which makes two
// faces.
constexpr size_t kBytesPerSolid = 768;
constexpr size_t kBytesPerHullPoint = 512;

}  // namespace

void WriteGrid(const Map& map, ByteWriter& out) {
  const Grid& grid = map.grid();
  out.Put(map.level().up);
  out.Put(grid.bounds());
  out.Put(grid.voxel_size());
  out.Put(grid.anchor());
}

absl::StatusOr<Grid> ReadGrid(ByteReader& in, Level& level) {
  level.up = in.Get<UpAxis>();
  const auto bounds = in.Get<Aabb>();
  const auto voxel_size = in.Get<double>();
  return Grid::Create(bounds, voxel_size, in.Get<Vec3>());
}

void WriteVolumes(const VolumePlan& plan, ByteWriter& out) {
  out.Put(plan.gap);
  out.Put(plan.gap_voxel_size);
  out.Put<uint64_t>(plan.volumes.size());
  for (const Volume& volume : plan.volumes) {
    out.Put(volume.bounds);
    out.Put(volume.voxel_size);
    out.Put(static_cast<uint8_t>(volume.name.size()));
    out.PutBytes(volume.name);
  }
}

absl::Status ReadVolumes(ByteReader& in, Grid& grid) {
  VolumePlan plan;
  plan.gap = in.Get<Gap>();
  plan.gap_voxel_size = in.Get<double>();
  plan.volumes.resize(
      std::min(in.GetCount(sizeof(Aabb)), limits::kChosenVolumes + 1));
  for (Volume& volume : plan.volumes) {
    volume.bounds = in.Get<Aabb>();
    volume.voxel_size = in.Get<double>();
    volume.name = std::string(in.GetBytes(in.Get<uint8_t>()));
  }
  return grid.Divide(std::move(plan));
}

void WriteUnits(const Units& units, ByteWriter& out) {
  out.Put(units.metres);
  for (int axis = 0; axis < 3; ++axis) out.Put(units.axes[axis]);
  out.Put(units.scale);
}

Units ReadUnits(ByteReader& in) {
  return {in.Get<double>(),
          {in.Get<Vec3>(), in.Get<Vec3>(), in.Get<Vec3>()},
          in.Get<double>()};
}

void WriteTriangles(const Level& level, ByteWriter& out) {
  out.Put(level.triangle_error);
  WriteList(level.triangles, out);
}

void ReadTriangles(ByteReader& in, Level& level) {
  level.triangle_error = in.Get<double>();
  level.triangles = ReadList<Triangle>(in);
}

void WriteSolids(std::span<const Solid> solids, ByteWriter& out) {
  out.Put<uint64_t>(solids.size());
  for (const Solid& solid : solids) {
    out.Put(solid.pose());
    WriteShape(solid.shape(), out);
  }
}

absl::StatusOr<std::vector<Solid>> ReadSolids(ByteReader& in,
                                              Allowance& allowance,
                                              Interrupt interrupt) {
  std::vector<Solid> solids;
  for (size_t left = in.GetCount(sizeof(Pose)); left > 0; --left) {
    const auto pose = in.Get<Pose>();
    AIRLANE_ASSIGN_OR_RETURN(const Shape shape, ReadShape(in));
    const auto* hull = std::get_if<Hull>(&shape);
    AIRLANE_RETURN_IF_ERROR(allowance.Spend(
        kBytesPerSolid +
        (hull == nullptr ? 0 : hull->points.size() * kBytesPerHullPoint)));
    if (interrupt()) return absl::CancelledError("interrupted");
    AIRLANE_ASSIGN_OR_RETURN(const Solid solid, Solid::Create(shape, pose));
    solids.push_back(solid);
  }
  return solids;
}

void WriteVoxelModel(const VoxelModel& model, ByteWriter& out) {
  out.Put(model.size);
  out.Put(model.origin);
  out.Put(model.cell_size);
  out.Put<uint8_t>(model.lists_free_cells ? 1 : 0);
  out.Put<uint64_t>(model.listed.size());
  for (const auto& [key, cells] : model.listed) {
    out.Put(key);
    out.Put(cells);
  }
}

VoxelModel ReadVoxelModel(ByteReader& in) {
  VoxelModel model;
  model.size = in.Get<Voxel>();
  model.origin = in.Get<Vec3>();
  model.cell_size = in.Get<double>();
  model.lists_free_cells = in.Get<uint8_t>() != 0;
  for (size_t left = in.GetCount(sizeof(ChunkVoxels)); left > 0; --left) {
    const auto key = in.Get<uint64_t>();
    model.listed[key] = in.Get<ChunkVoxels>();
  }
  return model;
}

}  // namespace airlane
