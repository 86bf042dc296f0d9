// Reads lists of start and goal points, for the commands that run many queries.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/geometry/vec.h"

namespace airlane {

struct Query {
  size_t row = 0;  // Its index among the file's queries.
  Vec3 start{0};
  Vec3 goal{0};
  double reference_length = 0;  // Not positive if the file gives none.
};

// How a file that lists single points becomes queries.
enum class PointRows : uint8_t {
  // Each two points are a start and a goal. A last, unpaired point gets the
  // first point as its goal.
  kPaired,
  kSingle,  // Each point is both the start and the goal of a query.
};

// Parses a table of `sx sy sz gx gy gz [reference]` in world units, or of `x y
// z`. A title and a header may come first, and a header that names the six
// columns may put them in any order.
//
// It also parses a JSON object with `points`, and a .3dscen file, which starts
// with `version N` and gives voxel indices that stand for the voxels' centres.
//
// It keeps only the queries whose index is a multiple of `every`.
absl::StatusOr<std::vector<Query>> ParseQueries(
    absl::string_view text, size_t every = 1,
    PointRows points = PointRows::kPaired);

absl::StatusOr<std::vector<Query>> ReadQueries(
    const std::filesystem::path& path, size_t every = 1,
    PointRows points = PointRows::kPaired);

}  // namespace airlane
