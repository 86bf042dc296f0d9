// Reads Collada (.dae) files.
#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/model.h"

namespace airlane {

// A node's layer is its `layer` attribute.
//
// assimp gives no line numbers in errors, guesses at malformed numbers, and
// rotates the level by itself. So this checks the numbers first, and hands
// assimp a copy that has no textures, unit or up axis.
absl::StatusOr<Model> ParseColladaFile(absl::string_view text);

}  // namespace airlane
