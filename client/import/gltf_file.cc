#include "client/import/gltf_file.h"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <nlohmann/json.hpp>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "client/import/assimp_model.h"
#include "client/import/glb.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

using Json = nlohmann::json;

// Leaving it out would lose walls, even where a file says that it may be.
constexpr absl::string_view kNeverOptional = "EXT_mesh_gpu_instancing";

// In the names of extensions that concern only looks.
constexpr absl::string_view kOfLooks[] = {"texture",   "material",  "light",
                                          "technique", "animation", "xmp"};

// Copying and writing JSON recurse.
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

absl::Status CheckExtensions(const Json& file) {
  const auto refuse = [](const std::string& name) {
    return absl::InvalidArgumentError(
        absl::StrCat("the glTF extension ", name,
                     " is not supported; export the level without it"));
  };
  for (const std::string& name :
       file.value("extensionsRequired", std::vector<std::string>())) {
    const std::string lower = absl::AsciiStrToLower(name);
    const auto in_name = [&](absl::string_view word) {
      return absl::StrContains(lower, word);
    };
    if (absl::c_none_of(kOfLooks, in_name)) return refuse(name);
  }
  for (const std::string& name :
       file.value("extensionsUsed", std::vector<std::string>())) {
    if (name == kNeverOptional) return refuse(name);
  }
  return absl::OkStatus();
}

std::string Unescaped(absl::string_view uri) {
  std::string text;
  for (size_t i = 0; i < uri.size(); ++i) {
    const auto is_digit = [&](size_t at) {
      return at < uri.size() &&
             absl::ascii_isxdigit(static_cast<unsigned char>(uri[at]));
    };
    if (uri[i] == '%' && is_digit(i + 1) && is_digit(i + 2)) {
      text += absl::HexStringToBytes(uri.substr(i + 1, 2));
      i += 2;
    } else {
      text += uri[i];
    }
  }
  return text;
}

absl::Status FindBuffers(Json& buffers, const std::filesystem::path& folder) {
  for (Json& buffer : buffers) {
    const std::string uri = buffer.value("uri", "");
    if (uri.empty() || absl::StartsWith(uri, "data:")) continue;
    std::error_code ignored;
    std::filesystem::path path = folder / Unescaped(uri);
    if (!std::filesystem::is_regular_file(path, ignored)) path = folder / uri;
    if (!std::filesystem::is_regular_file(path, ignored)) {
      return absl::NotFoundError(absl::StrCat(
          "its buffer ", (folder / Unescaped(uri)).string(), " is missing"));
    }
    buffer["uri"] = std::filesystem::absolute(path, ignored).string();
  }
  return absl::OkStatus();
}

// Keeps only some of an object's members.
Json Only(const Json& object, std::initializer_list<const char*> keys) {
  Json kept = Json::object();
  for (const char* key : keys) {
    if (object.contains(key)) kept[key] = object[key];
  }
  return kept;
}

absl::Status StripMeshes(Json& file) {
  constexpr int kFloat = 5126;
  for (Json& mesh : file["meshes"]) {
    Json primitives = Json::array();
    for (const Json& primitive : mesh.at("primitives")) {
      const Json position = Only(primitive.at("attributes"), {"POSITION"});
      if (position.empty()) continue;
      const Json& points =
          file.at("accessors").at(position["POSITION"].get<size_t>());
      if (points.at("componentType") != kFloat || points.at("type") != "VEC3") {
        return absl::InvalidArgumentError(
            "its positions are not three floats each; export it without "
            "KHR_mesh_quantization");
      }
      if (!points.contains("bufferView") && !points.contains("sparse")) {
        return absl::InvalidArgumentError(
            "a mesh has no positions of its own; export it without "
            "KHR_draco_mesh_compression");
      }
      primitives.push_back(Only(primitive, {"indices", "material", "mode"}));
      primitives.back()["attributes"] = position;
    }
    mesh = {{"name", mesh.value("name", "")}, {"primitives", primitives}};
  }
  for (Json& material : file["materials"]) material = Only(material, {"name"});
  return absl::OkStatus();
}

Transform TransformOf(const Json& node) {
  if (node.contains("matrix")) {
    return glm::make_mat4(node["matrix"].get<std::array<double, 16>>().data());
  }
  const auto vector = [&](const char* key, double each) {
    return glm::make_vec3(node.value(key, std::array{each, each, each}).data());
  };
  const auto q = node.value("rotation", std::array{0.0, 0.0, 0.0, 1.0});
  return glm::scale(
      glm::translate(Transform(1), vector("translation", 0)) *
          glm::mat4_cast(glm::normalize(glm::dquat(q[3], q[0], q[1], q[2]))),
      vector("scale", 1));
}

const char* FlawOf(const Json& node, const Json& meshes) {
  if (!node.contains("mesh")) return nullptr;
  const Json& mesh = meshes.at(node["mesh"].get<size_t>());
  for (const double weight :
       node.value("weights", mesh.value("weights", std::vector<double>()))) {
    if (weight != 0) {
      return "shape keys change it, and they are not supported; apply them";
    }
  }
  return nullptr;
}

// assimp follows children by recursion. Returns the nodes with no parent.
absl::StatusOr<std::vector<size_t>> CheckHierarchy(const Json& nodes) {
  std::vector<size_t> parents(nodes.size(), nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    for (const size_t child :
         nodes[i].value("children", std::vector<size_t>())) {
      if (child >= nodes.size() ||
          std::exchange(parents[child], i) != nodes.size()) {
        return absl::InvalidArgumentError(absl::StrCat(
            "node ", child, " does not exist, or has two parents"));
      }
    }
  }
  std::vector<size_t> roots;
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (parents[i] == nodes.size()) roots.push_back(i);
    for (size_t at = i, depth = 0; at != nodes.size(); at = parents[at]) {
      if (++depth > limits::kNesting) return NestedTooDeep();
    }
  }
  return roots;
}

absl::StatusOr<std::vector<NodeNote>> StripNodes(Json& file) {
  Json& nodes = file["nodes"];
  if (nodes.size() > limits::kLevelObjects) return TooManyNodes();
  AIRLANE_ASSIGN_OR_RETURN(std::vector<size_t> roots, CheckHierarchy(nodes));
  if (!file["scenes"].empty()) {
    roots = file["scenes"]
                .at(file.value("scene", size_t{0}))
                .value("nodes", std::vector<size_t>());
  }
  file["scenes"] = {{{"nodes", roots}}};
  file["scene"] = 0;

  std::vector<NodeNote> notes;
  for (Json& node : nodes) {
    const Json layer =
        Only(node.value("extras", Json()), {"layer"}).value("layer", Json(""));
    notes.push_back(
        {node.value("name", ""),
         layer.is_string() ? layer.get<std::string>() : layer.dump(),
         TransformOf(node), FlawOf(node, file["meshes"])});
    node = Only(node, {"children", "mesh"});
    node["name"] = NodeNote::KeyOf(notes.size() - 1);
  }
  return notes;
}

absl::StatusOr<Model> Parse(const GlbParts& parts, bool is_glb,
                            const std::filesystem::path& folder) {
  AIRLANE_RETURN_IF_ERROR(CheckDepth(parts.json));
  Json file = Json::parse(parts.json.begin(), parts.json.end(), nullptr, true,
                          /*ignore_comments=*/true);
  if (!absl::StartsWith(file.at("asset").at("version").get<std::string>(),
                        "2")) {
    return absl::InvalidArgumentError("only glTF 2.0 is supported");
  }
  AIRLANE_RETURN_IF_ERROR(CheckExtensions(file));
  for (const char* key : {"accessors", "buffers", "bufferViews", "materials",
                          "meshes", "nodes", "scenes"}) {
    file.emplace(key, Json::array());
  }
  AIRLANE_RETURN_IF_ERROR(FindBuffers(file["buffers"], folder));
  AIRLANE_ASSIGN_OR_RETURN(const std::vector<NodeNote> notes, StripNodes(file));
  AIRLANE_RETURN_IF_ERROR(StripMeshes(file));
  file = Only(file, {"accessors", "buffers", "bufferViews", "materials",
                     "meshes", "nodes", "scene", "scenes"});
  file["asset"] = {{"version", "2.0"}};

  AIRLANE_ASSIGN_OR_RETURN(
      Model model, is_glb ? ReadWithAssimp(PackGlb({file.dump(), parts.binary}),
                                           "glb", notes)
                          : ReadWithAssimp(file.dump(), "gltf", notes));
  model.frame = Frame();
  return model;
}

}  // namespace

absl::StatusOr<Model> ParseGltfFile(absl::string_view bytes,
                                    const std::filesystem::path& folder) try {
  if (!IsGlb(bytes)) return Parse({bytes}, false, folder);
  AIRLANE_ASSIGN_OR_RETURN(const GlbParts parts, UnpackGlb(bytes));
  return Parse(parts, !parts.binary.empty(), folder);
} catch (const Json::exception& error) {
  // Its message starts with a code in brackets.
  const absl::string_view message = error.what();
  return absl::InvalidArgumentError(absl::StrCat(
      "it is not valid glTF:", message.substr(message.find(']') + 1)));
}

}  // namespace airlane
