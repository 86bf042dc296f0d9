#include "engine/spatial/free_sampler.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"

namespace airlane {

std::vector<VoxelBox> BoxesJoinedWithin(const View& view, const Band& band,
                                        const Place& origin, double distance,
                                        Interrupt interrupt) {
  std::vector<Box> reached = {origin.box};
  absl::flat_hash_set<uint64_t> seen = {origin.box.key()};
  std::vector<VoxelBox> boxes;
  while (boxes.size() < reached.size()) {
    if (boxes.size() % 64 == 63 && interrupt()) break;
    const Box box = reached[boxes.size()];
    boxes.push_back(box.voxels);
    view.ForEachNeighbour(box, [&](const Box& next) {
      const VoxelBox& voxels = next.voxels;
      if (voxels.Overlaps(band.voxels()) &&
          glm::distance(voxels.NearestInside(origin.point, 0), origin.point) <=
              distance &&
          seen.insert(next.key()).second) {
        reached.push_back(next);
      }
    });
  }
  return boxes;
}

FreeSampler::FreeSampler(const Grid& grid, std::span<const VoxelBox> boxes,
                         const Aabb& region, uint64_t seed)
    : random_(seed) {
  double total = 0;
  for (const VoxelBox& box : boxes) {
    const Aabb part = grid.ToWorld(box).Clipped(region);
    const Vec3 size = part.size();
    if (MinComponent(size) <= 0) continue;
    parts_.push_back(part);
    volume_up_to_.push_back(total += size.x * size.y * size.z);
  }
}

Vec3 FreeSampler::Draw() {
  const auto end =
      std::upper_bound(volume_up_to_.begin(), volume_up_to_.end() - 1,
                       Uniform() * volume_up_to_.back());
  const Aabb& part = parts_[static_cast<size_t>(end - volume_up_to_.begin())];
  Vec3 point = part.lo;
  for (int axis = 0; axis < 3; ++axis) {
    point[axis] += Uniform() * part.size()[axis];
  }
  return point;
}

}  // namespace airlane
