#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/scene.h"

namespace airlane {

// Parses a scene in TOML, whose paths start from `folder`. Errors name the
// line, and an unknown key is one.
absl::StatusOr<Scene> ParseSceneFile(absl::string_view text,
                                     const std::filesystem::path& folder);

}  // namespace airlane
