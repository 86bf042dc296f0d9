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

// The part of an object that has one material. Instances share its triangles.
struct Surface {
  std::shared_ptr<const std::vector<Triangle>> triangles;
  std::string material{};
  std::string
      mesh{};  // The name of the data, which may differ from the node's.
  std::vector<std::string> layers{};
};

struct ModelNode {
  std::string name;
  std::string layer{};
  std::shared_ptr<const ModelNode> parent{};
};

// What a file says that an object is for. Its name may say more.
enum class ObjectRole { kDrawn, kHidden, kConvexCollider, kConcaveCollider };

// A node that has geometry.
struct ModelObject {
  std::shared_ptr<const ModelNode> node;
  std::vector<Surface> surfaces{};
  Transform transform{1};  // Takes in those of its ancestors.

  // How far reading it as floats may have moved a corner, once transformed.
  double rounding = 0;

  // Why it cannot be read, or may not be where its author saw it. That stops a
  // bake unless the object is left out.
  absl::Status flaw{};

  ObjectRole role = ObjectRole::kDrawn;
};

struct Model {
  // For a format that has no names.
  static Model Of(std::vector<Triangle> triangles) {
    Model model;
    model.objects.push_back({std::make_shared<const ModelNode>(),
                             {{std::make_shared<const std::vector<Triangle>>(
                                 std::move(triangles))}}});
    return model;
  }

  std::vector<ModelObject> objects;
  std::optional<Frame> frame;  // If the format declares one.
  std::vector<std::string> warnings;
};

}  // namespace airlane
