#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/inspect/overlay.h"

namespace airlane {

// `extension` is ".gltf", ".glb" or ".obj". With an engine, it undoes what a
// bake does to such a file, so the engine's importer puts the overlays on the
// level.
absl::StatusOr<std::string> EncodeOverlays(std::vector<Overlay> overlays,
                                           const std::string& extension,
                                           const std::string& engine);

}  // namespace airlane
