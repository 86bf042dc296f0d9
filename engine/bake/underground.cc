#include "engine/bake/underground.h"

#include <algorithm>
#include <mutex>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "engine/graph/components.h"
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

// The boxes of `kept` that share a face with any of `dropped`.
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

// Whether dropping the boxes separates the open air from a space that has a
// floor and no other way to the open air or the sky.
bool CutsOffAFloor(const UndergroundSetting& setting, const Octree& kept,
                   const std::vector<Box>& rim) {
  const int up = setting.plumb.up();
  const auto center_of = [&](const Box& box) {
    return setting.grid.ToWorld(box.voxels.center());
  };
  const auto is_open_air = [&](const Box& box) {
    return setting.terrain.SheetsAt(setting.plumb, center_of(box)).empty();
  };
  if (std::ranges::none_of(rim, is_open_air)) return false;
  if (setting.is_tile) return true;

  const BoxGraph graph(kept, setting.threads, setting.interrupt);
  if (setting.interrupt()) return false;
  const Components components(graph);
  absl::flat_hash_set<ComponentId> cut_off;
  for (const Box& box : rim) cut_off.insert(components.of(box.id));
  for (const Box& box : rim) {
    if (is_open_air(box)) cut_off.erase(components.of(box.id));
  }
  VoxelBox sky = kept.extent();
  sky.lo[up] = sky.hi[up] - 1;
  kept.ForEachBoxIn(
      sky, [&](const Box& box) { cut_off.erase(components.of(box.id)); });
  for (BoxId id = 0; id < graph.size(); ++id) {
    if (!cut_off.contains(components.of(id))) continue;
    const Vec3 center = center_of(graph.box(id));
    bool has_floor = false;  // Only the highest sheet below it counts.
    for (const Sheet& sheet : setting.plumb.SheetsAt(
             center, setting.grid.bounds().lo[up], center[up])) {
      has_floor = sheet.faces_up;
    }
    if (has_floor) return true;
  }
  return false;
}

// Geometry buried in the ground keeps the boxes above it from being dropped.
// Returns the keys of those that are left enclosed, with surfaces above them
// and none below.
absl::flat_hash_set<uint64_t> PocketsAt(const UndergroundSetting& setting,
                                        const Octree& kept,
                                        const std::vector<Box>& rim) {
  const auto is_under_all = [&](const Box& box) {
    const Vec3 center = setting.grid.ToWorld(box.voxels.center());
    const Sheets sheets = setting.terrain.SheetsAt(setting.plumb, center);
    return !sheets.empty() && sheets[0].height > center[setting.plumb.up()];
  };
  absl::flat_hash_set<uint64_t> seen;
  absl::flat_hash_set<uint64_t> pockets;
  for (const Box& first : rim) {
    if (seen.contains(first.key()) || !is_under_all(first)) continue;
    seen.insert(first.key());
    std::vector<Box> pocket = {first};
    bool is_shut = true;
    for (size_t i = 0; i < pocket.size() && !setting.interrupt(); ++i) {
      for (const Box& next : RimOf(kept, {pocket[i].voxels})) {
        if (seen.contains(next.key())) continue;
        if (!is_under_all(next)) {
          is_shut = false;
          continue;
        }
        seen.insert(next.key());
        pocket.push_back(next);
      }
    }
    if (!is_shut) continue;
    for (const Box& box : pocket) pockets.insert(box.key());
  }
  return pockets;
}

}  // namespace

std::optional<Octree> WithoutUnderground(const UndergroundSetting& setting,
                                         const Octree& tree) {
  std::mutex mutex;
  std::vector<VoxelBox> dropped;
  // A box that extends over a lower floor is kept, since it may be playable.
  Octree kept = KeepBoxes(tree, setting.threads, [&](const Box& box) {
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
  const std::vector<Box> rim = RimOf(kept, dropped);
  if (CutsOffAFloor(setting, kept, rim)) return std::nullopt;
  const absl::flat_hash_set<uint64_t> pockets = PocketsAt(setting, kept, rim);
  if (pockets.empty()) return kept;
  return KeepBoxes(kept, setting.threads, [&](const Box& box) {
    return !pockets.contains(box.key());
  });
}

}  // namespace airlane
