#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/geometry/vec.h"

namespace airlane {

struct Query {
  size_t row = 0;  // Among the file's queries, from zero.
  Vec3 start{0};
  Vec3 goal{0};
  double reference_length = 0;  // Not positive if the file gives none.
};

// What to make of a list of points.
enum class PointRows : uint8_t {
  kPaired,  // The last of an odd number goes to the first.
  kSingle,  // Each is the start of a query, and its goal.
};

// Parses a table of `sx sy sz gx gy gz [reference]` in world units, or of
// `x y z`. A title and a header may come
// first, and a header that names the six columns may put them in any order.
//
// It also parses a JSON object with `points`, and a .3dscen, which starts with
// `version N` and gives voxels, whose centres are meant. Keeps queries 0,
// every, 2 × every and so on.
absl::StatusOr<std::vector<Query>> ParseQueries(
    absl::string_view text, size_t every = 1,
    PointRows points = PointRows::kPaired);

absl::StatusOr<std::vector<Query>> ReadQueries(
    const std::filesystem::path& path, size_t every = 1,
    PointRows points = PointRows::kPaired);

}  // namespace airlane
