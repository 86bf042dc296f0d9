// Reads Wavefront OBJ files.
#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/model.h"

namespace airlane {

// An object begins at each `o` or, in a file with none, at each `g`. Groups are
// also layers. Errors give the line number.
//
// assimp is not used because it gives no line numbers, and skips or guesses at
// much that it cannot read. A dropped face would be a hole in a wall.
absl::StatusOr<Model> ParseObjFile(absl::string_view text);

}  // namespace airlane
