// The public levels under AIRLANE_DATA_DIR. docs/benchmark.md says where they
// come from and how the folder is laid out.
#pragma once

#include <cstdlib>
#include <string>
#include <vector>

#include "client/import/level_file.h"
#include "client/import/query_file.h"
#include "engine/bake/bake.h"

namespace airlane {

struct RealLevel {
  std::string name;
  bool is_mesh = false;
  double scale = 1;
  double voxel_size = 1;
  double radius = 0;

  // What paths may come to on average, as a share of the reference lengths.
  double most_length = is_mesh ? 0.94 : 0.93;

  // Empty if it is not set.
  static std::string DataDirectory() {
    const char* directory = std::getenv("AIRLANE_DATA_DIR");
    return directory == nullptr ? "" : directory;
  }

  Level Read() const {
    return ReadLevel(Stem() + (is_mesh ? ".obj" : ".3dmap"), {.scale = scale})
        .value();
  }
  BakeOptions options() const {
    return {.voxel_size = voxel_size, .radii = {radius}};
  }

  // All of a mesh's, and a sample of a voxel level's.
  std::vector<Query> Queries(size_t every = 10) const {
    return ReadQueries(Stem() + (is_mesh ? ".queries" : ".3dmap.3dscen"),
                       is_mesh ? 1 : every)
        .value();
  }

  std::string Stem() const {
    return DataDirectory() + (is_mesh ? "/levels/" : "/warframe/") + name;
  }
};

inline std::vector<RealLevel> RealLevels() {
  return {{"Complex"},
          {"A1"},
          {"DB1"},
          {"BA1"},
          {.name = "BC1", .most_length = 0.95},
          {"dungeon", true, 1, 0.25, 0.5},
          {"zdm2", true, 0.125, 0.25, 0.4}};
}

}  // namespace airlane
