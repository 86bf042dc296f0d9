// Reads STL files, binary or text.
#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/model.h"

namespace airlane {

// In a text file, each `solid` becomes an object with that name, and errors
// give the line number.
absl::StatusOr<Model> ParseStlFile(absl::string_view bytes);

}  // namespace airlane
