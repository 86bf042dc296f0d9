#include "engine/bake/pruner.h"

#include <vector>

#include "absl/strings/str_format.h"
#include "engine/bake/underground.h"
#include "engine/geometry/checks.h"
#include "engine/graph/components.h"
#include "engine/octree/assemble.h"

namespace airlane {

Pruner::Pruner(const PlumbLine& plumb, const Layout& layout,
               const BakeOptions& options)
    : plumb_(plumb),
      terrain_(layout.terrain),
      grid_(layout.grid),
      options_(options),
      filled_(plumb.level().triangles, options.filled,
              kWeld * grid_.voxel_size()) {
  if (filled_.open_count() == 0) return;
  options.Warn(absl::StrFormat(
      "%d of the %d connected pieces to fill are not closed, so only their "
      "surfaces block; one has a hole near %s",
      filled_.open_count(), filled_.open_count() + filled_.closed_count(),
      ToString(filled_.first_hole())));
}

absl::StatusOr<Octree> Pruner::Prune(Octree tree, double radius,
                                     Interrupt interrupt, bool is_tile) const {
  if (terrain_) {
    std::optional<Octree> above = WithoutUnderground(
        {plumb_, *terrain_, grid_, options_.threads, interrupt, is_tile}, tree);
    if (!above && is_tile) {
      return absl::AbortedError("the level's underside is open");
    }
    if (above) tree = *std::move(above);
  }
  if (options_.seeds.empty() && filled_.closed_count() == 0) return tree;
  const BoxGraph graph(tree, options_.threads, interrupt);
  if (interrupt()) return absl::CancelledError("interrupted");
  const Components components(graph);

  std::vector<bool> hollow;  // By component.
  for (const BoxId box : components.first_boxes()) {
    if (interrupt()) return absl::CancelledError("interrupted");
    hollow.push_back(
        !filled_.Contain(grid_.ToWorld(graph.box(box).voxels.center())));
  }
  std::vector<bool> seeded(hollow.size(), options_.seeds.empty());
  size_t blocked_seeds = 0;
  for (const Vec3& seed : options_.seeds) {
    const bool in_bounds = grid_.bounds().Contains(seed);
    const std::optional<Box> box =
        in_bounds ? tree.BoxAt(Voxel(grid_.ToGrid(seed))) : std::nullopt;
    if (box && hollow[components.of(box->id)]) {
      seeded[components.of(box->id)] = true;
      continue;
    }
    const std::string problem = absl::StrFormat(
        "seed %s is %s", ToString(seed),
        in_bounds ? absl::StrFormat("inside or too near geometry for radius %s",
                                    FormatNumber(radius))
                  : "outside the bounds");
    if (++blocked_seeds == options_.seeds.size()) {
      return absl::InvalidArgumentError(
          problem + ", and no seed is free; move one into open space");
    }
    options_.Warn(problem + ", so it keeps nothing");
  }
  return KeepBoxes(tree, options_.threads, [&](const Box& box) {
    const ComponentId component = components.of(box.id);
    return hollow[component] && seeded[component];
  });
}

}  // namespace airlane
