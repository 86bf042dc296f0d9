#include "tests/support/scenes.h"

#include <cstdlib>
#include <utility>

#include "engine/search/pathfinder.h"

namespace airlane {

Solid BoxBetween(const Vec3& lo, const Vec3& hi) {
  return Solid::Create(Cuboid{hi - lo}, {(lo + hi) / 2.0}).value();
}

AddObstacle BoxObstacle(const std::string& name, const Vec3& lo,
                        const Vec3& hi) {
  return {name, Cuboid{hi - lo}, {(lo + hi) / 2.0}};
}

void AddQuad(Level& level, const Vec3& corner, const Vec3& u, const Vec3& v) {
  level.triangles.push_back({{corner, corner + u, corner + u + v}});
  level.triangles.push_back({{corner, corner + u + v, corner + v}});
}

void AddBoxMesh(Level& level, const Vec3& lo, const Vec3& hi) {
  const Vec3 size = hi - lo;
  const std::array<Vec3, 3> sides = {
      {{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}}};
  for (size_t i = 0; i < 3; ++i) {
    AddQuad(level, lo, sides[(i + 2) % 3], sides[(i + 1) % 3]);
    AddQuad(level, lo + sides[i], sides[(i + 1) % 3], sides[(i + 2) % 3]);
  }
}

VoxelModel& AddVoxels(Level& level, VoxelModel model) {
  const auto shared = std::make_shared<VoxelModel>(std::move(model));
  level.voxels = shared;
  return *shared;
}

MapPtr BakeIn(const Vec3& size, Level level, std::vector<double> radii) {
  return Bake(std::move(level),
              {.radii = std::move(radii), .bounds = Aabb{Vec3(0), size}})
      .value();
}

MapPtr TwoRooms(std::vector<double> radii) {
  Level level;
  level.solids = {BoxBetween({30, 0, 0}, {34, 28, 64}),
                  BoxBetween({30, 36, 0}, {34, 64, 64}),
                  BoxBetween({30, 0, 0}, {34, 64, 28}),
                  BoxBetween({30, 0, 36}, {34, 64, 64})};
  return BakeIn(Vec3(64), std::move(level), std::move(radii));
}

AddObstacle Door() { return BoxObstacle("door", {31, 26, 26}, {33, 38, 38}); }

MapPtr Cluttered() {
  Level level;
  ForEachVoxel({Voxel(8), Voxel(128)}, 12, [&](const Voxel& v) {
    level.solids.push_back(Solid::Create(Sphere{3}, {Vec3(v)}).value());
  });
  return BakeIn(Vec3(128), std::move(level));
}

AddObstacle DetourWall() {
  return BoxObstacle("wall", {110, -1, -1}, {111, 123, 129});
}

testing::internal::ParamGenerator<int> SeededTest::Seeds(int count) {
  const char* text = std::getenv("AIRLANE_FIRST_SEED");
  const int first = text == nullptr ? 1 : std::stoi(text);
  return testing::Range(first, first + count);
}

double SeededTest::Uniform(double least, double most) {
  return std::uniform_real_distribution(least, most)(random_);
}

int SeededTest::UniformInt(int least, int most) {
  return std::uniform_int_distribution(least, most)(random_);
}

Vec3 SeededTest::PointIn(const Aabb& box) {
  return {Uniform(box.lo.x, box.hi.x), Uniform(box.lo.y, box.hi.y),
          Uniform(box.lo.z, box.hi.z)};
}

VoxelModel SeededTest::RandomVoxelModel() {
  VoxelModel model;
  model.size = {UniformInt(20, 45), UniformInt(5, 35), UniformInt(17, 40)};
  model.lists_free_cells = Chance(0.3);
  const double density = Chance(0.5) ? Uniform(0, 0.05) : Uniform(0.2, 0.65);
  const Voxel walls(UniformInt(1, 19), UniformInt(1, 60), UniformInt(15, 17));
  const double holes = Chance(0.5) ? 0.01 : 0;
  ForEachVoxel({Voxel(0), model.size}, 1, [&](const Voxel& cell) {
    const bool solid =
        glm::any(glm::equal(cell, walls)) ? !Chance(holes) : Chance(density);
    if (solid != model.lists_free_cells) model.List(cell);
  });
  return model;
}

void SeededTest::RandomScene(Level& level, BakeOptions& options) {
  const double voxel = Chance(0.3) ? 1 : Uniform(0.1, 3);
  const Vec3 corner =
      PointIn(Aabb{Vec3(-1), Vec3(1)}) * (Chance(0.3) ? 1e6 : 20);
  const Aabb bounds{corner, corner + PointIn({Vec3(35), Vec3(60)}) * voxel};
  options.voxel_size = voxel;
  options.bounds = bounds;
  options.radii = {Chance(0.5) ? 0 : Uniform(0, 1) * voxel,
                   Uniform(1, 2.5) * voxel};

  for (int left = UniformInt(0, 25); left > 0; --left) {
    const Vec3 center = PointIn(bounds);
    const Aabb around = Aabb{center, center}.Grown(Uniform(1, 30) * voxel);
    Triangle triangle{{PointIn(around), PointIn(around), PointIn(around)}};
    if (Chance(0.1)) {
      triangle.corners[2] = (triangle.corners[0] + triangle.corners[1]) / 2.0;
    }
    if (Chance(0.3)) {  // On a voxel plane.
      for (Vec3& point : triangle.corners) {
        point[left % 3] = std::round(center[left % 3] / voxel) * voxel;
      }
    }
    level.triangles.push_back(triangle);
  }
  for (int left = UniformInt(0, 5); left > 0; --left) {
    const AddObstacle shape = RandomObstacle("", bounds);
    level.solids.push_back(Solid::Create(shape.shape, shape.pose).value());
  }
  if (Chance(0.3)) {
    VoxelModel model;
    model.size = Voxel(18);
    model.origin = PointIn(bounds) - 10 * voxel;
    model.cell_size = Uniform(0.3, 2.5) * voxel;
    for (int i = 0; i < 40; ++i) {
      model.List({UniformInt(0, 17), UniformInt(0, 17), UniformInt(0, 17)});
    }
    AddVoxels(level, model);
  }
}

MapPtr SeededTest::RandomMap() {
  Level level;
  BakeOptions options;
  RandomScene(level, options);
  return Bake(std::move(level), options).value();
}

Shape SeededTest::RandomShape(int kind, double size) {
  if (kind == 0) {
    return Sphere{size * Uniform(0.001, Chance(0.2) ? 0.45 : 0.15)};
  }
  if (kind == 1) {
    return Cuboid{Chance(0.3)
                      ? Vec3(size * 4, size * Uniform(1e-4, 0.05), size * 4)
                      : PointIn({Vec3(0.001), {0.9, 0.3, 0.2}}) * size};
  }
  if (kind == 2) {
    return Capsule{size * Uniform(0.001, 0.1),
                   Chance(0.1) ? 0 : size * Uniform(0, 1)};
  }
  // Some are slivers, and their origin need not be inside them.
  const Vec3 reach = PointIn({Vec3(0.05), Vec3(0.3)}) *
                     Vec3(1, Chance(0.2) ? 0.01 : 1, 1) * size;
  std::vector<Vec3> points(static_cast<size_t>(UniformInt(4, 9)));
  for (Vec3& point : points) point = PointIn({-0.5 * reach, 1.5 * reach});
  if (kind == 3) return Hull{points};

  Mesh mesh{points, {}};
  const auto any = [&] {
    return static_cast<uint32_t>(
        UniformInt(0, static_cast<int>(points.size()) - 1));
  };
  for (int left = UniformInt(1, Chance(0.2) ? 40 : 6); left > 0; --left) {
    mesh.triangles.push_back({any(), any(), any()});
  }
  return mesh;
}

Pose SeededTest::RandomPose(const Aabb& within) {
  Pose pose{PointIn(within)};
  if (Chance(0.7)) {
    pose.rotation = {Uniform(-1, 1), Uniform(-1, 1), Uniform(-1, 1),
                     Uniform(-1, 1)};
  }
  return pose;
}

AddObstacle SeededTest::RandomObstacle(const std::string& name,
                                       const Aabb& bounds) {
  const double size = MaxComponent(bounds.size());
  return {name, RandomShape(UniformInt(0, kShapeKinds - 1), size),
          RandomPose(bounds.Grown(size / 10))};
}

AddZone SeededTest::RandomZone(const std::string& name, const Aabb& bounds) {
  return {
      name,
      RandomShape(UniformInt(0, kShapeKinds - 2), MaxComponent(bounds.size())),
      RandomPose(bounds),
      {name}};
}

std::unique_ptr<World> SeededTest::RandomWorld() {
  const MapPtr map = RandomMap();
  auto world = std::make_unique<World>(map);
  for (int left = UniformInt(0, 4); left > 0; --left) {
    world->Apply(RandomObstacle(std::to_string(left), map->grid().bounds()))
        .value();
  }
  return world;
}

PathRequest SeededTest::RandomRequest(const Map& map) {
  const Grid& grid = map.grid();
  const double voxel = grid.voxel_size();
  const auto endpoint = [&] {
    const Vec3 point = PointIn(grid.bounds().Grown(voxel));
    // Voxel corners and chunk seams are where the edge cases live.
    const double lattice = Chance(0.5) ? 0.5 : 8;
    return Chance(0.6) ? point
                       : grid.ToWorld(glm::round(grid.ToGrid(point) / lattice) *
                                      lattice);
  };
  return {.start = endpoint(),
          .goal = endpoint(),
          .radius = Chance(0.5) ? map.layers().front().radius()
                                : map.layers().back().radius(),
          .snap_distance = Chance(0.6) ? Uniform(0, 8) * voxel : 0,
          .goal_tolerance = Chance(0.2) ? Uniform(0, 12) * voxel : 0,
          .max_expansions =
              Chance(0.2) ? static_cast<uint32_t>(UniformInt(1, 30)) : 0,
          .allow_partial = Chance(0.3)};
}

Path Find(const MapPtr& map, const PathRequest& request) {
  return Pathfinder().Find(Snapshot(map), request);
}

Path Find(const World& world, const PathRequest& request) {
  return Pathfinder().Find(*world.snapshot(), request);
}

testing::AssertionResult SameAnswer(const Path& a, const Path& b) {
  if (a.status == b.status && a.points == b.points && a.length == b.length &&
      a.expansions == b.expansions && a.message == b.message &&
      a.start_snapped == b.start_snapped && a.goal_snapped == b.goal_snapped &&
      a.cost == b.cost && a.goal_index == b.goal_index &&
      a.via_indices == b.via_indices && a.clearances == b.clearances &&
      a.curve == b.curve && a.trace == b.trace && a.legs == b.legs &&
      a.reused == b.reused && a.failure == b.failure) {
    return testing::AssertionSuccess();
  }
  const auto describe = [](const Path& path) {
    return testing::Message()
           << ToString(path.status) << " of length " << path.length << " after "
           << path.expansions << " expansions";
  };
  return testing::AssertionFailure()
         << describe(a) << " differs from " << describe(b);
}

std::vector<VoxelBox> BoxesOf(const Octree& tree) {
  std::vector<VoxelBox> boxes;
  tree.ForEachBoxIn(tree.extent(),
                    [&](const Box& box) { boxes.push_back(box.voxels); });
  return boxes;
}

}  // namespace airlane
