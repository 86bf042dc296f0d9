#include "engine/format/tree_section.h"

#include <algorithm>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "engine/base/parallel_for.h"
#include "engine/base/status_macros.h"
#include "engine/octree/assemble.h"

namespace airlane {
namespace {

// An octree is stored as a list of these codes, parents first.
enum class NodeCode : uint8_t {
  kBlocked = 0,
  kOpen = 1,
  kBranch = 2,
  kChunk = 3
};

// The memory that a node, or a box with its portals, regions and landmarks,
// takes while a layer is built.
constexpr size_t kBytesPerBox = 256;

// One chunk's cells can merge into 2,048 boxes, so chunks are read in batches
// and charged to the allowance after each batch.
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

struct TreeReader {
  absl::Status Read(const Cube& cube) {
    if (!cube.voxels().Overlaps(extent) || !in.ok()) return absl::OkStatus();
    AIRLANE_RETURN_IF_ERROR(allowance.Spend(kBytesPerBox));
    const auto code = in.Get<NodeCode>();
    if (code == NodeCode::kBlocked) {
      patches.push_back({cube, nullptr});
    } else if (code == NodeCode::kBranch && !grid.IsChunk(cube)) {
      for (unsigned i = 0; i < 8; ++i) {
        AIRLANE_RETURN_IF_ERROR(Read(cube.Child(i)));
      }
    } else if (code == NodeCode::kChunk && grid.IsChunk(cube)) {
      const auto index = in.Get<uint32_t>();
      if (index >= chunks.size()) {
        return absl::InvalidArgumentError("a chunk is missing");
      }
      patches.push_back({cube, chunks[index]});
      return allowance.Spend(chunks[index]->boxes.size(), kBytesPerBox);
    } else if (code != NodeCode::kOpen) {
      return absl::InvalidArgumentError("an octree node is of the wrong kind");
    }
    return absl::OkStatus();
  }

  ByteReader& in;
  std::span<const ChunkPtr> chunks;
  const Grid& grid;
  VoxelBox extent;
  Allowance& allowance;
  std::vector<Patch> patches{};  // The result.
};

}  // namespace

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
    nodes.Put(NodeCode::kChunk, entry->second);
  });

  out.Put<uint64_t>(index_of.size());
  out.PutBytes(chunks.bytes());
  out.PutBytes(nodes.bytes());
}

absl::StatusOr<Octree> ReadTree(ByteReader& in, const Grid& grid, double radius,
                                Allowance& allowance, int threads,
                                Interrupt interrupt) {
  AIRLANE_ASSIGN_OR_RETURN(const std::vector<ChunkPtr> chunks,
                           ReadChunks(in, allowance, threads, interrupt));
  TreeReader tree{in, chunks, grid, grid.Extent(radius), allowance};
  AIRLANE_RETURN_IF_ERROR(tree.Read(grid.root()));
  return AssembleOctree(tree.patches, grid.root(), tree.extent);
}

}  // namespace airlane
