// Reads PLY files: text, or binary of either byte order.
#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/model.h"

namespace airlane {

// Errors in text give the line number.
//
// assimp is not used because it accepts a truncated PLY, which would leave
// holes in walls.
absl::StatusOr<Model> ParsePlyFile(absl::string_view bytes);

}  // namespace airlane
