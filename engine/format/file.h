// Whole files. Errors name the path and the system's reason.
#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace airlane {

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path);

// Afterwards `path` holds all of `bytes`, on disk, or else what it held before.
// A crash can leave a file beside it whose name ends in kPartialSuffix.
absl::Status WriteFileAtomically(const std::filesystem::path& path,
                                 absl::string_view bytes);

inline constexpr absl::string_view kPartialSuffix = ".partial";

}  // namespace airlane
