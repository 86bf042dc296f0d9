#include "engine/spatial/foothold_search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "engine/surface/crust.h"

namespace airlane {

FootholdSearch::FootholdSearch(const Snapshot& snapshot,
                               const Surfaces& surfaces,
                               const NearestFootholds& query,
                               Interrupt interrupt)
    : snapshot_(snapshot),
      map_(snapshot.map()),
      surfaces_(surfaces),
      query_(query),
      interrupt_(interrupt),
      up_(Axes(map_.level().up).up()),
      least_upness_(query.max_slope ? UpnessOf(*query.max_slope) : -kInfinity),
      score_(std::nextafter(std::pow(query.max_distance.value_or(kInfinity), 2),
                            kInfinity)) {}

NearestFootholds::Answer FootholdSearch::Run() && {
  const Octree& baked = map_.surfaces()->solids();
  for (const Owner owner : {Owner::kLevel, Owner::kObstacles}) {
    Descend(owner, SurfacesOf(owner).solids().root().get(), baked.root().get(),
            baked.cube());
  }
  for (Foothold& foothold : answer_.footholds) {
    foothold.distance = std::sqrt(foothold.distance);
  }
  if (!answer_.footholds.empty()) {
    Foothold& first = answer_.footholds.front();
    if (query_.max_slope || !SnapToNearestPoint(first)) SlideNearer(first);
  }
  return std::move(answer_);
}

void FootholdSearch::Descend(Owner owner, const Node* node, const Node* baked,
                             const Cube& cube) {
  const Grid& grid = map_.grid();
  if ((owner == Owner::kObstacles && node == baked) || grid.IsShut(cube) ||
      !MayHoldCrust(SurfacesOf(owner).solids(), node, cube)) {
    return;
  }
  if (grid.IsChunk(cube)) {
    if (interrupt_()) {
      score_ = 0;
      return;
    }
    HoldsOf(owner, cube)
        ->Descend(*this, query_.max_slope.has_value(), [&](const Hold& hold) {
          ++answer_.measured;
          const double distance = LengthSquared(hold.point - query_.point);
          if (distance < score_ && Qualifies(owner, hold)) Keep(hold, distance);
        });
    return;
  }
  // A hold lies within one cell of its chunk.
  const double cell =
      std::min(grid.coarsest_voxel_size(),
               grid.voxel_size() * (1 << (cube.coarseness() - 1)));
  std::array<std::pair<double, unsigned>, 8> children;
  for (unsigned i = 0; i < 8; ++i) {
    children[i] = {Bound(grid.ToWorld(cube.Child(i).voxels()).Grown(cell)), i};
  }
  std::ranges::sort(children);
  for (const auto& [bound, i] : children) {
    if (bound >= score_) return;
    Descend(owner, PartOf(node, i), PartOf(baked, i), cube.Child(i));
  }
}

std::shared_ptr<const ChunkHolds> FootholdSearch::HoldsOf(
    Owner owner, const Cube& chunk) const {
  const Surfaces& surfaces = SurfacesOf(owner);
  const bool of_level = owner == Owner::kLevel;
  const Octree* except = of_level ? nullptr : &map_.surfaces()->solids();
  const auto shapes = [&](Probe& probe) {
    of_level ? map_.Examine(probe) : ExamineObstacles(probe);
  };
  return surfaces.holds().Get(chunk, [&] {
    return ChunkHolds(
        HoldsIn(map_.grid(), surfaces.solids(), except, chunk, up_, shapes));
  });
}

void FootholdSearch::ExamineObstacles(Probe& probe) const {
  snapshot_.obstacles().Descend(probe, [&](const Obstacle& obstacle) {
    if (obstacle.is_firm() && obstacle.InForce(query_.ignore)) {
      obstacle.solid.Examine(probe);
    }
  });
}

bool FootholdSearch::Qualifies(Owner owner, const Hold& hold) const {
  if (hold.normal[up_] < least_upness_) return false;
  // Of a thin wall's two sides, take the one that the query's point is on. A
  // point exactly on a floor counts as above it.
  if (hold.two_sided && !query_.max_slope) {
    Vec3 offset = query_.point - hold.point;
    offset[up_] += kWeld * map_.grid().voxel_size();
    if (glm::dot(offset, hold.normal) < 0) return false;
  }
  // An obstacle may have covered a hold of the level.
  return owner == Owner::kObstacles || &surfaces_ == map_.surfaces().get() ||
         surfaces_.solids().AnyFreeIn({hold.voxel, hold.voxel + 1});
}

void FootholdSearch::Keep(const Hold& hold, double distance_squared) {
  std::vector<Foothold>& best = answer_.footholds;
  best.insert(
      std::ranges::upper_bound(best, distance_squared, {}, &Foothold::distance),
      {hold.point, hold.normal, distance_squared});
  if (best.size() > query_.count) best.pop_back();
  if (best.size() == query_.count) score_ = best.back().distance;
}

bool FootholdSearch::SnapToNearestPoint(Foothold& foothold) const {
  const GapProbe probe = ProbeAt(query_.point, foothold.distance);
  const double distance = glm::distance(probe.point(), query_.point);
  if (probe.normal() == Vec3(0) || distance > foothold.distance) return false;
  // What is buried, filled or outside the bounds has no free voxel beside it.
  const Grid& grid = map_.grid();
  if (!grid.bounds().Contains(probe.point())) return false;
  const double cell = VoxelSizeAt(probe.point());
  const Voxel beside(
      glm::floor(grid.ToGrid(probe.point() + probe.normal() * (2 * cell))));
  if (!surfaces_.solids().AnyFreeIn({beside, beside + 1})) return false;
  foothold = {probe.point(), probe.normal(), distance};
  return true;
}

void FootholdSearch::SlideNearer(Foothold& foothold) const {
  const double cell = VoxelSizeAt(foothold.point);
  const Vec3 offset = query_.point - foothold.point;
  const Vec3 aside =
      offset - foothold.normal * glm::dot(offset, foothold.normal);
  const GapProbe probe = ProbeAt(
      foothold.point + ClampLength(aside, cell) + foothold.normal * (cell / 16),
      2 * cell);
  const double distance = glm::distance(probe.point(), query_.point);
  if (glm::dot(probe.normal(), foothold.normal) > 0 &&
      probe.normal()[up_] >= least_upness_ && distance < foothold.distance) {
    foothold = {probe.point(), probe.normal(), distance};
  }
}

GapProbe FootholdSearch::ProbeAt(const Vec3& point, double reach) const {
  GapProbe probe(point, point, reach);
  map_.Examine(probe);
  ExamineObstacles(probe);
  return probe;
}

double FootholdSearch::VoxelSizeAt(const Vec3& point) const {
  const Grid& grid = map_.grid();
  return grid.VoxelSizeAt(Voxel(glm::max(grid.ToGrid(point), GridPoint(0))));
}

void FootholdSearch::ForEachHold(
    absl::FunctionRef<void(const Hold&)> visit) const {
  for (const Owner owner : {Owner::kLevel, Owner::kObstacles}) {
    const Octree& tree = SurfacesOf(owner).solids();
    if (owner == Owner::kObstacles && &surfaces_ == map_.surfaces().get()) {
      break;
    }
    ForEachCrustChunk(map_.grid(), tree, tree.root().get(), tree.cube(),
                      [&](const Cube& chunk) {
                        const auto holds = HoldsOf(owner, chunk);
                        for (const Hold& hold : holds->all()) visit(hold);
                        return true;
                      });
  }
}

}  // namespace airlane
