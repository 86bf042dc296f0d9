#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/model.h"

namespace airlane {

// Parses a PLY, text or binary of either byte order. Errors in text name the
// line.
//
// assimp takes a PLY that is cut short as whole, which would leave holes in
// walls.
absl::StatusOr<Model> ParsePlyFile(absl::string_view bytes);

}  // namespace airlane
