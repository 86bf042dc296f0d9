#include "client/import/gltf_mesh.h"

#include <draco/compression/decode.h>

#include <memory>
#include <numeric>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/import/skin_blend.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

using Json = nlohmann::json;

enum Mode { kTriangles = 4, kStrip = 5, kFan = 6 };

class Primitive {
 public:
  Primitive(GltfData& data, const Json& json)
      : data_(data),
        json_(json),
        draco_json_(ExtensionIn(json, "KHR_draco_mesh_compression")) {}

  absl::StatusOr<std::vector<Triangle>> Read(const MeshPose& pose) && {
    if (draco_json_ != nullptr) AIRLANE_RETURN_IF_ERROR(Decompress());
    AIRLANE_ASSIGN_OR_RETURN(const Numbers positions, Attribute("POSITION", 3));
    for (size_t i = 0; i < positions.size(); i += 3) {
      vertices_.emplace_back(positions[i], positions[i + 1], positions[i + 2]);
    }
    AIRLANE_RETURN_IF_ERROR(Morph(pose.morph_weights));
    if (!pose.joints.empty()) AIRLANE_RETURN_IF_ERROR(Skin(pose.joints));
    AIRLANE_ASSIGN_OR_RETURN(const Numbers indices, Indices());
    return Assemble(indices);
  }

 private:
  absl::Status Decompress() {
    AIRLANE_ASSIGN_OR_RETURN(const absl::string_view bytes,
                             data_.View(draco_json_->at("bufferView")));
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    auto mesh = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!mesh.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat("its Draco compression is damaged: ",
                       mesh.status().error_msg_string()));
    }
    draco_ = std::move(mesh).value();
    return absl::OkStatus();
  }

  absl::StatusOr<Numbers> Attribute(const std::string& name, size_t width) {
    const size_t accessor = json_.at("attributes").at(name);
    if (draco_ == nullptr || !draco_json_->at("attributes").contains(name)) {
      const Json& json = data_.file().at("accessors").at(accessor);
      if (json.contains("bufferView") || json.contains("sparse")) {
        return data_.Read(accessor, width);
      }
      return absl::InvalidArgumentError(absl::StrCat(
          "its ", name,
          " is stored in a way that is not supported; export it uncompressed"));
    }
    const draco::PointAttribute* attribute =
        draco_->GetAttributeByUniqueId(draco_json_->at("attributes").at(name));
    if (attribute == nullptr || attribute->num_components() != width) {
      return absl::InvalidArgumentError(
          absl::StrCat("its Draco data has no ", name));
    }
    // Draco itself scales the attributes that it knows to be normalized.
    const double divisor =
        attribute->normalized() ? 1 : data_.DivisorOf(accessor);
    Numbers numbers(draco_->num_points() * width);
    for (draco::PointIndex i(0); i < draco_->num_points(); ++i) {
      attribute->ConvertValue(attribute->mapped_index(i),
                              &numbers[i.value() * width]);
    }
    for (double& number : numbers) number /= divisor;
    return numbers;
  }

  absl::Status CheckForEachVertex(const Numbers& numbers, size_t width) const {
    if (numbers.size() == width * vertices_.size()) return absl::OkStatus();
    return absl::InvalidArgumentError("its attributes differ in length");
  }

  absl::Status Morph(const Numbers& weights) {
    const Json targets = json_.value("targets", Json::array());
    for (size_t i = 0; i < std::min(weights.size(), targets.size()); ++i) {
      if (weights[i] == 0 || !targets[i].contains("POSITION")) continue;
      AIRLANE_ASSIGN_OR_RETURN(const Numbers moves,
                               data_.Read(targets[i]["POSITION"], 3));
      AIRLANE_RETURN_IF_ERROR(CheckForEachVertex(moves, 3));
      for (size_t v = 0; v < vertices_.size(); ++v) {
        vertices_[v] +=
            weights[i] * Vec3(moves[3 * v], moves[3 * v + 1], moves[3 * v + 2]);
      }
    }
    return absl::OkStatus();
  }

  absl::Status Skin(std::span<const Transform> joints) {
    SkinBlend blend(vertices_);
    for (int set = 0;
         json_["attributes"].contains(absl::StrCat("JOINTS_", set)); ++set) {
      AIRLANE_ASSIGN_OR_RETURN(const Numbers which,
                               Attribute(absl::StrCat("JOINTS_", set), 4));
      AIRLANE_ASSIGN_OR_RETURN(const Numbers weights,
                               Attribute(absl::StrCat("WEIGHTS_", set), 4));
      AIRLANE_RETURN_IF_ERROR(CheckForEachVertex(which, 4));
      AIRLANE_RETURN_IF_ERROR(CheckForEachVertex(weights, 4));
      for (size_t i = 0; i < which.size(); ++i) {
        if (weights[i] == 0) continue;
        if (!(which[i] >= 0 && which[i] < static_cast<double>(joints.size()))) {
          return absl::InvalidArgumentError(
              "a vertex names a joint that does not exist");
        }
        blend.Add(i / 4, joints[static_cast<size_t>(which[i])], weights[i]);
      }
    }
    vertices_ = blend.Posed(joints.front());
    return absl::OkStatus();
  }

  absl::StatusOr<Numbers> Indices() {
    if (draco_ == nullptr && json_.contains("indices")) {
      return data_.Read(json_["indices"], 1);
    }
    Numbers indices;
    if (draco_ == nullptr) {
      indices.resize(vertices_.size());
      std::iota(indices.begin(), indices.end(), 0);
      return indices;
    }
    for (draco::FaceIndex i(0); i < draco_->num_faces(); ++i) {
      for (const draco::PointIndex& corner : draco_->face(i)) {
        indices.push_back(corner.value());
      }
    }
    return indices;
  }

  absl::StatusOr<std::vector<Triangle>> Assemble(const Numbers& indices) const {
    const int mode =
        draco_ != nullptr ? kTriangles : json_.value("mode", int{kTriangles});
    if (mode == kTriangles && indices.size() % 3 != 0) {
      return absl::InvalidArgumentError("its last face is cut short");
    }
    for (const double index : indices) {
      if (!(index >= 0 && index < static_cast<double>(vertices_.size()))) {
        return absl::InvalidArgumentError(
            "a face names a vertex that does not exist");
      }
    }
    const auto at = [&](size_t i) {
      return vertices_[static_cast<size_t>(indices[i])];
    };
    std::vector<Triangle> triangles;
    for (size_t i = 0; i + 2 < indices.size();
         i += mode == kTriangles ? 3 : 1) {
      const size_t flip = mode == kStrip ? i % 2 : 0;
      triangles.push_back(
          {{at(mode == kFan ? 0 : i), at(i + 1 + flip), at(i + 2 - flip)}});
    }
    return triangles;
  }

  GltfData& data_;
  const Json& json_;
  const Json* draco_json_;
  std::unique_ptr<draco::Mesh> draco_;
  std::vector<Vec3> vertices_;
};

std::string MaterialOf(const Json& file, const Json& primitive) {
  const Json index = primitive.value("material", Json());
  const auto materials = file.find("materials");
  return index.is_number_unsigned() && materials != file.end() &&
                 materials->is_array() && index < materials->size()
             ? NameOf((*materials)[index.get<size_t>()])
             : "";
}

}  // namespace

absl::StatusOr<std::vector<Surface>> ReadGltfMesh(GltfData& data, size_t mesh,
                                                  const MeshPose& pose) {
  const Json& json = data.file().at("meshes").at(mesh);
  std::vector<Surface> surfaces;
  for (const Json& primitive : json.at("primitives")) {
    if (primitive.value("mode", int{kTriangles}) < kTriangles ||
        !primitive.at("attributes").contains("POSITION")) {
      continue;
    }
    AIRLANE_ASSIGN_OR_RETURN(std::vector<Triangle> triangles,
                             Primitive(data, primitive).Read(pose));
    surfaces.push_back({ShareTriangles(std::move(triangles)),
                        MaterialOf(data.file(), primitive), NameOf(json)});
  }
  return surfaces;
}

std::string NameOf(const Json& object) {
  const auto name = object.find("name");
  return name != object.end() && name->is_string() ? name->get<std::string>()
                                                   : "";
}

}  // namespace airlane
