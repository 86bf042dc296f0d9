// The colliders that Godot exports, as OMI_physics_body and OMI_physics_shape.
#pragma once

#include <optional>

#include "client/import/gltf_data.h"
#include "client/import/model.h"

namespace airlane {

// The index of the node's collision shape, if it has one. Triggers do not
// count.
std::optional<size_t> ColliderOf(const nlohmann::json& node);

// Sets the object's role and triangles from that shape. A round shape gets
// triangles that enclose it, and are at most 2% of its radius farther out. Like
// GltfData, it throws on wrong JSON.
absl::Status ReadCollider(GltfData& data, size_t shape, ModelObject& object);

}  // namespace airlane
