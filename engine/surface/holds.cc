#include "engine/surface/holds.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/base/limits.h"

namespace airlane {
namespace {

// How far to look for a surface, in cells. A shape that blocks a cell is within
// this distance of the neighbouring cells' centres, and a wall of no thickness
// blocks no farther behind itself.
constexpr double kCellReach = 2;

constexpr size_t kLeafSize = 8;

// The cache's overhead for a chunk, counted in holds.
constexpr size_t kChunkOverhead = 4;

// Whether each cell is solid, for a chunk and a border of two cells round it.
class PaddedChunk {
 public:
  enum class State : uint8_t { kOutside, kSolid, kFree };

  PaddedChunk(const Octree& tree, const Cube& chunk)
      : states_(size_t{kSide} * kSide * kSide) {
    const auto mark = [&](const VoxelBox& voxels, State state) {
      ForEachVoxel(chunk.CellsOver(voxels), 1,
                   [&](const Voxel& cell) { states_[IndexOf(cell)] = state; });
    };
    const VoxelBox range =
        chunk.voxels().Grown(2 << chunk.coarseness()).Clipped(tree.extent());
    mark(range, State::kSolid);
    tree.ForEachBoxIn(range, [&](const Box& box) {
      mark(box.voxels.Clipped(range), State::kFree);
    });
  }

  State At(const Voxel& cell) const { return states_[IndexOf(cell)]; }

 private:
  static constexpr int kSide = kChunkSide + 4;

  static size_t IndexOf(const Voxel& cell) {
    const Voxel at = cell + 2;
    const int index = (at.z * kSide + at.y) * kSide + at.x;
    return static_cast<size_t>(index);
  }

  std::vector<State> states_;
};

// The first neighbour of a cell that passes `test`.
template <typename Test>
std::optional<Voxel> FirstBeside(const Voxel& cell, Test test) {
  for (int face = 0; face < 6; ++face) {
    Voxel beside = cell;
    beside[face / 2] += face % 2 == 0 ? -1 : 1;
    if (test(beside)) return beside;
  }
  return std::nullopt;
}

// Whether the point that `found` hit is on a face rather than an edge. If the
// probe is nudged sideways, the nearest point on a face follows it in both
// directions, but on an edge in only one.
bool IsOnAFace(const GapProbe& found, const Vec3& center, double reach,
               Shapes shapes) {
  const double nudge = reach / 128;
  const auto shift_by = [&](const Vec3& way) {
    GapProbe probe(center + way * nudge, center + way * nudge, reach + nudge);
    shapes(probe);
    return (probe.point() - found.point()) / nudge;
  };
  const Vec3 across = Across(found.normal());
  return glm::length(glm::cross(shift_by(across),
                                shift_by(glm::cross(found.normal(), across)))) >
         0.01;
}

}  // namespace

std::vector<Hold> HoldsIn(const Grid& grid, const Octree& solids,
                          const Octree* except, const Cube& chunk, int up_axis,
                          Shapes shapes) {
  const PaddedChunk block(solids, chunk);
  std::optional<PaddedChunk> excepted;
  if (except != nullptr) excepted.emplace(*except, chunk);
  const auto bears_holds = [&](const Voxel& cell) {
    return block.At(cell) == PaddedChunk::State::kSolid &&
           (!excepted || excepted->At(cell) == PaddedChunk::State::kFree);
  };
  const int side = 1 << chunk.coarseness();
  const double reach = kCellReach * side * grid.voxel_size();
  const Aabb near = grid.ToWorld(chunk.voxels().Grown(side));

  std::vector<Hold> holds;
  ForEachVoxel(Cube().voxels().Grown(1), 1, [&](const Voxel& cell) {
    if (block.At(cell) != PaddedChunk::State::kFree) return;
    const std::optional<Voxel> bearer = FirstBeside(cell, bears_holds);
    if (!bearer || !Cube().voxels().Contains(*bearer)) return;
    const GridPoint middle =
        GridPoint(chunk.origin) +
        (GridPoint(cell) + 0.5) * static_cast<double>(side);
    const Vec3 center = grid.ToWorld(middle);
    GapProbe probe(center, center, reach);
    shapes(probe);
    if (probe.normal() == Vec3(0) || !near.Contains(probe.point())) return;
    const Voxel behind(
        glm::floor(grid.ToGrid(probe.point() - probe.normal() * reach)));
    holds.push_back({probe.point(), probe.normal(), Voxel(middle),
                     solids.AnyFreeIn({behind, behind + 1}),
                     probe.normal()[up_axis] > 0.01 &&
                         IsOnAFace(probe, center, reach, shapes)});
  });
  return holds;
}

ChunkHolds::ChunkHolds(std::vector<Hold> holds) : holds_(std::move(holds)) {
  const auto others =
      std::stable_partition(holds_.begin(), holds_.end(),
                            [](const Hold& hold) { return hold.upward; });
  first_other_ = static_cast<size_t>(others - holds_.begin());
  holds_.shrink_to_fit();
  const auto index = [this](size_t first, size_t end) {
    return BoundsIndex(
        end - first,
        [&](size_t i) {
          return Aabb{holds_[first + i].point, holds_[first + i].point};
        },
        kLeafSize);
  };
  upward_ = index(0, first_other_);
  others_ = index(first_other_, holds_.size());
}

std::shared_ptr<const ChunkHolds> HoldCache::Get(
    const Cube& chunk, absl::FunctionRef<ChunkHolds()> make) {
  {
    const std::lock_guard lock(mutex_);
    const auto found = chunks_.find(chunk.first_key());
    if (found != chunks_.end()) return found->second;
  }
  auto holds = std::make_shared<const ChunkHolds>(make());
  decltype(chunks_) dropped;  // Freed after the lock is released.
  const std::lock_guard lock(mutex_);
  if (holds_ > limits::kCachedHolds) {
    dropped.swap(chunks_);
    holds_ = 0;
  }
  if (chunks_.try_emplace(chunk.first_key(), holds).second) {
    holds_ += holds->all().size() + kChunkOverhead;
  }
  return holds;
}

}  // namespace airlane
