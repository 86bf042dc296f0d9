#include "engine/format/sections.h"

#include <limits>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "engine/base/parallel_for.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/octree/assemble.h"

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

// A layer's octree is a list of these, parents first.
enum class NodeCode : uint8_t {
  kBlocked = 0,
  kOpen = 1,
  kBranch = 2,
  kChunk = 3
};

// A box with its portals, region and landmarks, while the layer is built.
constexpr size_t kBytesPerBox = 192;

class TreeReader {
 public:
  TreeReader(ByteReader& in, std::span<const ChunkPtr> chunks,
             const VoxelBox& extent, size_t max_boxes)
      : in_(in), chunks_(chunks), extent_(extent), max_boxes_(max_boxes) {}

  absl::Status Read(const Cube& cube) {
    if (!cube.voxels().Overlaps(extent_) || !in_.ok()) return absl::OkStatus();
    if (++boxes_ > max_boxes_) {
      return absl::ResourceExhaustedError(
          "the .airmap needs more memory than is available");
    }
    const auto code = in_.Get<NodeCode>();
    if (code == NodeCode::kBlocked) {
      patches_.push_back({cube, nullptr});
    } else if (code == NodeCode::kBranch && !cube.is_chunk()) {
      for (unsigned i = 0; i < 8; ++i) {
        AIRLANE_RETURN_IF_ERROR(Read(cube.Child(i)));
      }
    } else if (code == NodeCode::kChunk && cube.is_chunk()) {
      const auto index = in_.Get<uint32_t>();
      if (index >= chunks_.size()) {
        return absl::InvalidArgumentError("a chunk is missing");
      }
      patches_.push_back({cube, chunks_[index]});
      boxes_ += chunks_[index]->boxes.size();
    } else if (code != NodeCode::kOpen) {
      return absl::InvalidArgumentError("an octree node is of the wrong kind");
    }
    return absl::OkStatus();
  }

  const std::vector<Patch>& patches() const { return patches_; }

 private:
  ByteReader& in_;
  std::span<const ChunkPtr> chunks_;
  VoxelBox extent_;
  size_t max_boxes_;
  size_t boxes_ = 0;
  std::vector<Patch> patches_;
};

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

absl::StatusOr<std::vector<Solid>> ReadSolids(ByteReader& in) {
  std::vector<Solid> solids;
  for (size_t left = in.GetCount(sizeof(Pose)); left > 0; --left) {
    const auto pose = in.Get<Pose>();
    AIRLANE_ASSIGN_OR_RETURN(const Shape shape, ReadShape(in));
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

void WriteLayer(const Layer& layer, ByteWriter& out) {
  ByteWriter chunks;
  ByteWriter nodes;
  absl::flat_hash_map<const Chunk*, uint32_t> index_of;
  layer.tree().ForEachNode([&](const Node* node, const Cube& /*cube*/) {
    if (node == nullptr) return nodes.Put(NodeCode::kBlocked);
    if (node->is_open()) return nodes.Put(NodeCode::kOpen);
    if (node->is_branch()) return nodes.Put(NodeCode::kBranch);
    const auto [entry, added] = index_of.try_emplace(
        node->chunk().get(), static_cast<uint32_t>(index_of.size()));
    if (added) chunks.Put(node->chunk()->blocked);
    nodes.Put(NodeCode::kChunk);
    nodes.Put(entry->second);
  });
  out.Put(layer.radius());
  out.Put<uint64_t>(index_of.size());
  out.PutBytes(chunks.bytes());
  out.PutBytes(nodes.bytes());
}

absl::StatusOr<Layer> ReadLayer(ByteReader& in, const Grid& grid,
                                size_t max_bytes, int threads) {
  const auto radius = in.Get<double>();
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("a layer's radius", radius));

  std::vector<ChunkPtr> chunks(in.GetCount(sizeof(ChunkVoxels)));
  const absl::string_view voxels =
      in.GetBytes(chunks.size() * sizeof(ChunkVoxels));
  ParallelFor(chunks.size(), threads, [&](size_t i) {
    chunks[i] = std::make_shared<const Chunk>(
        ByteReader(voxels.substr(i * sizeof(ChunkVoxels))).Get<ChunkVoxels>());
  });

  const VoxelBox extent = grid.Extent(radius);
  TreeReader tree(in, chunks, extent, max_bytes / kBytesPerBox);
  AIRLANE_RETURN_IF_ERROR(tree.Read(grid.root()));
  return Layer(radius, AssembleOctree(tree.patches(), grid.root(), extent),
               threads);
}

}  // namespace airlane
