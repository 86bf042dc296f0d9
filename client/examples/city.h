#pragma once

#include <random>

#include "engine/bake/bake.h"
#include "engine/bake/level.h"

namespace airlane {

// A generated city, in metres with y up: towers on a grid of streets, with
// domes and sky bridges. It is the same on every machine.
class City {
 public:
  static constexpr double kAgentRadius = 0.75;

  explicit City(int blocks_a_side) : blocks_(blocks_a_side) {}

  Level Build() const;
  BakeOptions bake_options() const;

  // A point above a street crossing, clear of every building.
  Vec3 RandomCrossing(std::mt19937& random) const;

 private:
  int blocks_;
};

}  // namespace airlane
