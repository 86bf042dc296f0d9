#include "client/examples/city.h"

#include <cmath>

namespace airlane {
namespace {

constexpr double kBlock = City::kBlock;
constexpr double kLowestTower = 30;
constexpr double kAboveTowers = 15;

// The standard library's distributions differ between implementations, but its
// random engines do not. This gives the same city everywhere.
double Uniform(std::mt19937& random, double least, double most) {
  return least + (most - least) * static_cast<double>(random()) / 4294967296.0;
}

void Add(const Shape& shape, const Pose& pose, Level& level) {
  level.solids.push_back(Solid::Create(shape, pose).value());
}

// Adds a wall along z, from the middle of one tower to the middle of the next.
// `foot` is the point on the ground halfway between them.
void AddWall(const Vec3& foot, Level& level) {
  constexpr double kThickness = 2;
  constexpr double kBetweenHoles = 4;
  const auto add = [&](double bottom, double top, double from, double to) {
    Add(Cuboid{{kThickness, top - bottom, to - from}},
        {foot + Vec3(0, (bottom + top) / 2, (from + to) / 2)}, level);
  };
  double height = 0;
  for (const double hole : City::kHoles) {
    const double sill = height + kBetweenHoles;
    add(height, sill, -kBlock / 2, kBlock / 2);
    height = sill + hole;
    add(sill, height, -kBlock / 2, -hole / 2);
    add(sill, height, hole / 2, kBlock / 2);
  }
  add(height, kLowestTower, -kBlock / 2, kBlock / 2);
}

}  // namespace

Level City::Build() const {
  Level level;
  std::mt19937 random(style_.seed);
  const auto width = [&] {
    return Uniform(random, style_.widest * 2 / 3, style_.widest);
  };
  for (int column = 0; column < blocks_; ++column) {
    for (int row = 0; row < blocks_; ++row) {
      const Vec3 foot((column + 0.5) * kBlock, 0, (row + 0.5) * kBlock);
      const Vec3 size{width(), Uniform(random, kLowestTower, style_.tallest),
                      width()};
      const Rotation turn{.y = Uniform(random, -0.2, 0.2)};
      Add(Cuboid{size}, {foot + Vec3(0, size.y / 2, 0), turn}, level);
      if (Uniform(random, 0, 1) < 0.3) {
        Add(Sphere{std::min(8.0, style_.widest / 3)},
            {foot + Vec3(0, size.y, 0)}, level);
      }
      if (Uniform(random, 0, 1) < 0.4 && column + 1 < blocks_) {
        Add(Cuboid{{kBlock, 4, 6}},
            {foot + Vec3(kBlock / 2, Uniform(random, 12, 28), 0)}, level);
      }
      if (style_.walled && Uniform(random, 0, 1) < 0.75 && row + 1 < blocks_) {
        AddWall(foot + Vec3(0, 0, kBlock / 2), level);
      }
    }
  }
  if (style_.walled) {
    const double side = blocks_ * kBlock;
    Add(Cuboid{{side, 2, side}}, {{side / 2, -1, side / 2}}, level);
  }
  return level;
}

Aabb City::bounds() const {
  return {{0, style_.walled ? -2 : 0, 0},
          {blocks_ * kBlock, style_.tallest + kAboveTowers, blocks_ * kBlock}};
}

BakeOptions City::bake_options() const {
  return {.voxel_size = 1, .radii = {kAgentRadius}, .bounds = bounds()};
}

Vec3 City::RandomCrossing(std::mt19937& random, double highest) const {
  const auto street = [&] {
    return std::floor(Uniform(random, 1, blocks_)) * kBlock +
           Uniform(random, -2, 2);
  };
  return {street(), Uniform(random, 3, highest), street()};
}

}  // namespace airlane
