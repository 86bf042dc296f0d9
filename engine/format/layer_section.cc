#include "engine/format/layer_section.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "engine/base/parallel_for.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/octree/assemble.h"

namespace airlane {
namespace {

// A layer's octree is a list of these, parents first.
enum class NodeCode : uint8_t {
  kBlocked = 0,
  kOpen = 1,
  kBranch = 2,
  kChunk = 3
};

// A node, or a box with its portals, regions and landmarks, while a layer is
// built.
constexpr size_t kBytesPerBox = 256;

// Merging a chunk's cells can make 2,048 boxes of them, so it goes by batches.
absl::StatusOr<std::vector<ChunkPtr>> ReadChunks(ByteReader& in,
                                                 Allowance& allowance,
                                                 int threads,
                                                 Interrupt interrupt) {
  constexpr size_t kBatch = 256;
  std::vector<ChunkPtr> chunks(in.GetCount(sizeof(ChunkVoxels)));
  const absl::string_view cells =
      in.GetBytes(chunks.size() * sizeof(ChunkVoxels));
  for (size_t first = 0; first < chunks.size(); first += kBatch) {
    if (interrupt()) return absl::CancelledError("interrupted");
    const std::span batch = std::span(chunks).subspan(
        first, std::min(kBatch, chunks.size() - first));
    ParallelFor(batch.size(), threads, [&](size_t i) {
      batch[i] = std::make_shared<const Chunk>(
          ByteReader(cells.substr((first + i) * sizeof(ChunkVoxels)))
              .Get<ChunkVoxels>());
    });
    for (const ChunkPtr& chunk : batch) {
      AIRLANE_RETURN_IF_ERROR(allowance.Spend(
          sizeof(Chunk) + chunk->boxes.size() * sizeof(LocalBox)));
    }
  }
  return chunks;
}

class TreeReader {
 public:
  TreeReader(ByteReader& in, std::span<const ChunkPtr> chunks, const Grid& grid,
             const VoxelBox& extent, Allowance& allowance)
      : in_(in),
        chunks_(chunks),
        grid_(grid),
        extent_(extent),
        allowance_(allowance) {}

  absl::Status Read(const Cube& cube) {
    if (!cube.voxels().Overlaps(extent_) || !in_.ok()) return absl::OkStatus();
    AIRLANE_RETURN_IF_ERROR(allowance_.Spend(kBytesPerBox));
    const auto code = in_.Get<NodeCode>();
    if (code == NodeCode::kBlocked) {
      patches_.push_back({cube, nullptr});
    } else if (code == NodeCode::kBranch && !grid_.IsChunk(cube)) {
      for (unsigned i = 0; i < 8; ++i) {
        AIRLANE_RETURN_IF_ERROR(Read(cube.Child(i)));
      }
    } else if (code == NodeCode::kChunk && grid_.IsChunk(cube)) {
      const auto index = in_.Get<uint32_t>();
      if (index >= chunks_.size()) {
        return absl::InvalidArgumentError("a chunk is missing");
      }
      patches_.push_back({cube, chunks_[index]});
      AIRLANE_RETURN_IF_ERROR(
          allowance_.Spend(chunks_[index]->boxes.size(), kBytesPerBox));
    } else if (code != NodeCode::kOpen) {
      return absl::InvalidArgumentError("an octree node is of the wrong kind");
    }
    return absl::OkStatus();
  }

  const std::vector<Patch>& patches() const { return patches_; }

 private:
  ByteReader& in_;
  std::span<const ChunkPtr> chunks_;
  const Grid& grid_;
  VoxelBox extent_;
  Allowance& allowance_;
  std::vector<Patch> patches_;
};

void WriteTree(const Octree& tree, ByteWriter& out) {
  ByteWriter chunks;
  ByteWriter nodes;
  absl::flat_hash_map<const Chunk*, uint32_t> index_of;
  tree.ForEachNode([&](const Node* node, const Cube& /*cube*/) {
    if (node == nullptr) return nodes.Put(NodeCode::kBlocked);
    if (node->is_open()) return nodes.Put(NodeCode::kOpen);
    if (node->is_branch()) return nodes.Put(NodeCode::kBranch);
    const auto [entry, added] = index_of.try_emplace(
        node->chunk().get(), static_cast<uint32_t>(index_of.size()));
    if (added) chunks.Put(node->chunk()->blocked);
    nodes.Put(NodeCode::kChunk);
    nodes.Put(entry->second);
  });

  out.Put<uint64_t>(index_of.size());
  out.PutBytes(chunks.bytes());
  out.PutBytes(nodes.bytes());
}

}  // namespace

void WriteLayer(const Layer& layer, ByteWriter& out) {
  out.Put(layer.radius());
  WriteTree(layer.tree(), out);
}

absl::StatusOr<Layer> ReadLayer(ByteReader& in, const Grid& grid,
                                Allowance& allowance, int threads,
                                Interrupt interrupt) {
  const auto radius = in.Get<double>();
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("a layer's radius", radius));
  AIRLANE_ASSIGN_OR_RETURN(
      Octree tree, ReadTree(in, grid, radius, allowance, threads, interrupt));
  return Layer::Build(radius, std::move(tree), threads, interrupt);
}

void WriteSurfaces(const Surfaces& surfaces, ByteWriter& out) {
  out.Put<uint64_t>(surfaces.walkers().size());
  for (const Walker& walker : surfaces.walkers()) out.Put(walker);
  WriteTree(surfaces.solids(), out);
}

absl::StatusOr<std::vector<Walker>> ReadWalkers(ByteReader& in,
                                                const Grid& grid) {
  static_assert(sizeof(Walker) == 4 * sizeof(double));
  std::vector<Walker> walkers(in.GetCount(sizeof(Walker)));
  for (Walker& walker : walkers) walker = in.Get<Walker>();
  if (walkers.empty()) return absl::InvalidArgumentError("it lists no walker");
  return ArrangeWalkers(std::move(walkers), grid.voxel_size());
}

absl::StatusOr<Octree> ReadTree(ByteReader& in, const Grid& grid, double radius,
                                Allowance& allowance, int threads,
                                Interrupt interrupt) {
  AIRLANE_ASSIGN_OR_RETURN(const std::vector<ChunkPtr> chunks,
                           ReadChunks(in, allowance, threads, interrupt));
  const VoxelBox extent = grid.Extent(radius);
  TreeReader tree(in, chunks, grid, extent, allowance);
  AIRLANE_RETURN_IF_ERROR(tree.Read(grid.root()));
  return AssembleOctree(tree.patches(), grid.root(), extent);
}

}  // namespace airlane
