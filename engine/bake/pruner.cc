#include "engine/bake/pruner.h"

#include <vector>

#include "absl/strings/str_format.h"
#include "engine/geometry/checks.h"
#include "engine/graph/regions.h"
#include "engine/octree/assemble.h"

namespace airlane {
namespace {

Octree KeepBoxes(const Octree& tree, absl::FunctionRef<bool(BoxId)> keep) {
  std::vector<Patch> patches;
  ChunkPool pool;
  tree.ForEachNode([&](const Node* node, const Cube& cube) {
    if (node == nullptr || (node->is_open() && !keep(node->boxes.begin))) {
      patches.push_back({cube, nullptr});
    }
    if (node == nullptr || node->is_open() || node->is_branch()) return;
    ChunkVoxels blocked = node->chunk()->blocked;
    for (BoxId id = node->boxes.begin;
         const LocalBox& box : node->chunk()->boxes) {
      if (keep(id++)) continue;
      ForEachVoxel(box.voxels(), 1,
                   [&](const Voxel& cell) { blocked.Set(cell); });
    }
    patches.push_back({cube, pool.Intern(blocked)});
  });
  return AssembleOctree(patches, tree.cube(), tree.extent());
}

}  // namespace

Pruner::Pruner(const Level& level, const Grid& grid, const BakeOptions& options)
    : grid_(grid),
      options_(options),
      filled_(level.triangles, options.filled, kClearance * grid.voxel_size()) {
  if (filled_.open_count() == 0) return;
  options.Warn(absl::StrFormat(
      "%d of the %d connected pieces to fill are not closed, so only their "
      "surfaces block; one has a hole near %s",
      filled_.open_count(), filled_.open_count() + filled_.closed_count(),
      ToString(filled_.first_hole())));
}

absl::StatusOr<Octree> Pruner::Prune(Octree tree, double radius,
                                     Interrupt interrupt) const {
  if (options_.seeds.empty() && filled_.closed_count() == 0) return tree;
  const BoxGraph graph(tree, options_.threads, interrupt);
  if (interrupt()) return absl::CancelledError("interrupted");
  const Regions regions(graph);

  std::vector<bool> hollow;  // By component.
  for (const BoxId box : regions.seeds()) {
    if (interrupt()) return absl::CancelledError("interrupted");
    hollow.push_back(
        !filled_.Hold(grid_.ToWorld(graph.box(box).voxels.center())));
  }
  std::vector<bool> seeded(hollow.size(), options_.seeds.empty());
  size_t blocked_seeds = 0;
  for (const Vec3& seed : options_.seeds) {
    const bool in_bounds = grid_.bounds().Contains(seed);
    const std::optional<Box> box =
        in_bounds ? tree.BoxAt(Voxel(grid_.ToGrid(seed))) : std::nullopt;
    if (box && hollow[regions.component_of(box->id)]) {
      seeded[regions.component_of(box->id)] = true;
      continue;
    }
    const std::string problem = absl::StrFormat(
        "seed %s is %s", ToString(seed),
        in_bounds ? absl::StrFormat("inside or too near geometry for radius %g",
                                    radius)
                  : "outside the bounds");
    if (++blocked_seeds == options_.seeds.size()) {
      return absl::InvalidArgumentError(
          problem + ", and no seed is free; move one into open space");
    }
    options_.Warn(problem + ", so it keeps nothing");
  }
  return KeepBoxes(tree, [&](BoxId box) {
    const ComponentId component = regions.component_of(box);
    return hollow[component] && seeded[component];
  });
}

}  // namespace airlane
