#include "engine/search/planning/request_airspace.h"

#include <algorithm>

#include "engine/octree/sight.h"
#include "engine/search/planning/shaping.h"
#include "engine/search/planning/volume_limit.h"
#include "engine/world/altitude.h"

namespace airlane {
namespace {

bool LeavesFreeVoxels(const Octree& tree, const Grid& grid,
                      const std::vector<Vec3>& points) {
  return std::ranges::adjacent_find(
             points, [&](const Vec3& from, const Vec3& to) {
               return !InSight(tree, grid.ToGrid(from), grid.ToGrid(to),
                               kClearance / 2);
             }) != points.end();
}

}  // namespace

absl::Status WithAirspace(const LegContext& context, const PathRequest& request,
                          const Path& plain,
                          absl::FunctionRef<void(const Airspace&)> use) {
  const Map& map = context.snapshot.map();
  const Grid& grid = map.grid();
  // Under a volume limit, shaping may not take the path into another volume.
  const VolumeSet volumes = request.max_volumes == 0
                                ? VolumeSet()
                                : VolumesAlong(grid.plan(), plain.points);
  const auto keeps_to_volumes = [&](Airspace::Stretch stretch) {
    if (request.max_volumes == 0) return true;
    const Line line(stretch.begin(), stretch.end());
    return std::ranges::includes(
        volumes, VolumesAlong(grid.plan(), InWorld(map, {}, line)));
  };
  const Band band = InGrid(map, request.altitude);
  const StickyInterrupt sticky{context.interrupt};
  const Airspace airspace{
      context.view.tree(),
      band,
      {context.snapshot, request.ignore, request.forbidden_zones},
      context.zone_costs,
      keeps_to_volumes,
      request.radius.value_or(map.layers().front().radius()) /
          grid.voxel_size(),
      request.margin / grid.voxel_size(),
      LeavesFreeVoxels(context.view.tree(), grid, plain.points),
      sticky};
  use(airspace);
  return sticky() ? sticky.status() : absl::OkStatus();
}

void Measure(const Airspace& airspace, const PathRequest& request,
             const Line& line, Path& path) {
  const double voxel = airspace.map().grid().voxel_size();
  path.length = LengthOf(path.points);
  path.cost = path.length + airspace.zone_costs.Along(line) * voxel;
  path.clearances.clear();
  if (!AsksForShaping(request)) return;
  for (size_t i = 1; i < line.size() && !airspace.interrupt(); ++i) {
    path.clearances.push_back(
        airspace.RoomAlong(line[i - 1], line[i], kInfinity).size * voxel);
  }
}

}  // namespace airlane
