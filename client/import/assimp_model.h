// Reads FBX and Collada files through the assimp library.
#pragma once

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/model.h"

namespace airlane {

// assimp's name for the material of a mesh that has none.
inline constexpr const char* kNoMaterial = "DefaultMaterial";

// A node's name and layer, which assimp would lose. The caller renames the node
// to KeyOf(its index in `notes`), and ReadWithAssimp() restores the two.
struct NodeNote {
  static std::string KeyOf(size_t index) {
    return "note-" + std::to_string(index);
  }

  std::string name;
  std::string layer{};
};

// Reads a file, and fails if assimp drops any of its geometry. `format` is the
// file's usual extension, without the dot. Sets Model::frame only for FBX.
// Skinned meshes are posed.
//
// assimp misreads blend shape weights, so an object gets an error if it has a
// blend shape whose name starts with any of `weighted_shapes`.
//
// Call it from one thread at a time, because assimp's logger is global.
absl::StatusOr<Model> ReadWithAssimp(
    absl::string_view bytes, const char* format,
    std::span<const NodeNote> notes,
    std::span<const std::string> weighted_shapes);

}  // namespace airlane
