#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/model.h"

namespace airlane {

// Parses Collada. A node's layer is its `layer` attribute.
//
// assimp names no lines, guesses at numbers, and turns the level by itself. So
// it gets a copy whose numbers are checked, and that has no textures, unit or
// up axis.
absl::StatusOr<Model> ParseColladaFile(absl::string_view text);

}  // namespace airlane
