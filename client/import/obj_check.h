#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace airlane {

// Returns the vertices and faces of a Wavefront OBJ in the plainest spelling,
// or an error that names the line.
//
// assimp names no lines, and skips or guesses at much that it cannot read. A
// face that it dropped would be a hole in a wall, so it sees only checked text.
absl::StatusOr<std::string> CheckObj(absl::string_view text);

}  // namespace airlane
