// Reads FBX files, binary or text.
#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/model.h"

namespace airlane {

// A node's layer is its user property "layer".
//
// A text file separates numbers with commas, so one that was written with
// decimal commas just has too many numbers. assimp would use the first few, but
// this fails with the line number.
absl::StatusOr<Model> ParseFbxFile(absl::string_view bytes);

}  // namespace airlane
