#pragma once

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

// Parses a table of `sx sy sz gx gy gz [reference]` in world units, or of
// `x y z`, where each two rows make a query. A title and a header may come
// first, and a header that names the six columns may put them in any order.
//
// It also parses a .3dscen, which starts with `version N` and gives voxels,
// whose centres are meant. Keeps queries 0, every, 2 × every and so on.
absl::StatusOr<std::vector<Query>> ParseQueries(absl::string_view text,
                                                size_t every = 1);

absl::StatusOr<std::vector<Query>> ReadQueries(
    const std::filesystem::path& path, size_t every = 1);

}  // namespace airlane
