#include "client/import/gltf_file.h"

#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <regex>
#include <set>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "client/import/glb.h"
#include "client/import/gltf_collider.h"
#include "client/import/gltf_mesh.h"
#include "client/import/level_limits.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

using Json = nlohmann::json;
using Indices = std::vector<size_t>;

// An extension whose name contains one of these is either supported or affects
// only appearance.
constexpr absl::string_view kUnderstood[] = {"khr_draco_mesh_compression",
                                             "meshopt_compression",
                                             "khr_mesh_quantization",
                                             "ext_mesh_gpu_instancing",
                                             "omi_physics_",
                                             "khr_node_",
                                             "texture",
                                             "material",
                                             "light",
                                             "technique",
                                             "animation",
                                             "xmp"};

// Limits nesting, because copying a JSON value is recursive and could overflow
// the stack.
absl::Status CheckDepth(absl::string_view text) {
  size_t depth = 0;
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (!quoted && (c == '[' || c == '{') && ++depth > limits::kNesting) {
      return NestedTooDeep();
    }
    if (!quoted && (c == ']' || c == '}') && depth > 0) --depth;
  }
  return absl::OkStatus();
}

bool AnyUses(const Json& objects, const std::string& extension) {
  return absl::c_any_of(objects, [&](const Json& object) {
    return ExtensionIn(object, extension.c_str()) != nullptr ||
           (object.contains("primitives") &&
            AnyUses(object["primitives"], extension));
  });
}

// An unknown extension matters only where it is attached to geometry or nodes.
absl::Status CheckExtensions(const Json& file,
                             std::vector<std::string>& warnings) {
  using Names = std::vector<std::string>;
  const Names required = file.value("extensionsRequired", Names());
  Names all = file.value("extensionsUsed", Names());
  all.insert(all.end(), required.begin(), required.end());
  for (const std::string& name : std::set(all.begin(), all.end())) {
    const std::string lower = absl::AsciiStrToLower(name);
    const auto in_name = [&](absl::string_view word) {
      return absl::StrContains(lower, word);
    };
    const auto on_any = [&](const char* list) {
      return AnyUses(file[list], name);
    };
    if (absl::c_any_of(kUnderstood, in_name)) continue;
    if (absl::c_linear_search(required, name) &&
        (on_any("accessors") || on_any("buffers") || on_any("bufferViews") ||
         on_any("meshes"))) {
      return absl::InvalidArgumentError(absl::StrCat(
          "its geometry needs the glTF extension ", name,
          ", which is not supported; export the level without it"));
    }
    if (on_any("nodes")) {
      warnings.push_back(absl::StrCat(
          "its nodes have the glTF extension ", name,
          ", which is not read; any colliders in that do not block"));
    }
  }
  return absl::OkStatus();
}

Transform Compose(const double* translation, const double* rotation,
                  const double* scale) {
  const Rotation turn{rotation[0], rotation[1], rotation[2], rotation[3]};
  return TransformOf(glm::make_vec3(scale),
                     {glm::make_vec3(translation), turn});
}

constexpr std::array kNoTranslation = {0.0, 0.0, 0.0};
constexpr std::array kNoRotation = {0.0, 0.0, 0.0, 1.0};
constexpr std::array kNoScale = {1.0, 1.0, 1.0};

Transform LocalTransform(const Json& node) {
  if (node.contains("matrix")) {
    return glm::make_mat4(node["matrix"].get<std::array<double, 16>>().data());
  }
  return Compose(node.value("translation", kNoTranslation).data(),
                 node.value("rotation", kNoRotation).data(),
                 node.value("scale", kNoScale).data());
}

std::string LayerOf(const Json& node) {
  const auto extras = node.find("extras");
  if (extras == node.end() || !extras->contains("layer")) return "";
  const Json& layer = extras->at("layer");
  return layer.is_string() ? layer.get<std::string>() : layer.dump();
}

// Whether the exporter has the GridMap bug that CellsOfGridMap() describes.
// Versions after Godot 4.6 have not been tested.
bool IsFromGodotUpTo46(const Json& file) {
  const Json generator = file["asset"].value("generator", Json());
  return generator.is_string() &&
         std::regex_search(generator.get<std::string>(),
                           std::regex(R"(^Godot Engine v4\.[0-6]\b)"));
}

// Runs `read`, and turns an exception for wrong JSON into a status.
template <typename Read>
auto CatchJsonErrors(Read read) -> decltype(read()) try {
  return read();
} catch (const Json::exception& error) {
  // The exception's message starts with a code in brackets.
  const absl::string_view message = error.what();
  return absl::InvalidArgumentError(absl::StrCat(
      "it is not valid glTF:", message.substr(message.find(']') + 1)));
}

class GltfScene {
 public:
  explicit GltfScene(GltfData& data)
      : data_(data),
        nodes_(data.file()["nodes"]),
        parents_(nodes_.size(), kNone) {}

  absl::Status Read(Model& model) && {
    AIRLANE_ASSIGN_OR_RETURN(Indices roots, FindRoots());
    const Json& file = data_.file();
    if (!file["scenes"].empty()) {
      roots = file["scenes"]
                  .at(file.value("scene", size_t{0}))
                  .value("nodes", Indices());
    }
    for (const size_t root : roots) {
      AIRLANE_RETURN_IF_ERROR(Visit(root, {}, model.objects));
    }
    return absl::OkStatus();
  }

 private:
  static constexpr size_t kNone = ~size_t{0};

  // Fills parents_, and returns the nodes that have none.
  absl::StatusOr<Indices> FindRoots() {
    if (nodes_.size() > limits::kLevelObjects) return TooManyNodes();
    for (size_t i = 0; i < nodes_.size(); ++i) {
      for (const size_t child : nodes_[i].value("children", Indices())) {
        if (child >= nodes_.size() ||
            std::exchange(parents_[child], i) != kNone) {
          return absl::InvalidArgumentError(absl::StrCat(
              "node ", child, " does not exist, or has two parents"));
        }
      }
    }
    Indices roots;
    for (size_t i = 0; i < nodes_.size(); ++i) {
      if (parents_[i] == kNone) roots.push_back(i);
      for (size_t at = i, depth = 0; at != kNone; at = parents_[at]) {
        if (++depth > limits::kNesting) return NestedTooDeep();
      }
    }
    return roots;
  }

  // `object` has the parent's node, transform and role. `correction` is applied
  // before the node's own transform.
  absl::Status Visit(size_t index, ModelObject object,
                     std::vector<ModelObject>& objects,
                     const Transform& correction = Transform(1)) {
    const Json& node = nodes_.at(index);
    object.node = MakeModelNode({NameOf(node), LayerOf(node), object.node});
    object.transform *= LocalTransform(node) * correction;
    const Json* visibility = ExtensionIn(node, "KHR_node_visibility");
    if (visibility != nullptr && !visibility->value("visible", true)) {
      object.role = ObjectRole::kHidden;
    }

    if (node.contains("mesh")) {
      ModelObject drawn = object;
      std::vector<Transform> instances = {Transform(1)};
      // Bad data fails only this node, which the user can then exclude.
      drawn.error = CatchJsonErrors([&] {
        AIRLANE_RETURN_IF_ERROR(ReadMesh(node, drawn));
        return ReadInstances(node, instances);
      });
      if (objects.size() + instances.size() > limits::kLevelObjects) {
        return TooManyNodes();
      }
      for (const Transform& instance : instances) {
        objects.emplace_back(drawn).transform *= instance;
      }
    }
    if (const std::optional<size_t> shape = ColliderOf(node)) {
      auto [known, is_new] = colliders_.try_emplace(*shape);
      ModelObject& collider = known->second;
      if (is_new) {
        collider.error = CatchJsonErrors(
            [&] { return ReadCollider(data_, *shape, collider); });
      }
      collider.node = object.node;
      collider.transform = object.transform;
      objects.push_back(collider);
    }
    const std::set<size_t> cells = CellsOfGridMap(index);
    for (const size_t child : node.value("children", Indices())) {
      AIRLANE_RETURN_IF_ERROR(Visit(child, object, objects,
                                    cells.contains(child)
                                        ? glm::inverse(LocalTransform(node))
                                        : Transform(1)));
    }
    return absl::OkStatus();
  }

  // Returns the node's children that are GridMap cells. Godot's exporter
  // multiplies each cell by the GridMap's transform, which the cell also
  // inherits, so one of the two must be undone. Cells are the only nodes that
  // come before their parent in the file, and each has a mesh of its own.
  std::set<size_t> CellsOfGridMap(size_t node) const {
    if (!misplaces_cells_) return {};
    std::set<size_t> cells;
    std::set<size_t> meshes;
    for (const size_t child : nodes_[node].value("children", Indices())) {
      if (child > node || !nodes_[child].contains("mesh")) continue;
      if (!meshes.insert(nodes_[child]["mesh"].get<size_t>()).second) return {};
      cells.insert(child);
    }
    return cells;
  }

  absl::Status ReadMesh(const Json& node, ModelObject& object) {
    const size_t mesh = node["mesh"];
    const Numbers weights = node.value(
        "weights", data_.file()["meshes"].at(mesh).value("weights", Numbers()));
    if (node.contains("skin")) {
      AIRLANE_ASSIGN_OR_RETURN(
          const std::vector<Transform> joints,
          JointsOf(data_.file().at("skins").at(node["skin"].get<size_t>())));
      // A skinned mesh is placed by its joints, not by its node.
      object.transform = Transform(1);
      AIRLANE_ASSIGN_OR_RETURN(object.surfaces,
                               ReadGltfMesh(data_, mesh, {weights, joints}));
      return absl::OkStatus();
    }
    const std::pair key(mesh, weights);
    if (!meshes_.contains(key)) {
      meshes_.emplace(key, ReadGltfMesh(data_, mesh, {weights}));
    }
    AIRLANE_ASSIGN_OR_RETURN(object.surfaces, meshes_.at(key));
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<Transform>> JointsOf(const Json& skin) {
    Numbers inverse_binds;
    if (skin.contains("inverseBindMatrices")) {
      AIRLANE_ASSIGN_OR_RETURN(inverse_binds,
                               data_.Read(skin["inverseBindMatrices"], 16));
    }
    std::vector<Transform> joints;
    for (const size_t joint : skin.at("joints").get<Indices>()) {
      const size_t first = 16 * joints.size();
      Transform move = first < inverse_binds.size()
                           ? glm::make_mat4(&inverse_binds[first])
                           : Transform(1);
      for (size_t at = joint; at != kNone; at = parents_[at]) {
        move = LocalTransform(nodes_.at(at)) * move;
      }
      joints.push_back(move);
    }
    return joints;
  }

  absl::Status ReadInstances(const Json& node,
                             std::vector<Transform>& instances) {
    const Json* instancing = ExtensionIn(node, "EXT_mesh_gpu_instancing");
    if (instancing == nullptr) return absl::OkStatus();
    const Json& attributes = instancing->at("attributes");
    if (attributes.empty()) return absl::OkStatus();
    const size_t count = data_.file()["accessors"]
                             .at(attributes.front().get<size_t>())
                             .at("count");
    if (count > limits::kLevelObjects) return TooManyNodes();
    const auto read =
        [&](const char* name,
            std::span<const double> fallback) -> absl::StatusOr<Numbers> {
      Numbers numbers;
      if (attributes.contains(name)) {
        AIRLANE_ASSIGN_OR_RETURN(numbers,
                                 data_.Read(attributes[name], fallback.size()));
      } else {
        for (size_t i = 0; i < count; ++i) {
          numbers.insert(numbers.end(), fallback.begin(), fallback.end());
        }
      }
      if (numbers.size() == count * fallback.size()) return numbers;
      return absl::InvalidArgumentError(
          "its instances' attributes differ in length");
    };
    AIRLANE_ASSIGN_OR_RETURN(const Numbers translations,
                             read("TRANSLATION", kNoTranslation));
    AIRLANE_ASSIGN_OR_RETURN(const Numbers rotations,
                             read("ROTATION", kNoRotation));
    AIRLANE_ASSIGN_OR_RETURN(const Numbers scales, read("SCALE", kNoScale));
    instances.clear();
    for (size_t i = 0; i < count; ++i) {
      instances.push_back(
          Compose(&translations[3 * i], &rotations[4 * i], &scales[3 * i]));
    }
    return absl::OkStatus();
  }

  GltfData& data_;
  const Json& nodes_;
  Indices parents_;
  const bool misplaces_cells_ = IsFromGodotUpTo46(data_.file());

  // Caches for nodes that share data: meshes by index and morph weights, and
  // colliders by shape index.
  std::map<std::pair<size_t, Numbers>, absl::StatusOr<std::vector<Surface>>>
      meshes_;
  std::map<size_t, ModelObject> colliders_;
};

absl::StatusOr<Model> Parse(const GlbParts& parts,
                            const std::filesystem::path& folder) {
  AIRLANE_RETURN_IF_ERROR(CheckDepth(parts.json));
  Json file = Json::parse(parts.json.begin(), parts.json.end(), nullptr, true,
                          /*ignore_comments=*/true);
  if (!absl::StartsWith(file.at("asset").at("version").get<std::string>(),
                        "2")) {
    return absl::InvalidArgumentError("only glTF 2.0 is supported");
  }
  for (const char* key :
       {"accessors", "buffers", "bufferViews", "meshes", "nodes", "scenes"}) {
    file.emplace(key, Json::array());
  }
  Model model{.frame = Frame()};
  AIRLANE_RETURN_IF_ERROR(CheckExtensions(file, model.warnings));
  GltfData data(file, parts.binary, folder);
  AIRLANE_RETURN_IF_ERROR(GltfScene(data).Read(model));
  return model;
}

}  // namespace

absl::StatusOr<Model> ParseGltfFile(absl::string_view bytes,
                                    const std::filesystem::path& folder) {
  GlbParts parts{bytes};
  if (IsGlb(bytes)) {
    AIRLANE_ASSIGN_OR_RETURN(parts, UnpackGlb(bytes));
  }
  return CatchJsonErrors([&] { return Parse(parts, folder); });
}

}  // namespace airlane
