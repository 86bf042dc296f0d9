#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/model.h"

namespace airlane {

// Parses a Wavefront OBJ. An object begins at each `o` or, in a file with none,
// at each `g`. Groups are also layers. Errors name the line.
//
// assimp names no lines, and skips or guesses at much that it cannot read. A
// face that it dropped would be a hole in a wall.
absl::StatusOr<Model> ParseObjFile(absl::string_view text);

}  // namespace airlane
