#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/model.h"

namespace airlane {

// Parses an FBX, binary or text. A node's layer is its user property "layer".
//
// Commas part the numbers of a text file, so decimal commas show only as too
// many numbers. assimp would take the first few; this names the line.
absl::StatusOr<Model> ParseFbxFile(absl::string_view bytes);

}  // namespace airlane
