// The generated level that the demo and the benchmark use.
#pragma once

#include <array>
#include <random>

#include "engine/bake/bake.h"
#include "engine/bake/level.h"

namespace airlane {

struct CityStyle {
  uint32_t seed = std::mt19937::default_seed;
  double tallest = 115;
  double widest = 27;  // The narrowest tower is two thirds of it.

  // Adds the ground, and walls with holes in them across the streets along x.
  bool walled = false;
};

// A generated city, in metres with y up: towers on a grid of streets, with
// domes and sky bridges. It is the same on every machine.
class City {
 public:
  static constexpr double kAgentRadius = 0.75;
  static constexpr double kBlock = 40;

  // Each wall has three square holes, with these side lengths.
  static constexpr std::array kHoles = {3.0, 4.5, 6.5};

  explicit City(int blocks_a_side, const CityStyle& style = {})
      : blocks_(blocks_a_side), style_(style) {}

  Level Build() const;
  Aabb bounds() const;
  BakeOptions bake_options() const;

  // A point above a street crossing, clear of every building.
  Vec3 RandomCrossing(std::mt19937& random, double highest = 60) const;

 private:
  int blocks_;
  CityStyle style_;
};

}  // namespace airlane
