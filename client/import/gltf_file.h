#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/model.h"

namespace airlane {

// Parses glTF 2.0, as JSON or as GLB. Its buffers' paths start from `folder`. A
// node's layer is its extra property "layer".
//
// It reads only what shapes the default scene's geometry, so no texture,
// material or animation can stop it. tinygltf would refuse a file for a fault
// in those, and for the empty buffer of meshopt compression.
absl::StatusOr<Model> ParseGltfFile(absl::string_view bytes,
                                    const std::filesystem::path& folder);

}  // namespace airlane
