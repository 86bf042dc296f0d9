// The engine inside a game, with no server. It bakes a wall, flies round it,
// drops a balloon on the path, and asks for that path to be mended.

#include <iostream>

#include "engine/bake/bake.h"
#include "engine/base/status_macros.h"
#include "engine/search/pathfinder.h"
#include "engine/world/world.h"

namespace airlane {
namespace {

absl::Status Show(const char* title, const Path& path) {
  if (path.status != PathStatus::kComplete) {
    return absl::NotFoundError(path.message);
  }
  std::cout << title << ": " << path.length << " m\n";
  return absl::OkStatus();
}

absl::Status Fly() {
  // A game would more often DecodeAirmap() what `airlane bake` wrote.
  Level level;
  AIRLANE_ASSIGN_OR_RETURN(const Solid wall,
                           Solid::Create(Cuboid{{2, 60, 40}}, {{50, 30, 50}}));
  level.solids.push_back(wall);
  AIRLANE_ASSIGN_OR_RETURN(const auto map,
                           Bake(level, {.voxel_size = 0.5,
                                        .radii = {0.5},
                                        .bounds = Aabb{Vec3(0), Vec3(100)}}));

  World world(map);       // Any thread may use it.
  Pathfinder pathfinder;  // Each thread needs its own.
  PathRequest request{.start = {10, 20, 50}, .goal = {90, 20, 50}};
  const Path path = pathfinder.Find(*world.snapshot(), request);
  AIRLANE_RETURN_IF_ERROR(Show("round the wall", path));

  const Vec3 on_the_way = (path.points[0] + path.points[1]) / 2.0;
  AIRLANE_RETURN_IF_ERROR(
      world.Apply(AddObstacle{"balloon", Sphere{4}, {on_the_way}}).status());
  request.earlier_path = path.points;
  return Show("round the balloon too",
              pathfinder.Find(*world.snapshot(), request));
}

}  // namespace
}  // namespace airlane

int main() {
  const absl::Status status = airlane::Fly();
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
