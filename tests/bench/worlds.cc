#include "tests/bench/worlds.h"

#include <stdexcept>

#include "engine/search/pathfinder.h"
#include "engine/world/world.h"
#include "tests/bench/timing.h"

namespace airlane {

double MicrosToMove(const std::shared_ptr<const Map>& map,
                    std::span<const Path> paths) {
  const double voxel = map->grid().voxel_size();
  World world(map);
  world.Apply(AddObstacle{"ball", Sphere{2 * voxel}, {}}).value();
  std::vector<double> micros;
  for (const Path& path : paths) {
    if (path.points.size() < 3) continue;
    const Vec3& corner = path.points[path.points.size() / 2];
    world.Apply(MoveObstacle{"ball", corner}).value();
    micros.push_back(MicrosOf([&] {
      world.Apply(MoveObstacle{"ball", corner + Vec3(voxel, 0, 0)}).value();
    }));
  }
  return Percentile(micros, 0.5);
}

// Shuts goals in, each in a world of its own, so no search learns from another.
void MeasureSealedRooms(const Trial& trial) {
  const double voxel = trial.map->grid().voxel_size();
  Pathfinder pathfinder;
  Mean micros;
  for (const Query& query : std::span(trial.subject.queries).first(100)) {
    std::vector<Edit> walls;
    for (int side = 0; side < 6; ++side) {
      Vec3 size(13);
      Vec3 offset(0);
      size[side / 2] = 1;
      offset[side / 2] = side % 2 == 0 ? -6 : 6;
      walls.emplace_back(AddObstacle{std::to_string(side),
                                     Cuboid{size * voxel},
                                     {query.goal + offset * voxel}});
    }
    World world(trial.map);
    world.Apply(walls).value();
    const Path path =
        pathfinder.Find(*world.snapshot(), {query.start, query.goal});
    if (path.status == PathStatus::kUnreachable) micros.Add(MicrosOf(path));
  }
  trial.figures["room_us"] = micros.value();
}

// Bakes a wall across the middle of the level, with a doorway in open air, and
// shuts the door.
void MeasureDoor(const Trial& trial) {
  Subject subject = trial.subject;
  const Map& plain = *trial.map;
  const Grid& grid = plain.grid();
  const Aabb& bounds = grid.bounds();
  const double voxel = grid.voxel_size();
  const View view(plain.layers()[0]);
  const Box home =
      view.tree().BoxAt(Voxel(grid.ToGrid(subject.queries[0].start))).value();
  const auto roomy = [&](const Box& box) {
    return MinComponent(box.voxels.hi - box.voxels.lo) >= kChunkSide &&
           view.ComponentOf(box) == view.ComponentOf(home);
  };
  const Box doorway =
      view.tree()
          .NearestBox(grid.ToGrid(bounds.center()), kInfinity, roomy)
          .value();
  const Vec3 door = grid.ToWorld(doorway.voxels.center());
  for (int side = 0; side < 4; ++side) {
    Aabb part{{door.x - voxel, bounds.lo.y, bounds.lo.z},
              {door.x + voxel, bounds.hi.y, bounds.hi.z}};
    const int axis = 1 + side / 2;
    (side % 2 == 0 ? part.hi : part.lo)[axis] =
        door[axis] + (side % 2 == 0 ? -6 : 6) * voxel;
    subject.level.solids.push_back(
        Solid::Create(Cuboid{part.size()}, {part.center()}).value());
  }
  subject.options.bounds = bounds;
  const auto map = Bake(subject.level, subject.options).value();
  const AddObstacle shut_door{"door", Cuboid{Vec3(2, 14, 14) * voxel}, {door}};
  World world(map);
  const SnapshotPtr open = world.snapshot();
  world.Apply(shut_door).value();

  Pathfinder pathfinder;
  std::vector<PathRequest> through;
  Mean open_micros;
  for (const Query& query : subject.queries) {
    if ((query.start.x < door.x) == (query.goal.x < door.x)) continue;
    // An end that the wall has buried would snap to the other end's side.
    const PathRequest request{
        .start = query.start, .goal = query.goal, .snap_distance = 0};
    const Path path = pathfinder.Find(*open, request);
    if (path.status != PathStatus::kComplete) continue;
    through.push_back(request);
    open_micros.Add(MicrosOf(path));
  }
  const auto refuse = [&](const World& shut, const PathRequest& request) {
    const Path path = pathfinder.Find(*shut.snapshot(), request);
    if (path.status != PathStatus::kUnreachable) {
      throw std::runtime_error("the door leaks");
    }
    return MicrosOf(path);
  };
  Mean micros;
  for (const PathRequest& request : through) micros.Add(refuse(world, request));
  Mean first_micros;
  for (const PathRequest& request : through) {
    World fresh(map);
    fresh.Apply(shut_door).value();
    first_micros.Add(refuse(fresh, request));
  }
  trial.figures["door_open_us"] = open_micros.value();
  trial.figures["door_us"] = micros.value();
  trial.figures["door_first_us"] = first_micros.value();
  trial.figures["door_queries"] = micros.count;
}

}  // namespace airlane
