#include "client/import/assimp_model.h"

#include <assimp/config.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <assimp/NullLogger.hpp>
#include <cmath>
#include <glm/matrix.hpp>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "client/import/level_limits.h"
#include "client/import/skin_blend.h"
#include "client/import/triangulate.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

// The relative error of each float that assimp parses or computes.
constexpr double kFloatError = 2.0 / (1 << 24);

// assimp skips geometry that it cannot read, and says so only in its log. This
// logger keeps the first such message.
class DroppedGeometryLog final : public Assimp::NullLogger {
 public:
  explicit DroppedGeometryLog(std::string& first_loss)
      : first_loss_(first_loss) {}

 private:
  void OnWarn(const char* message) override {
    Note(message, {"dropped", "Unable to find geometry", "instanced node",
                   "unrecognized geometry"});
  }
  void OnError(const char* message) override {
    OnWarn(message);
    Note(message, {"FBX-DOM", "FBX-Parser"});
  }
  void Note(const char* message, std::initializer_list<const char*> phrases) {
    for (const char* phrase : phrases) {
      if (first_loss_.empty() && absl::StrContains(message, phrase)) {
        first_loss_ = message;
      }
    }
  }

  std::string& first_loss_;
};

template <typename T>
T MetadataOr(const aiMetadata* metadata, const char* key, T otherwise) {
  if (metadata != nullptr) metadata->Get(key, otherwise);
  return otherwise;
}

absl::StatusOr<Frame> FrameOfFbx(const aiMetadata* settings) {
  Frame frame{.axes = glm::dmat3(0)};
  // The unit is a double or a float, depending on assimp's version.
  frame.metres =
      MetadataOr<double>(settings, "UnitScaleFactor",
                         MetadataOr(settings, "UnitScaleFactor", 1.0F)) /
      100;
  for (int row = 0;
       const std::string key : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    const int axis = MetadataOr(settings, key.c_str(), row);
    if (axis >= 0 && axis < 3) {
      frame.axes[axis][row] = MetadataOr(settings, (key + "Sign").c_str(), 1);
    }
    ++row;
  }
  if (std::abs(glm::determinant(frame.axes)) == 1 && frame.metres > 0) {
    return frame;
  }
  return absl::InvalidArgumentError("the file's axes or unit make no sense");
}

Transform FromAssimp(const aiMatrix4x4& m) {
  return {m.a1, m.b1, m.c1, 0, m.a2, m.b2, m.c2, 0,
          m.a3, m.b3, m.c3, 0, m.a4, m.b4, m.c4, 1};
}

bool AreNear(const glm::dmat3& a, const glm::dmat3& b) {
  return MaxScaleFactor(Transform(a - b)) <=
         1e-4 * MaxScaleFactor(Transform(a));
}

// An FBX node chooses how it inherits its parent's scale, but assimp always
// multiplies the transforms. Returns whether that gives the right result for
// this node. `parent` is in world space.
bool InheritsByMultiplying(const aiNode& node, const glm::dmat3& parent,
                           const glm::dmat3& parent_local,
                           const glm::dmat3& local) {
  enum InheritType { kTurnsBeforeScaling = 0, kPlain = 1, kUnscaled = 2 };
  const int type =
      MetadataOr<int>(node.mMetaData, "InheritType", kTurnsBeforeScaling);
  if (type == kPlain) return true;
  const glm::dmat3 squared_scale = glm::transpose(parent) * parent;
  return AreNear(squared_scale * local, local * squared_scale) &&
         (type != kUnscaled ||
          AreNear(glm::transpose(parent_local) * parent_local, glm::dmat3(1)));
}

class SceneWalk {
 public:
  SceneWalk(const aiScene& scene, std::span<const NodeNote> notes,
            std::span<const std::string> weighted_shapes, bool is_fbx)
      : scene_(scene),
        notes_(notes),
        weighted_shapes_(weighted_shapes),
        is_fbx_(is_fbx) {}

  absl::StatusOr<Model> Run() && {
    for (const aiMesh* mesh : std::span(scene_.mMeshes, scene_.mNumMeshes)) {
      const std::vector<Vec3> vertices = VerticesOf(*mesh);
      AIRLANE_ASSIGN_OR_RETURN(surfaces_.emplace_back(),
                               SurfaceOf(*mesh, vertices));
      double& radius = radii_.emplace_back(0);
      for (const Vec3& vertex : vertices) {
        radius = std::max(radius, glm::length(vertex));
      }
    }
    if (scene_.mRootNode != nullptr) {
      AIRLANE_RETURN_IF_ERROR(Visit(*scene_.mRootNode, {}));
    }
    for (const Skinned& skinned : skinned_) {
      AIRLANE_RETURN_IF_ERROR(PoseSkin(skinned));
    }
    return std::move(model_);
  }

 private:
  // The state that a node inherits from its ancestors.
  struct Inherited {
    std::shared_ptr<const ModelNode> node;
    Transform transform{1};
    size_t depth = 0;
    int roundings = 0;  // How many transforms were read as floats.
    double reach = 0;   // The sum of their translations' lengths.
    absl::Status error;

    // assimp splits an FBX node that has pivots into several nodes. These are
    // the transform of the nearest ancestor that is in the file itself, in
    // world space and relative to its own parent, and the product of the
    // transforms since.
    glm::dmat3 parent{1};
    glm::dmat3 parent_local{1};
    glm::dmat3 since{1};
  };

  // A skinned surface, to be posed once every bone's transform is known.
  struct Skinned {
    size_t object;
    size_t surface;
    const aiMesh* mesh;
  };

  static std::vector<Vec3> VerticesOf(const aiMesh& mesh) {
    std::vector<Vec3> vertices;
    for (const aiVector3D& vertex : std::span(
             mesh.mVertices, mesh.HasPositions() ? mesh.mNumVertices : 0)) {
      vertices.emplace_back(vertex.x, vertex.y, vertex.z);
    }
    return vertices;
  }

  absl::StatusOr<Surface> SurfaceOf(const aiMesh& mesh,
                                    const std::vector<Vec3>& vertices) const {
    std::vector<Triangle> triangles;
    std::vector<Vec3> polygon;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      polygon.clear();
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
        if (index >= vertices.size()) {
          return absl::InvalidArgumentError(
              "a face names a vertex that does not exist");
        }
        polygon.push_back(vertices[index]);
      }
      Triangulate(polygon, triangles);
    }
    const std::string material =
        mesh.mMaterialIndex < scene_.mNumMaterials
            ? scene_.mMaterials[mesh.mMaterialIndex]->GetName().C_Str()
            : "";
    return Surface{ShareTriangles(std::move(triangles)),
                   material == kNoMaterial ? "" : material, mesh.mName.C_Str()};
  }

  absl::Status PoseSkin(const Skinned& skinned) {
    ModelObject& object = model_.objects[skinned.object];
    const aiMesh& mesh = *skinned.mesh;
    const std::vector<Vec3> vertices = VerticesOf(mesh);
    const Transform to_object = glm::inverse(object.transform);
    SkinBlend blend(vertices);
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
      const auto placed = node_transforms_.find(bone->mName.C_Str());
      if (placed == node_transforms_.end()) {
        object.error = absl::InvalidArgumentError(
            "a bone of its skin is not in the scene; export its armature too");
        return absl::OkStatus();
      }
      const Transform joint =
          to_object * placed->second * FromAssimp(bone->mOffsetMatrix);
      for (const aiVertexWeight& each :
           std::span(bone->mWeights, bone->mNumWeights)) {
        if (each.mVertexId < vertices.size()) {
          blend.Add(each.mVertexId, joint, each.mWeight);
        }
      }
    }
    AIRLANE_ASSIGN_OR_RETURN(object.surfaces[skinned.surface],
                             SurfaceOf(mesh, blend.Posed(Transform(1))));
    return absl::OkStatus();
  }

  bool HasWeightedShape(const aiMesh& mesh) const {
    for (const aiAnimMesh* shape :
         std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
      for (const std::string& name : weighted_shapes_) {
        if (absl::StartsWith(shape->mName.C_Str(), name)) return true;
      }
    }
    return false;
  }

  NodeNote NoteOn(const aiNode& node) const {
    absl::string_view name = node.mName.C_Str();
    if (size_t index = 0; absl::ConsumePrefix(&name, "note-") &&
                          absl::SimpleAtoi(name, &index) &&
                          index < notes_.size()) {
      return notes_[index];
    }
    return {node.mName.C_Str(),
            MetadataOr(node.mMetaData, "layer", aiString()).C_Str()};
  }

  absl::Status Visit(const aiNode& node, Inherited here) {
    const NodeNote note = NoteOn(node);
    // From 5.4 on, assimp puts an FBX's axes and unit into the root's
    // transform. Ignore that, because Model::frame already accounts for them.
    const Transform local = is_fbx_ && node.mParent == nullptr
                                ? Transform(1)
                                : FromAssimp(node.mTransformation);
    const bool is_own_root = node.mParent == nullptr && node.mNumMeshes == 0 &&
                             node.mName.C_Str() == note.name;
    if (!is_own_root || local != Transform(1)) {
      ++here.roundings;
      here.reach +=
          MaxScaleFactor(here.transform) * glm::length(Vec3(local[3]));
    }
    here.transform *= local;
    node_transforms_.try_emplace(node.mName.C_Str(), here.transform);
    if (is_fbx_) FollowInheritance(node, glm::dmat3(local), here);
    // assimp makes nodes of its own, for the root and for an FBX's pivots.
    if (!is_own_root && !absl::StrContains(note.name, "$AssimpFbx$")) {
      if (++here.depth > limits::kNesting) return NestedTooDeep();
      here.node = MakeModelNode({note.name, note.layer, here.node});
    }
    if (node.mNumMeshes > 0) AIRLANE_RETURN_IF_ERROR(AddObject(node, here));
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      AIRLANE_RETURN_IF_ERROR(Visit(*child, here));
    }
    return absl::OkStatus();
  }

  static void FollowInheritance(const aiNode& node, const glm::dmat3& local,
                                Inherited& here) {
    const absl::string_view name = node.mName.C_Str();
    // Children do not inherit a geometric transform.
    if (absl::StrContains(name, "$AssimpFbx$_Geometric")) return;
    here.since *= local;
    if (absl::StrContains(name, "$AssimpFbx$")) return;
    if (!InheritsByMultiplying(node, here.parent, here.parent_local,
                               here.since)) {
      here.error = absl::InvalidArgumentError(
          "it inherits a parent's scale in a way that is not supported "
          "(InheritType); apply that scale, or export glTF");
    }
    here.parent_local = std::exchange(here.since, glm::dmat3(1));
    here.parent *= here.parent_local;
  }

  absl::Status AddObject(const aiNode& node, const Inherited& here) {
    if (model_.objects.size() == limits::kLevelObjects) return TooManyNodes();
    ModelObject object{
        here.node != nullptr ? here.node : MakeModelNode(), {}, here.transform};
    double radius = 0;
    for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
      if (mesh >= surfaces_.size()) {
        return absl::InvalidArgumentError(
            "a node names a mesh that does not exist");
      }
      const aiMesh& source = *scene_.mMeshes[mesh];
      if (source.HasBones()) {
        skinned_.push_back(
            {model_.objects.size(), object.surfaces.size(), &source});
      }
      if (HasWeightedShape(source)) {
        object.error = absl::InvalidArgumentError(
            "blend shapes change it, and only those of glTF are read; apply "
            "them, or export glTF");
      }
      object.surfaces.push_back(surfaces_[mesh]);
      radius = std::max(radius, radii_[mesh]);
    }
    object.rounding = here.roundings * kFloatError *
                      (here.reach + MaxScaleFactor(here.transform) * radius) *
                      2;
    object.error.Update(here.error);
    model_.objects.push_back(std::move(object));
    return absl::OkStatus();
  }

  const aiScene& scene_;
  std::span<const NodeNote> notes_;
  std::span<const std::string> weighted_shapes_;
  bool is_fbx_;
  std::vector<Surface> surfaces_;  // By mesh.
  std::vector<double> radii_;
  absl::flat_hash_map<std::string, Transform>
      node_transforms_;  // By node name.
  std::vector<Skinned> skinned_;
  Model model_;
};

}  // namespace

absl::StatusOr<Model> ReadWithAssimp(
    absl::string_view bytes, const char* format,
    std::span<const NodeNote> notes,
    std::span<const std::string> weighted_shapes) {
  std::string loss;
  // NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): assimp owns the log.
  Assimp::DefaultLogger::set(new DroppedGeometryLog(loss));
  const absl::Cleanup delete_log = Assimp::DefaultLogger::kill;
  // NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

  Assimp::Importer importer;
  for (const char* unneeded :
       {AI_CONFIG_IMPORT_FBX_READ_TEXTURES, AI_CONFIG_IMPORT_FBX_READ_CAMERAS,
        AI_CONFIG_IMPORT_FBX_READ_LIGHTS,
        AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS}) {
    importer.SetPropertyBool(unneeded, false);
  }
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  const aiScene* scene =
      importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, format);
  if (scene == nullptr) {
    return absl::InvalidArgumentError(
        absl::StartsWith(importer.GetErrorString(), "No suitable reader") ||
                bytes.empty()
            ? absl::StrCat("it is not a .", format, " file")
            : importer.GetErrorString());
  }
  if (!loss.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("some of its geometry cannot be read: ", loss));
  }
  const bool is_fbx = absl::string_view(format) == "fbx";
  AIRLANE_ASSIGN_OR_RETURN(
      Model model, SceneWalk(*scene, notes, weighted_shapes, is_fbx).Run());
  if (is_fbx) {
    AIRLANE_ASSIGN_OR_RETURN(model.frame, FrameOfFbx(scene->mMetaData));
  }
  return model;
}

}  // namespace airlane
