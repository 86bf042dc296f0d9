// Validates the names that callers give to things.
#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace airlane {

// Checks the name of a map, world, obstacle or the like. Names are safe to use
// in file names, log lines and request headers. `field` is named in the error.
absl::Status CheckName(absl::string_view field, absl::string_view name);

// The error for a failed lookup of a `kind` of thing, such as "map". It is
// NOT_FOUND, or INVALID_ARGUMENT if `name` is not a valid name.
absl::Status NotFoundByName(absl::string_view kind, absl::string_view name);

}  // namespace airlane
