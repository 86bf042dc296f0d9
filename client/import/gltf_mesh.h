// The triangles of a glTF mesh, in the pose that its file was saved in.
#pragma once

#include <span>
#include <vector>

#include "client/import/gltf_data.h"
#include "client/import/model.h"

namespace airlane {

struct MeshPose {
  Numbers morph_weights{};

  // For a skinned mesh, each joint's move from the bind pose into the world.
  std::span<const Transform> joints{};
};

// A surface for each primitive that has triangles. It throws as GltfData does.
absl::StatusOr<std::vector<Surface>> ReadGltfMesh(GltfData& data, size_t mesh,
                                                  const MeshPose& pose);

// An object's name, or nothing if that is absent or is no string.
std::string NameOf(const nlohmann::json& object);

}  // namespace airlane
