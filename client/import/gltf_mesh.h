// The triangles of a glTF mesh, in the pose that its file was saved in.
#pragma once

#include <span>
#include <vector>

#include "client/import/gltf_data.h"
#include "client/import/model.h"

namespace airlane {

struct MeshPose {
  Numbers morph_weights{};

  // For a skinned mesh, each joint's transform from the bind pose to the world.
  std::span<const Transform> joints{};
};

// Returns a surface for each primitive that has triangles. Like GltfData, it
// throws on wrong JSON.
absl::StatusOr<std::vector<Surface>> ReadGltfMesh(GltfData& data, size_t mesh,
                                                  const MeshPose& pose);

// An object's name, or "" if it has none or the name is not a string.
std::string NameOf(const nlohmann::json& object);

}  // namespace airlane
