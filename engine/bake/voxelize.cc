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

// A cube and the pieces of geometry that may block part of it. Pieces are
// numbered in this order: blocks, solids, triangles, and last the voxel model
// if its cells are copied directly.
struct Bin {
  Cube cube;
  std::vector<uint32_t> pieces;
  bool full = false;
};

bool IsGridOf(const VoxelModel& model, const Grid& grid) {
  return grid.plan().volumes.empty() && grid.voxel_size() == model.cell_size &&
         grid.ToWorld(GridPoint(0)) == model.origin &&
         grid.Extent(0) == VoxelBox{Voxel(0), model.size};
}

// Bins the geometry down the octree, and draws the chunks at the bottom.
class LayerBake {
 public:
  LayerBake(const Level& level, const VoxelModel* copied,
            std::span<const Aabb> blocks, const Grid& grid,
            const VoxelBox& within, double radius, size_t max_chunks,
            Interrupt interrupt)
      : level_(level),
        grid_(grid),
        copied_(copied),
        blocks_(blocks),
        within_(within),
        extent_(grid.Extent(radius)),
        exact_(grid, radius),
        padded_(grid, radius + level.triangle_error),
        max_chunks_(max_chunks),
        interrupt_(interrupt) {}

  bool over_limit() const { return chunks_ > max_chunks_; }

  // Splits the top of the tree into independent bins, in Morton order.
  std::vector<Bin> Plan(const Cube& root) const {
    std::vector<Bin> bins = {{root, {}}};
    bins[0].pieces.resize(blocks_.size() + level_.solids.size() +
                          level_.triangles.size() +
                          (copied_ == nullptr ? 0 : 1));
    std::iota(bins[0].pieces.begin(), bins[0].pieces.end(), 0);
    for (int level = root.level;
         level > kChunkLevel && bins.size() < kBinsWanted; --level) {
      std::vector<Bin> finer;
      for (Bin& bin : bins) {
        if (IsFinal(bin)) {
          finer.push_back(std::move(bin));
        } else {
          Split(bin, [&](Bin child) { finer.push_back(std::move(child)); });
        }
      }
      bins = std::move(finer);
    }
    return bins;
  }

  // Appends the patches that `bin` blocks. Thread-safe.
  void Fill(const Bin& bin, std::vector<Patch>& patches) {
    if (over_limit() || interrupt_()) return;
    if (!IsFinal(bin)) {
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
  bool IsFinal(const Bin& bin) const {
    return bin.full || grid_.IsChunk(bin.cube);
  }

  template <typename Use>
  void WithPiece(size_t piece, Use use) const {
    const size_t first_triangle = blocks_.size() + level_.solids.size();
    if (piece == first_triangle + level_.triangles.size()) {
      use(exact_, *copied_);
    } else if (piece >= first_triangle) {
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
      if (!child.cube.voxels().Overlaps(extent_) || interrupt_()) continue;
      if (grid_.IsShut(child.cube) || !child.cube.voxels().Overlaps(within_)) {
        visit({child.cube, {}, true});
        continue;
      }
      for (const uint32_t piece : bin.pieces) {
        WithPiece(
            piece, [&](const Rasterizer& rasterizer, const auto& geometry) {
              const Coverage coverage = rasterizer.Cover(geometry, child.cube);
              if (coverage != Coverage::kNone) child.pieces.push_back(piece);
              child.full = coverage == Coverage::kFull;
            });
        if (child.full) break;
      }
      if (!child.pieces.empty() || !within_.Contains(child.cube.voxels())) {
        visit(std::move(child));
      }
    }
  }

  const Level& level_;
  const Grid& grid_;
  const VoxelModel* copied_;
  std::span<const Aabb> blocks_;
  VoxelBox within_;
  VoxelBox extent_;
  Rasterizer exact_;
  Rasterizer padded_;
  size_t max_chunks_;
  Interrupt interrupt_;
  std::atomic<size_t> chunks_ = 0;
  ChunkPool pool_;
};

}  // namespace

Voxelizer::Voxelizer(const Level& level, const Grid& grid,
                     double largest_radius,
                     const std::optional<VoxelBox>& within)
    : level_(level),
      grid_(grid),
      within_(within.value_or(grid.root().voxels())) {
  if (level.voxels && largest_radius == 0 && IsGridOf(*level.voxels, grid)) {
    copied_ = &*level.voxels;
  } else if (level.voxels) {
    blocks_ = level.voxels->SolidBlocks();
  }
  if (grid.plan().gap == Gap::kBlocked) {
    const std::vector<Aabb> gap =
        grid.plan().GapWithin(grid.bounds(), kRounding * grid.voxel_size());
    blocks_.insert(blocks_.end(), gap.begin(), gap.end());
  }
}

// With volumes, it estimates the finest volume and the gap, and takes the
// larger.
double Voxelizer::EstimateChunks() const {
  const auto chunks_in = [&](const Aabb& box, double voxel_size) {
    double area = level_.AreaWithin(box);
    for (const Aabb& block : blocks_) {
      area += block.Clipped(box).SurfaceArea() / 2;
    }
    const double chunk_side = kChunkSide * voxel_size;
    return area / (chunk_side * chunk_side);
  };
  const VolumePlan& plan = grid_.plan();
  if (plan.volumes.empty()) {
    return chunks_in(grid_.bounds(), grid_.voxel_size()) +
           static_cast<double>(copied_ == nullptr ? 0 : copied_->listed.size());
  }

  const auto [finest, coarsest] =
      std::ranges::minmax_element(plan.volumes, {}, &Volume::voxel_size);
  const double in_finest =
      chunks_in(finest->bounds.Clipped(grid_.bounds()), finest->voxel_size);
  if (plan.gap == Gap::kBlocked) return in_finest;
  return std::max(in_finest,
                  chunks_in(grid_.bounds(), std::max(plan.gap_voxel_size,
                                                     coarsest->voxel_size)));
}

absl::StatusOr<Octree> Voxelizer::Run(double radius, size_t max_chunks,
                                      int threads,
                                      absl::FunctionRef<void(double)> progress,
                                      Interrupt interrupt) const {
  LayerBake bake(level_, copied_, blocks_, grid_, within_, radius, max_chunks,
                 interrupt);
  const std::vector<Bin> bins = bake.Plan(grid_.root());
  std::vector<std::vector<Patch>> filled(bins.size());
  std::mutex mutex;
  double done = 0;
  ParallelFor(bins.size(), threads, [&](size_t i) {
    bake.Fill(bins[i], filled[i]);
    const std::lock_guard lock(mutex);
    progress(++done / static_cast<double>(bins.size()));
  });
  if (interrupt()) return absl::CancelledError("interrupted");
  if (bake.over_limit()) return absl::ResourceExhaustedError("too many chunks");

  std::vector<Patch> patches;
  for (std::vector<Patch>& part : filled) {
    patches.insert(patches.end(), part.begin(), part.end());
    part = std::vector<Patch>();
  }
  return AssembleOctree(patches, grid_.root(), grid_.Extent(radius));
}

}  // namespace airlane
