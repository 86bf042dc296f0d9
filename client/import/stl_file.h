#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/model.h"

namespace airlane {

// Parses an STL, binary or text. Each named `solid` of a text file is an
// object, and its errors name the line.
absl::StatusOr<Model> ParseStlFile(absl::string_view bytes);

}  // namespace airlane
