// Chooses the reader for a level file by its extension, ignoring case.
#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/model.h"

namespace airlane {

// In lower case, with its dot.
std::string ExtensionOf(const std::filesystem::path& path);

enum class LevelFormat { kMesh, kVoxels, kPngHeightmap, kRawHeightmap };

// The error lists the known extensions.
absl::StatusOr<LevelFormat> FormatOf(const std::filesystem::path& path);

// For LevelFormat::kMesh. `bytes` are the contents of `path`. A file with no
// faces is an error.
absl::StatusOr<Model> ParseMeshFile(const std::filesystem::path& path,
                                    absl::string_view bytes);

}  // namespace airlane
