#include "engine/bake/voxelize.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>
#include <utility>
#include <vector>

#include "engine/bake/rasterizer.h"
#include "engine/base/parallel_for.h"
#include "engine/octree/assemble.h"

namespace airlane {
namespace {

// Enough bins to keep every thread busy when their costs differ widely.
constexpr size_t kBinsWanted = 512;

// A cube and the geometry that may block part of it. Pieces are numbered
// through the blocks, then the solids, then the triangles.
struct Bin {
  Cube cube;
  std::vector<uint32_t> pieces;
  bool full = false;

  bool is_final() const { return full || cube.is_chunk(); }
};

// Bins the geometry down the octree, and draws the chunks at the bottom.
class LayerBake {
 public:
  LayerBake(const Level& level, std::span<const Aabb> blocks, const Grid& grid,
            double radius, size_t max_chunks)
      : level_(level),
        blocks_(blocks),
        extent_(grid.Extent(radius)),
        exact_(grid, radius),
        padded_(grid, radius + level.triangle_error),
        max_chunks_(max_chunks) {}

  bool over_limit() const { return chunks_ > max_chunks_; }

  // Splits the top of the tree into independent bins, in Morton order.
  std::vector<Bin> Plan(const Cube& root) const {
    std::vector<Bin> bins = {{root, {}}};
    bins[0].pieces.resize(blocks_.size() + level_.solids.size() +
                          level_.triangles.size());
    std::iota(bins[0].pieces.begin(), bins[0].pieces.end(), 0);
    for (int level = root.level;
         level > kChunkLevel && bins.size() < kBinsWanted; --level) {
      std::vector<Bin> finer;
      for (Bin& bin : bins) {
        if (bin.is_final()) {
          finer.push_back(std::move(bin));
        } else {
          Split(bin, [&](Bin child) { finer.push_back(std::move(child)); });
        }
      }
      bins = std::move(finer);
    }
    return bins;
  }

  // Thread-safe.
  void Fill(const Bin& bin, std::vector<Patch>& patches) {
    if (over_limit()) return;
    if (!bin.is_final()) {
      Split(bin, [&](const Bin& child) { Fill(child, patches); });
      return;
    }
    ++chunks_;
    if (bin.full) {
      patches.push_back({bin.cube, nullptr});
      return;
    }
    ChunkVoxels blocked = ChunkVoxels::Outside(bin.cube, extent_);
    for (const uint32_t piece : bin.pieces) {
      WithPiece(piece, [&](const Rasterizer& rasterizer, const auto& geometry) {
        rasterizer.Draw(geometry, bin.cube, blocked);
      });
    }
    patches.push_back({bin.cube, pool_.Intern(blocked)});
  }

 private:
  template <typename Use>
  void WithPiece(size_t piece, Use use) const {
    const size_t first_triangle = blocks_.size() + level_.solids.size();
    if (piece >= first_triangle) {
      use(padded_, level_.triangles[piece - first_triangle]);
    } else if (piece >= blocks_.size()) {
      use(exact_, level_.solids[piece - blocks_.size()]);
    } else {
      use(exact_, blocks_[piece]);
    }
  }

  // Visits the children of `bin` that hold any geometry.
  void Split(const Bin& bin, absl::FunctionRef<void(Bin)> visit) const {
    for (unsigned i = 0; i < 8; ++i) {
      Bin child{bin.cube.Child(i), {}};
      if (!child.cube.voxels().Overlaps(extent_)) continue;
      for (const uint32_t piece : bin.pieces) {
        WithPiece(
            piece, [&](const Rasterizer& rasterizer, const auto& geometry) {
              const Coverage coverage = rasterizer.Cover(geometry, child.cube);
              if (coverage != Coverage::kNone) child.pieces.push_back(piece);
              child.full = coverage == Coverage::kFull;
            });
        if (child.full) break;
      }
      if (!child.pieces.empty()) visit(std::move(child));
    }
  }

  const Level& level_;
  std::span<const Aabb> blocks_;
  VoxelBox extent_;
  Rasterizer exact_;
  Rasterizer padded_;
  size_t max_chunks_;
  std::atomic<size_t> chunks_ = 0;
  ChunkPool pool_;
};

}  // namespace

Voxelizer::Voxelizer(const Level& level, const Grid& grid)
    : level_(level), grid_(grid) {
  if (level.voxels) blocks_ = level.voxels->SolidBlocks();
}

double Voxelizer::EstimateChunks() const {
  // What lies outside the bounds costs nothing.
  const auto within_bounds = [&](const Aabb& box) {
    return box.Clipped(grid_.bounds()).SurfaceArea();
  };
  double area = 0;
  for (const Triangle& triangle : level_.triangles) {
    area +=
        std::min(triangle.SurfaceArea(), within_bounds(triangle.bounds()) / 2);
  }
  for (const Solid& solid : level_.solids) {
    area +=
        std::min(solid.form()->SurfaceArea(), within_bounds(solid.bounds()));
  }
  for (const Aabb& block : blocks_) area += within_bounds(block) / 2;
  const double chunk_side = kChunkSide * grid_.voxel_size();
  return area / (chunk_side * chunk_side);
}

absl::StatusOr<Octree> Voxelizer::Run(
    double radius, size_t max_chunks, int threads,
    absl::FunctionRef<void(double)> progress) const {
  LayerBake bake(level_, blocks_, grid_, radius, max_chunks);
  const std::vector<Bin> bins = bake.Plan(grid_.root());
  std::vector<std::vector<Patch>> filled(bins.size());
  std::mutex mutex;
  double done = 0;
  ParallelFor(bins.size(), threads, [&](size_t i) {
    bake.Fill(bins[i], filled[i]);
    const std::lock_guard lock(mutex);
    progress(++done / static_cast<double>(bins.size()));
  });
  if (bake.over_limit()) return absl::ResourceExhaustedError("too many chunks");

  std::vector<Patch> patches;
  for (std::vector<Patch>& part : filled) {
    patches.insert(patches.end(), part.begin(), part.end());
    part = std::vector<Patch>();
  }
  return AssembleOctree(patches, grid_.root(), grid_.Extent(radius));
}

}  // namespace airlane
