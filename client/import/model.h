// What a mesh file holds, whatever its format, in the file's own coordinates.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "client/import/frame.h"
#include "engine/geometry/triangle.h"

namespace airlane {

// Instances of a mesh share its triangles.
using SharedTriangles = std::shared_ptr<const std::vector<Triangle>>;

inline SharedTriangles ShareTriangles(std::vector<Triangle> triangles) {
  return std::make_shared<const std::vector<Triangle>>(std::move(triangles));
}

// The part of an object that has one material.
struct Surface {
  SharedTriangles triangles;
  std::string material{};
  std::string mesh{};  // The mesh's name, which may differ from the node's.
  std::vector<std::string> layers{};
};

// A node of the file's scene graph.
struct ModelNode {
  std::string name;
  std::string layer{};
  std::shared_ptr<const ModelNode> parent{};
};

inline std::shared_ptr<const ModelNode> MakeModelNode(ModelNode node = {}) {
  return std::make_shared<const ModelNode>(std::move(node));
}

// The role that a file declares for an object. The object's name may also mark
// it as a collision proxy; see collision.h.
enum class ObjectRole { kDrawn, kHidden, kConvexCollider, kConcaveCollider };

// A node that has geometry.
struct ModelObject {
  std::shared_ptr<const ModelNode> node;
  std::vector<Surface> surfaces{};
  Transform transform{1};  // Includes its ancestors' transforms.

  // An upper bound on the float rounding error of a transformed corner.
  double rounding = 0;

  // Set if the object cannot be read, or might be placed wrongly. The bake then
  // fails, unless the object is left out.
  absl::Status error{};

  ObjectRole role = ObjectRole::kDrawn;
};

struct Model {
  // A model of one object, with one surface.
  static Model Of(std::vector<Triangle> triangles,
                  const std::string& name = "") {
    return {
        {{MakeModelNode({name}), {{ShareTriangles(std::move(triangles))}}}}};
  }

  std::vector<ModelObject> objects{};
  std::optional<Frame> frame{};  // If the format declares one.
  std::vector<std::string> warnings{};
};

}  // namespace airlane
