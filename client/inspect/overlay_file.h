// Writes overlays as glTF or OBJ files.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/inspect/overlay.h"

namespace airlane {

// `extension` is ".gltf", ".glb" or ".obj". If `engine` is given, this applies
// the inverse of the conversion that a bake applies to such a file, so that the
// engine's importer lines the overlays up with the level.
absl::StatusOr<std::string> EncodeOverlays(std::vector<Overlay> overlays,
                                           const std::string& extension,
                                           const std::string& engine);

}  // namespace airlane
