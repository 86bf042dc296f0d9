#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/model.h"

namespace airlane {

// Parses glTF 2.0, as JSON or as GLB. Its buffers' paths start from `folder`. A
// node's layer is its extra property "layer".
//
// assimp gets a copy with only the geometry, so no texture or material can stop
// it. An extension that carries geometry is refused by name.
absl::StatusOr<Model> ParseGltfFile(absl::string_view bytes,
                                    const std::filesystem::path& folder);

}  // namespace airlane
