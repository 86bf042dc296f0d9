// Reads and writes whole files, such as an .airmap.
//
//   AIRLANE_ASSIGN_OR_RETURN(const std::string bytes, EncodeAirmap(map));
//   AIRLANE_RETURN_IF_ERROR(WriteFileAtomically("city.airmap", bytes));
//
// Any thread may call these functions. Errors name the path and the operating
// system's reason.
#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace airlane {

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path);

// Afterwards `path` holds either all of `bytes`, flushed to disk, or its old
// contents. A crash can leave a temporary file beside it, whose name ends in
// kPartialSuffix.
absl::Status WriteFileAtomically(const std::filesystem::path& path,
                                 absl::string_view bytes);

inline constexpr absl::string_view kPartialSuffix = ".partial";

}  // namespace airlane
