// Writes and reads the payload of each section of an .airmap, for airmap.cc.
// docs/airmap-format.md gives the layouts. These readers do not report a
// payload that is too short: the caller checks the ByteReader afterwards.
#pragma once

#include <algorithm>
#include <utility>

#include "engine/bake/map.h"
#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/format/tree_section.h"

namespace airlane {

// These are copied whole, so their layout is part of the format.
static_assert(sizeof(Voxel) == 12 && sizeof(Vec3) == 24 && sizeof(Aabb) == 48 &&
              sizeof(Pose) == 56 && sizeof(Triangle) == 72 &&
              sizeof(ChunkVoxels) == 512 && sizeof(Walker) == 32 &&
              sizeof(TriangleRange) == 16);

enum class ShapeCode : uint8_t {
  kSphere = 1,
  kCuboid = 2,
  kCapsule = 3,
  kHull = 4,
  kMesh = 5
};

inline void WriteShape(const Shape& shape, ByteWriter& out) {
  if (const auto* sphere = std::get_if<Sphere>(&shape)) {
    out.Put(ShapeCode::kSphere, sphere->radius);
  } else if (const auto* cuboid = std::get_if<Cuboid>(&shape)) {
    out.Put(ShapeCode::kCuboid, cuboid->size);
  } else if (const auto* capsule = std::get_if<Capsule>(&shape)) {
    out.Put(ShapeCode::kCapsule, capsule->radius, capsule->length);
  } else if (const auto* hull = std::get_if<Hull>(&shape)) {
    out.Put(ShapeCode::kHull);
    out.PutList(hull->points);
  } else {
    out.Put(ShapeCode::kMesh);
    out.PutList(std::get<Mesh>(shape).vertices);
    out.PutList(std::get<Mesh>(shape).triangles);
  }
}

inline absl::StatusOr<Shape> ReadShape(ByteReader& in) {
  switch (in.Get<ShapeCode>()) {
    case ShapeCode::kSphere:
      return Sphere{in.Get<double>()};
    case ShapeCode::kCuboid:
      return Cuboid{in.Get<Vec3>()};
    case ShapeCode::kCapsule:
      return Capsule{in.Get<double>(), in.Get<double>()};
    case ShapeCode::kHull:
      return Hull{in.GetList<Vec3>()};
    case ShapeCode::kMesh:
      return Mesh{in.GetList<Vec3>(), in.GetList<std::array<uint32_t, 3>>()};
  }
  return absl::InvalidArgumentError("a solid has an unknown shape");
}

inline void WriteGrid(const Map& map, ByteWriter& out) {
  const Grid& grid = map.grid();
  out.Put(map.level().up, grid.bounds(), grid.voxel_size(), grid.anchor());
}

inline absl::StatusOr<Grid> ReadGrid(ByteReader& in, Level& level) {
  level.up = in.Get<UpAxis>();
  const auto bounds = in.Get<Aabb>();
  const auto voxel_size = in.Get<double>();
  return Grid::Create(bounds, voxel_size, in.Get<Vec3>());
}

inline void WriteVolumes(const VolumePlan& plan, ByteWriter& out) {
  out.Put(plan.gap, plan.gap_voxel_size, uint64_t{plan.volumes.size()});
  for (const Volume& volume : plan.volumes) {
    out.Put(volume.bounds, volume.voxel_size);
    out.Put(static_cast<uint8_t>(volume.name.size()));
    out.PutBytes(volume.name);
  }
}

inline absl::Status ReadVolumes(ByteReader& in, Grid& grid) {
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
  return grid.SetVolumes(std::move(plan));
}

inline void WriteUnits(const Units& units, ByteWriter& out) {
  out.Put(units.metres, units.axes[0], units.axes[1], units.axes[2],
          units.scale);
}

inline Units ReadUnits(ByteReader& in) {
  return {in.Get<double>(),
          {in.Get<Vec3>(), in.Get<Vec3>(), in.Get<Vec3>()},
          in.Get<double>()};
}

inline void WriteTriangles(const Level& level, ByteWriter& out) {
  out.Put(level.triangle_error);
  out.PutList(level.triangles);
}

inline void ReadTriangles(ByteReader& in, Level& level) {
  level.triangle_error = in.Get<double>();
  level.triangles = in.GetList<Triangle>();
}

inline void WriteText(const std::string& text, ByteWriter& out) {
  out.Put<uint64_t>(text.size());
  out.PutBytes(text);
}

inline std::string ReadText(ByteReader& in) {
  return std::string(in.GetBytes(in.GetCount(1)));
}

inline void WriteObjects(const std::vector<LevelObject>& objects,
                         ByteWriter& out) {
  out.Put<uint64_t>(objects.size());
  for (const LevelObject& object : objects) {
    out.Put(object.triangles, object.solids);
    WriteText(object.name, out);
  }
}

inline std::vector<LevelObject> ReadObjects(ByteReader& in) {
  std::vector<LevelObject> objects(in.GetCount(2 * sizeof(TriangleRange)));
  for (LevelObject& object : objects) {
    object.triangles = in.Get<TriangleRange>();
    object.solids = in.Get<TriangleRange>();
    object.name = ReadText(in);
  }
  return objects;
}

inline void WriteTiling(const Tiling& tiling, ByteWriter& out) {
  out.Put(static_cast<uint8_t>(tiling.level()));
  for (const MapTile& tile : tiling.tiles()) {
    out.Put(tile.memory_bytes);
    WriteText(tile.content_hash, out);
    WriteText(tile.source_hash, out);
  }
}

inline absl::StatusOr<Tiling> ReadTiling(ByteReader& in, const Grid& grid,
                                         UpAxis up) {
  AIRLANE_ASSIGN_OR_RETURN(
      Tiling tiling,
      Tiling::Create(grid, up == UpAxis::kZ ? 2 : 1, in.Get<uint8_t>()));
  for (MapTile& tile : tiling.tiles()) {
    tile.memory_bytes = in.Get<uint64_t>();
    tile.content_hash = ReadText(in);
    tile.source_hash = ReadText(in);
    AIRLANE_RETURN_IF_ERROR(CheckName("a tile's hash", tile.content_hash));
  }
  return tiling;
}

inline void WriteSolids(std::span<const Solid> solids, ByteWriter& out) {
  out.Put<uint64_t>(solids.size());
  for (const Solid& solid : solids) {
    out.Put(solid.pose());
    WriteShape(solid.shape(), out);
  }
}

inline absl::StatusOr<std::vector<Solid>> ReadSolids(ByteReader& in,
                                                     Allowance& allowance,
                                                     Interrupt interrupt) {
  constexpr size_t kBytesPerSolid = 768;      // In memory.
  constexpr size_t kBytesPerHullPoint = 512;  // Each point makes two faces.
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

inline void WriteVoxelModel(const VoxelModel& model, ByteWriter& out) {
  out.Put(model.size, model.origin, model.cell_size);
  out.Put<uint8_t>(model.lists_free_cells ? 1 : 0);
  out.Put<uint64_t>(model.listed.size());
  for (const auto& [key, cells] : model.listed) out.Put(key, cells);
}

inline VoxelModel ReadVoxelModel(ByteReader& in) {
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

// Only the radius and the octree are stored. Reading derives the rest.
inline void WriteLayer(const Layer& layer, ByteWriter& out) {
  out.Put(layer.radius());
  WriteTree(layer.tree(), out);
}

inline void WriteSurfaces(const Surfaces& surfaces, ByteWriter& out) {
  out.Put<uint64_t>(surfaces.walkers().size());
  for (const Walker& walker : surfaces.walkers()) out.Put(walker);
  WriteTree(surfaces.solids(), out);
}

// Reads what WriteSurfaces() wrote before the octree.
inline absl::StatusOr<std::vector<Walker>> ReadWalkers(ByteReader& in,
                                                       const Grid& grid) {
  std::vector<Walker> walkers = in.GetList<Walker>();
  if (walkers.empty()) return absl::InvalidArgumentError("it lists no walker");
  return ArrangeWalkers(std::move(walkers), grid.voxel_size());
}

}  // namespace airlane
