#include "engine/surface/surfaces.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/parallel_for.h"
#include "engine/surface/cell_filters.h"
#include "engine/surface/crust.h"

namespace airlane {
namespace {

// The memory that a tile with one storey needs.
constexpr size_t kTileBytes = (sizeof(FloorCell) + sizeof(uint32_t))
                              << (2 * kTileBits);

absl::Status TooLarge() {
  return absl::ResourceExhaustedError(
      "the walkers' surfaces need more memory than is available; raise the "
      "voxel size or shrink the bounds");
}

// Whether a cell is in the map's free space. That rules out the inside of what
// is filled, what no seed reaches, and a blocked gap.
bool IsInTheOpen(const Site& site, const Octree& solids, const Column& column,
                 const FloorCell& cell) {
  const int up = site.axes.up();
  const int level = cell.top / kPerVoxel;
  if (cell.top < solids.extent().lo[up] * kPerVoxel ||
      !solids.AnyFreeIn(site.axes.Raise({column, column + 1}, level,
                                        cell.ceiling / kPerVoxel))) {
    return false;
  }
  const VolumePlan& plan = site.grid.plan();
  return plan.gap != Gap::kBlocked ||
         plan.OwnerOf(site.grid.ToWorld(site.axes.Raise(
                          PlanPoint(column) + 0.5, InVoxels(cell.top) + 0.5)))
             .has_value();
}

// How many columns beyond a tile its floors depend on.
int MarginOf(const Gait& gait) { return ErosionMargin(gait) + gait.bevel; }

// Where the walker can stand in those columns.
CellGrid BuildCells(const Site& site, const Octree& baked, const Ground& ground,
                    const Rect& core, std::span<const Prop> props) {
  const Gait& gait = ground.gait();
  SpanField field(site.grid, site.axes, gait,
                  core.Grown(MarginOf(gait)).Clipped(ground.extent()));
  site.draw(field);
  for (const Prop& prop : props) field.Add(prop);
  return Erode(
      std::move(field).Floors([&](const Column& column, const FloorCell& cell) {
        return IsInTheOpen(site, baked, column, cell);
      }),
      core, gait);
}

// A tile's cells: those of `patch`, and elsewhere those of `old`, if any.
CellGrid Patched(const Column& tile, const Tile* old, const CellGrid& patch) {
  return CellGrid::Build(
      ColumnsOf(tile), [&](const Column& column, auto& cells) {
        const bool is_patched = patch.rect.Contains(column);
        if (!is_patched && old == nullptr) return;
        const auto its = (is_patched ? patch : old->grid()).At(column);
        cells.insert(cells.end(), its.begin(), its.end());
      });
}

// Merges the cells into slabs. Null if there are no cells.
FloorsPtr FloorsOf(CellGrid cells, const Ground& ground) {
  if (cells.cells.empty()) return nullptr;
  std::vector<Slab> slabs = MergeCells(cells, ground.gait(), ground.axes());
  return std::make_shared<const Floors>(
      Floors{std::move(cells), std::move(slabs)});
}

// The columns whose floors the prop may change.
Rect ColumnsNear(const Site& site, const Ground& ground, const Prop& prop) {
  const Aabb bounds = prop.bounds();
  const double margin = MarginOf(ground.gait()) + kInset;
  return ground.extent().Touching(
      site.axes.Flat(site.grid.ToGrid(bounds.lo)) - margin,
      site.axes.Flat(site.grid.ToGrid(bounds.hi)) + margin);
}

Rect TilesNear(const Site& site, const Ground& ground, const Prop& prop) {
  return TilesOver(ColumnsNear(site, ground, prop));
}

// The dirty tiles, each with a rectangle round its dirty columns.
std::map<Column, Rect, TileOrder> DirtyTiles(const Site& site,
                                             const Ground& ground,
                                             std::span<const Prop> changed) {
  std::map<Column, Rect, TileOrder> dirty;
  for (const Prop& prop : changed) {
    const Rect columns = ColumnsNear(site, ground, prop);
    TilesOver(columns).ForEach([&](const Column& tile) {
      const Rect part = columns.Clipped(ColumnsOf(tile));
      Rect& all = dirty.try_emplace(tile, part).first->second;
      all = {glm::min(all.lo, part.lo), glm::max(all.hi, part.hi)};
    });
  }
  return dirty;
}

// The props that may change the tile's floors, at any height.
std::vector<Prop> PropsNear(const Site& site, const Ground& ground,
                            const Column& tile, PropsIn present) {
  Aabb around = site.grid.ToWorld(site.axes.Raise(
      ColumnsOf(tile).Grown(MarginOf(ground.gait()) + 1), 0, 0));
  around.lo[site.axes.up()] = -kInfinity;
  around.hi[site.axes.up()] = kInfinity;
  std::vector<Prop> props;
  present(around, [&](const Prop& prop) {
    if (TilesNear(site, ground, prop).Contains(tile)) props.push_back(prop);
  });
  return props;
}

}  // namespace

absl::StatusOr<Surfaces::Ptr> Surfaces::Bake(const Site& site, Octree solids,
                                             std::vector<Walker> walkers,
                                             int threads, size_t most_bytes,
                                             Interrupt interrupt) {
  const size_t most_tiles = most_bytes / kTileBytes / walkers.size();
  std::set<Column, TileOrder> tiles;
  const bool fits = ForEachCrustChunk(
      site.grid, solids, solids.root().get(), solids.cube(),
      [&](const Cube& chunk) {
        const Rect under =
            TilesOver(site.axes.Flat(chunk.voxels().Clipped(solids.extent())));
        if (under.area() > most_tiles || interrupt()) return false;
        under.ForEach([&](const Column& at) { tiles.insert(at); });
        return tiles.size() <= most_tiles;
      });
  if (interrupt()) return absl::CancelledError("interrupted");
  if (!fits) return TooLarge();

  std::vector<Ground::Change> changes;
  changes.reserve(tiles.size());
  for (const Column& tile : tiles) changes.emplace_back(tile, nullptr);
  std::shared_ptr<Surfaces> surfaces(
      new Surfaces(std::move(solids), std::move(walkers)));
  const Octree& tree = surfaces->solids_;
  std::atomic<size_t> bytes = 0;
  for (const Walker& walker : surfaces->walkers_) {
    const Ground bare({walker, site.grid.voxel_size()}, site.axes, tree.cube(),
                      tree.extent());
    ParallelFor(changes.size(), threads, [&](size_t i) {
      if (bytes > most_bytes || interrupt()) return;
      FloorsPtr& floors = changes[i].second;
      floors = FloorsOf(
          BuildCells(site, tree, bare, ColumnsOf(changes[i].first), {}), bare);
      if (floors == nullptr) return;
      bytes += floors->grid.cells.size() * sizeof(FloorCell) +
               floors->slabs.size() * (sizeof(Slab) + kSides * sizeof(Gate));
    });
    if (interrupt()) return absl::CancelledError("interrupted");
    if (bytes > most_bytes) return TooLarge();
    surfaces->grounds_.emplace_back(bare.With(changes, threads)).Label();
  }
  return surfaces;
}

Surfaces::Ptr Surfaces::Update(const Site& site, const Surfaces* baked,
                               Octree solids, PropsIn present,
                               std::span<const Prop> changed, size_t& done,
                               Interrupt interrupt) const {
  std::shared_ptr<Surfaces> next(new Surfaces(std::move(solids), walkers_));
  size_t count = 0;
  bool interrupted = false;
  for (size_t walker = 0; walker < grounds_.size(); ++walker) {
    const Ground& ground = grounds_[walker];
    std::vector<Ground::Change> changes;
    for (const auto& [at, columns] : DirtyTiles(site, ground, changed)) {
      if (count++ < done || interrupted) continue;
      const std::vector<Prop> props = PropsNear(site, ground, at, present);
      FloorsPtr& floors = changes.emplace_back(at, nullptr).second;
      if (!props.empty() || baked == nullptr) {
        floors = FloorsOf(
            Patched(at, ground.tiles().At(at),
                    BuildCells(site,
                               (baked == nullptr ? next.get() : baked)->solids_,
                               ground, columns, props)),
            ground);
      } else if (const Tile* tile = baked->ground(walker).tiles().At(at)) {
        floors = tile->floors();
      }
      done = count;
      interrupted = interrupt();
    }
    next->grounds_.push_back(changes.empty() ? ground
                                             : ground.With(changes, 1));
  }
  if (done >= count) done = kFinished;
  return next;
}

absl::Status Surfaces::CheckSize(const Site& site, const Prop& prop) const {
  if (std::ranges::all_of(grounds_, [&](const Ground& ground) {
        return TilesNear(site, ground, prop).area() <=
               limits::kTilesPerObstacle;
      })) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "the obstacle is too large for a map with walkers: it is over more than ",
      limits::kTilesPerObstacle, " tiles of ", 1 << kTileBits,
      " voxels a side; make it smaller, or bake the map with larger voxels"));
}

size_t Surfaces::MemoryBytes() const {
  size_t bytes = solids_.Measure().bytes;
  for (const Ground& ground : grounds_) {
    bytes += ground.totals().bytes + ground.totals().slabs * sizeof(uint32_t);
  }
  return bytes;
}

}  // namespace airlane
