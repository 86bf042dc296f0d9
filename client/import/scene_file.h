// Reads scene files, which describe a whole bake in TOML.
#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/scene.h"

namespace airlane {

// Paths in the scene are relative to `folder`. Errors give the line number, and
// an unknown key is an error.
absl::StatusOr<Scene> ParseSceneFile(absl::string_view text,
                                     const std::filesystem::path& folder);

}  // namespace airlane
