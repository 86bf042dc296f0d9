#include "engine/bake/underground.h"

#include <algorithm>
#include <mutex>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "engine/graph/regions.h"
#include "engine/octree/assemble.h"
#include "engine/octree/sight.h"

namespace airlane {
namespace {

// Whether no voxel under the box is blocked.
bool IsFreeBelow(const Octree& tree, const VoxelBox& box, int up) {
  VoxelBox below = box;
  below.hi[up] = box.lo[up];
  below.lo[up] = tree.extent().lo[up];
  if (below.empty()) return true;
  // Most boxes have a floor straight under their centre.
  GridPoint bottom = box.center();
  bottom[up] = below.lo[up] + 0.5;
  if (!InSight(tree, box.center(), bottom)) return false;
  double free = 0;
  tree.ForEachBoxIn(below, [&](const Box& each) {
    free += each.voxels.Clipped(below).volume();
  });
  return free >= below.volume();
}

// The boxes of `kept` that lie against any of `dropped`.
std::vector<Box> RimOf(const Octree& kept,
                       const std::vector<VoxelBox>& dropped) {
  std::vector<Box> rim;
  for (const VoxelBox& box : dropped) {
    kept.ForEachBoxIn(box.Grown(1), [&](const Box& other) {
      if (other.voxels.SharesFaceWith(box)) rim.push_back(other);
    });
  }
  return rim;
}

// Whether the rim has both open air and, apart from that, a space with a floor.
bool CutsOffAFloor(const UndergroundSetting& setting, const Octree& kept,
                   const std::vector<Box>& rim) {
  const int up = setting.plumb.up();
  const auto center_of = [&](const Box& box) {
    return setting.grid.ToWorld(box.voxels.center());
  };
  const auto is_open_air = [&](const Box& box) {
    return setting.terrain.SheetsAt(setting.plumb, center_of(box)).empty();
  };
  if (std::none_of(rim.begin(), rim.end(), is_open_air)) return false;

  const BoxGraph graph(kept, setting.threads, setting.interrupt);
  if (setting.interrupt()) return false;
  const Regions regions(graph);
  absl::flat_hash_set<ComponentId> cut_off;
  for (const Box& box : rim) cut_off.insert(regions.component_of(box.id));
  for (const Box& box : rim) {
    if (is_open_air(box)) cut_off.erase(regions.component_of(box.id));
  }
  for (BoxId id = 0; id < graph.size(); ++id) {
    if (!cut_off.contains(regions.component_of(id))) continue;
    const Vec3 center = center_of(graph.box(id));
    bool has_floor = false;
    for (const Sheet& sheet : setting.plumb.SheetsAt(
             center, setting.grid.bounds().lo[up], center[up])) {
      has_floor = sheet.faces_up;
    }
    if (has_floor) return true;
  }
  return false;
}

}  // namespace

Octree WithoutUnderground(const UndergroundSetting& setting,
                          const Octree& tree) {
  std::mutex mutex;
  std::vector<VoxelBox> dropped;
  // A box that reaches out over a lower floor stays, since the game may be
  // there.
  const Octree kept = KeepBoxes(tree, setting.threads, [&](const Box& box) {
    if (!IsFreeBelow(tree, box.voxels, setting.plumb.up()) ||
        setting.interrupt() ||
        !setting.terrain.IsAbove(setting.plumb,
                                 setting.grid.ToWorld(box.voxels.center()))) {
      return true;
    }
    const std::lock_guard lock(mutex);
    dropped.push_back(box.voxels);
    return false;
  });
  return CutsOffAFloor(setting, kept, RimOf(kept, dropped)) ? tree : kept;
}

}  // namespace airlane
