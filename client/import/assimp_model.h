#pragma once

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/model.h"

namespace airlane {

// assimp's name for the material of a mesh that has none.
inline constexpr const char* kNoMaterial = "DefaultMaterial";

// What a file says of a node, and assimp would lose.
struct NodeNote {
  // What to call the node at that index before assimp sees it.
  static std::string KeyOf(size_t index) {
    return "note-" + std::to_string(index);
  }

  std::string name;
  std::string layer{};
};

// Reads a file through assimp, and refuses it if assimp leaves out any
// geometry. `format` is its usual extension. Only an FBX gets its frame. Skins
// are posed. assimp misreads the weights of blend shapes, so an object is
// flawed if it has one whose name starts with any of `weighted_shapes`. One
// thread at a time, because assimp has one log.
absl::StatusOr<Model> ReadWithAssimp(
    absl::string_view bytes, const char* format,
    std::span<const NodeNote> notes,
    std::span<const std::string> weighted_shapes);

}  // namespace airlane
