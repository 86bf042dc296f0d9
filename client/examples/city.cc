#include "client/examples/city.h"

#include <cmath>

namespace airlane {
namespace {

constexpr double kBlock = 40;
constexpr double kCeiling = 130;

// The standard's distributions differ between libraries; its engines do not.
double Uniform(std::mt19937& random, double least, double most) {
  return least + (most - least) * static_cast<double>(random()) / 4294967296.0;
}

}  // namespace

Level City::Build() const {
  Level level;
  const auto add = [&](const Shape& shape, const Pose& pose) {
    level.solids.push_back(Solid::Create(shape, pose).value());
  };
  std::mt19937 random;
  for (int column = 0; column < blocks_; ++column) {
    for (int row = 0; row < blocks_; ++row) {
      const Vec3 foot((column + 0.5) * kBlock, 0, (row + 0.5) * kBlock);
      const Vec3 size{Uniform(random, 18, 27), Uniform(random, 30, 115),
                      Uniform(random, 18, 27)};
      const Rotation turn{.y = Uniform(random, -0.2, 0.2)};
      add(Cuboid{size}, {foot + Vec3(0, size.y / 2, 0), turn});
      if (Uniform(random, 0, 1) < 0.3) {
        add(Sphere{8}, {foot + Vec3(0, size.y, 0)});
      }
      if (Uniform(random, 0, 1) < 0.4 && column + 1 < blocks_) {
        add(Cuboid{{kBlock, 4, 6}},
            {foot + Vec3(kBlock / 2, Uniform(random, 12, 28), 0)});
      }
    }
  }
  return level;
}

BakeOptions City::bake_options() const {
  return {
      .voxel_size = 1,
      .radii = {kAgentRadius},
      .bounds = Aabb{Vec3(0), {blocks_ * kBlock, kCeiling, blocks_ * kBlock}}};
}

Vec3 City::RandomCrossing(std::mt19937& random) const {
  const auto street = [&] {
    return std::floor(Uniform(random, 1, blocks_)) * kBlock +
           Uniform(random, -2, 2);
  };
  return {street(), Uniform(random, 3, 60), street()};
}

}  // namespace airlane
