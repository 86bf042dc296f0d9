#include "client/inspect/overlay_file.h"

#include <glm/matrix.hpp>
#include <nlohmann/json.hpp>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "client/import/frame.h"
#include "client/import/glb.h"
#include "engine/base/invariant.h"
#include "engine/base/status_macros.h"
#include "engine/format/bytes.h"

namespace airlane {
namespace {

using Json = nlohmann::ordered_json;

void Move(const Transform& transform, Mesh& mesh) {
  for (Vec3& vertex : mesh.vertices) vertex = Apply(transform, vertex);
  if (glm::determinant(transform) > 0) return;
  for (auto& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
}

std::string EncodeObj(const std::vector<Overlay>& overlays) {
  std::string text;
  size_t first = 1;
  for (const Overlay& overlay : overlays) {
    absl::StrAppendFormat(&text, "o %s\n", overlay.name);
    for (const Vec3& v : overlay.mesh.vertices) {
      absl::StrAppendFormat(&text, "v %.13g %.13g %.13g\n", v.x, v.y, v.z);
    }
    for (const auto& [a, b, c] : overlay.mesh.triangles) {
      absl::StrAppendFormat(&text, "f %d %d %d\n", first + a, first + b,
                            first + c);
    }
    first += overlay.mesh.vertices.size();
  }
  return text;
}

class GltfWriter {
 public:
  // glTF positions are floats. To keep their precision, they are stored
  // relative to the first vertex, which becomes the node's translation.
  void Add(const Overlay& overlay) {
    constexpr int kFloat = 5126;
    constexpr int kUnsignedInt = 5125;
    const Mesh& mesh = overlay.mesh;
    AIRLANE_ASSERT(!mesh.vertices.empty());
    const Vec3 origin = mesh.vertices.front();
    Aabb box;
    for (const Vec3& vertex : mesh.vertices) {
      const glm::vec3 local(vertex - origin);
      box.Include({Vec3(local), Vec3(local)});
      buffer_.Put(local);
    }
    const size_t positions =
        AddAccessor({{"componentType", kFloat},
                     {"type", "VEC3"},
                     {"count", mesh.vertices.size()},
                     {"min", {box.lo.x, box.lo.y, box.lo.z}},
                     {"max", {box.hi.x, box.hi.y, box.hi.z}}});
    for (const auto& triangle : mesh.triangles) buffer_.Put(triangle);
    const size_t indices = AddAccessor({{"componentType", kUnsignedInt},
                                        {"type", "SCALAR"},
                                        {"count", 3 * mesh.triangles.size()}});

    const size_t index = file_["nodes"].size();
    file_["materials"].push_back(
        {{"name", overlay.name},
         {"alphaMode", overlay.colour[3] < 1 ? "BLEND" : "OPAQUE"},
         {"pbrMetallicRoughness",
          {{"baseColorFactor", overlay.colour}, {"metallicFactor", 0}}}});
    const Json primitive = {{"attributes", {{"POSITION", positions}}},
                            {"indices", indices},
                            {"material", index}};
    file_["meshes"].push_back(
        {{"name", overlay.name}, {"primitives", Json::array({primitive})}});
    file_["nodes"].push_back({{"name", overlay.name},
                              {"mesh", index},
                              {"translation", {origin.x, origin.y, origin.z}}});
    file_["scenes"][0]["nodes"].push_back(index);
  }

  std::string Finish(bool binary) && {
    Json& buffer = file_["buffers"][0];
    buffer["byteLength"] = buffer_.bytes().size();
    if (binary) return PackGlb({file_.dump(), buffer_.bytes()});
    buffer["uri"] = "data:application/octet-stream;base64," +
                    absl::Base64Escape(buffer_.bytes());
    return file_.dump() + "\n";
  }

 private:
  // Adds an accessor for the bytes written since the previous one.
  size_t AddAccessor(Json accessor) {
    const size_t index = file_["accessors"].size();
    const size_t begin = std::exchange(viewed_, buffer_.bytes().size());
    file_["bufferViews"].push_back({{"buffer", 0},
                                    {"byteOffset", begin},
                                    {"byteLength", viewed_ - begin}});
    accessor["bufferView"] = index;
    file_["accessors"].push_back(std::move(accessor));
    return index;
  }

  Json file_ = {{"asset", {{"version", "2.0"}, {"generator", "Airlane"}}},
                {"scene", 0}};
  ByteWriter buffer_;
  size_t viewed_ = 0;
};

}  // namespace

absl::StatusOr<std::string> EncodeOverlays(std::vector<Overlay> overlays,
                                           const std::string& extension,
                                           const std::string& engine) {
  const bool is_obj = extension == ".obj";
  if (!is_obj && extension != ".gltf" && extension != ".glb") {
    return absl::InvalidArgumentError(
        "unknown format; expected .gltf, .glb or .obj");
  }
  std::erase_if(overlays, [](const Overlay& overlay) {
    return overlay.mesh.triangles.empty();
  });
  if (overlays.empty()) {
    return absl::InvalidArgumentError("there is nothing to show");
  }
  if (!engine.empty()) {
    AIRLANE_ASSIGN_OR_RETURN(const Frame frame, FrameOfEngine(engine));
    const Transform to_file =
        frame.To(Frame::RightHanded(UpAxis::kY, is_obj ? frame.metres : 1));
    for (Overlay& overlay : overlays) Move(to_file, overlay.mesh);
  }
  if (is_obj) return EncodeObj(overlays);
  GltfWriter writer;
  for (const Overlay& overlay : overlays) writer.Add(overlay);
  return std::move(writer).Finish(extension == ".glb");
}

}  // namespace airlane
