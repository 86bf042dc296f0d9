// Reads glTF 2.0 files, as JSON or as GLB.
#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/model.h"

namespace airlane {

// Buffers' paths are relative to `folder`. A node's layer is its extra property
// "layer".
//
// It reads only what affects the default scene's geometry, so a broken texture,
// material or animation cannot make it fail. tinygltf is not used because it
// rejects such files, and also the empty buffer that meshopt compression
// leaves.
absl::StatusOr<Model> ParseGltfFile(absl::string_view bytes,
                                    const std::filesystem::path& folder);

}  // namespace airlane
