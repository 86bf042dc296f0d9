#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace airlane {

// Checks the name of a map, world or obstacle. Names are safe to use in file
// names, log lines and request headers. `field` is named in the error.
absl::Status CheckName(absl::string_view field, absl::string_view name);

}  // namespace airlane
