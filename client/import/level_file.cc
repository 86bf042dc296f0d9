#include "client/import/level_file.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/import/level_builder.h"
#include "client/import/model_file.h"
#include "client/import/voxel_file.h"
#include "engine/bake/layout.h"
#include "engine/base/status_macros.h"
#include "engine/format/file.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

// An Unreal landscape at its default scale of 100.
constexpr double kUnrealSpacing = 100;
constexpr std::array<double, 2> kUnrealHeights = {-25'600,
                                                  25'600 - 100.0 / 128};

// Warn if a float's step at a file's coordinates is above this fraction of a
// voxel.
constexpr double kWantedPrecision = 1.0 / 16;

PartReport ReportOn(const std::string& file, const SurfaceDecision& decision) {
  constexpr const char* kUses[] = {"left out", "surface", "solid where closed",
                                   "hull"};
  std::string path = decision.object->node->name;
  for (auto node = decision.object->node->parent; node != nullptr;
       node = node->parent) {
    path = absl::StrCat(node->name, "/", path);
  }
  return {file,
          path,
          decision.surface->material,
          decision.names.layers,
          decision.surface->triangles->size(),
          kUses[static_cast<size_t>(decision.use)],
          decision.reason};
}

// The largest absolute coordinate of the used triangles' first corners,
// measured from the file's own origin.
double FarthestCoordinate(std::span<const SurfaceDecision> model) {
  double farthest = 0;
  for (const SurfaceDecision& decision : model) {
    if (decision.use == SurfaceDecision::Use::kNone) continue;
    for (const Triangle& triangle : *decision.surface->triangles) {
      farthest = std::max(
          farthest, MaxComponent(glm::abs(Apply(decision.object->transform,
                                                triangle.corners[0]))));
    }
  }
  return farthest;
}

class SceneImport {
 public:
  SceneImport(const Scene& scene,
              const std::function<void(const PartReport&)>& report)
      : scene_(scene),
        report_(report),
        up_(scene.up),
        filter_(scene.include, scene.exclude) {}

  absl::StatusOr<ImportedLevel> Run() && {
    AIRLANE_RETURN_IF_ERROR(FindEngine());
    for (const SceneSource& source : scene_.files) {
      const std::string name = source.path.string();
      AIRLANE_ASSIGN_OR_RETURN(const LevelFormat format,
                               InContext(name, FormatOf(source.path)));
      AIRLANE_ASSIGN_OR_RETURN(std::string bytes, ReadFile(source.path));
      AIRLANE_RETURN_IF_ERROR(
          InContext(name, Add(source, format, std::move(bytes))));
    }
    for (const SceneShape& shape : scene_.shapes) {
      if (KeepsSolid("", shape.name, shape.layer)) {
        if (!shape.name.empty()) {
          out_.level.objects.push_back(
              {.name = shape.name, .solids = {out_.level.solids.size(), 1}});
        }
        out_.level.solids.push_back(shape.solid);
      }
    }
    for (const std::string& pattern : filter_.Unmatched()) {
      Warn(pattern + " matches nothing; --explain lists the names");
    }
    if (left_out_any_ && out_.level.Bounds().empty()) {
      Warn("all of the geometry is left out; --explain says why");
    }

    out_.level.up = up_.value_or(UpAxis::kY);
    out_.level.engine = scene_.engine;
    out_.degenerate_triangles = builder_.degenerate_triangles();
    out_.level.units = units_;
    const BakeOptions& options = out_.options;
    WarnAboutFloatPrecision(options.voxel_size
                                ? *options.voxel_size
                                : ChooseVoxelSize(out_.level, options));
    return std::move(out_);
  }

 private:
  void Warn(const std::string& message) const { scene_.options.Warn(message); }

  absl::Status FindEngine() {
    if (scene_.engine.empty()) return absl::OkStatus();
    AIRLANE_ASSIGN_OR_RETURN(const Frame frame, FrameOfEngine(scene_.engine));
    if (up_.value_or(frame.up()) != frame.up()) {
      return absl::InvalidArgumentError(
          absl::StrCat("engine ", scene_.engine, " works in ", ToString(frame),
                       ", so leave out the up axis; --file-up gives a file's"));
    }
    engine_ = frame;
    up_ = frame.up();
    return absl::OkStatus();
  }

  absl::Status Add(const SceneSource& source, LevelFormat format,
                   std::string bytes) {
    if (format == LevelFormat::kVoxels) {
      AIRLANE_ASSIGN_OR_RETURN(const VoxelModel voxels, ParseVoxelFile(bytes));
      if (!KeepsSolid(source.path.string(), source.path.stem().string(),
                      source.layer)) {
        return absl::OkStatus();
      }
      for (const Instance& instance : source.instances) {
        AIRLANE_RETURN_IF_ERROR(builder_.Add(voxels, instance));
      }
      return absl::OkStatus();
    }
    if (format != LevelFormat::kMesh) {
      AIRLANE_ASSIGN_OR_RETURN(const Model terrain,
                               ReadTerrain(source, format, bytes));
      return Place(source, terrain, Transform(1), Collision::kRender, false);
    }
    AIRLANE_ASSIGN_OR_RETURN(
        const Model model,
        ParseMeshFile(source.path, std::exchange(bytes, {})));
    const Collision collision = source.collision.value_or(scene_.collision);
    if (PrefersProxies(collision) && !HasProxies(model)) {
      Warn(source.path.string() +
           " has no collision proxy, such as UCX_Rock or Rock-colonly");
    }
    return Place(source, model, ToWorld(source, model), collision,
                 source.fill.value_or(scene_.fill));
  }

  bool KeepsSolid(const std::string& file, const std::string& name,
                  const std::string& layer) {
    Names names{.nodes = {name}};
    if (!layer.empty()) names.layers = {layer};
    const std::optional<Rejection> rejection = filter_.Rejects(names);
    if (report_) {
      report_({file, name, "", names.layers, 0,
               rejection ? "left out" : "solid",
               rejection ? rejection->reason : ""});
    }
    left_out_any_ = left_out_any_ || rejection;
    return !rejection;
  }

  absl::StatusOr<Model> ReadTerrain(const SceneSource& source,
                                    LevelFormat format,
                                    absl::string_view bytes) {
    const HeightmapLayout& layout = source.heightmap;
    AIRLANE_ASSIGN_OR_RETURN(const Heightmap heights,
                             format == LevelFormat::kPngHeightmap
                                 ? ParsePngHeightmap(bytes)
                                 : ParseRawHeightmap(bytes, layout));
    const bool unreal = scene_.engine == "unreal";
    if (!layout.height_range && !unreal) {
      return absl::InvalidArgumentError(
          "a heightmap does not say how high it is; give the heights of its "
          "lowest and highest possible samples with --height-range, or "
          "height_range in a scene");
    }
    const double spacing = layout.spacing.value_or(unreal ? kUnrealSpacing : 1);
    AIRLANE_RETURN_IF_ERROR(CheckPositive("spacing", spacing));
    up_ = up_.value_or(UpAxis::kY);
    return Model::Of(
        heights.ToTriangles(spacing,
                            layout.height_range.value_or(kUnrealHeights), *up_),
        source.path.stem().string());
  }

  Transform ToWorld(const SceneSource& source, const Model& model) {
    const std::string name = source.path.string();
    if (source.file_up && (model.frame || !engine_)) {
      Warn(absl::StrCat("the up axis given for ", name, " is ignored, because ",
                        model.frame ? "the file declares its own"
                                    : "nothing is turned without an engine"));
    }
    if (engine_) {
      const bool z_up =
          scene_.engine == "blender" && ExtensionOf(source.path) != ".obj";
      const UpAxis up = source.file_up.value_or(z_up ? UpAxis::kZ : UpAxis::kY);
      return model.frame.value_or(Frame::RightHanded(up, engine_->metres))
          .To(*engine_);
    }
    if (!model.frame) return Transform(1);
    if (units_.metres == 0) {
      units_.metres = model.frame->metres;
      units_.axes = model.frame->axes;
      up_ = up_.value_or(model.frame->up());
      if (model.frame->metres != 1 || model.frame->up() != up_) {
        Warn(absl::StrCat(name, " is in ", ToString(*model.frame),
                          ", and stays so; --engine converts it"));
      }
    }
    const Frame world{units_.metres, units_.axes};
    return *model.frame == world ? Transform(1) : model.frame->To(world);
  }

  absl::Status Place(const SceneSource& source, const Model& model,
                     const Transform& to_world, Collision collision,
                     bool fill) {
    const std::string name = source.path.string();
    const std::vector<SurfaceDecision> decisions = DecideSurfaces(
        model, {collision, fill, source.layer, scene_.engine}, filter_);
    for (const SurfaceDecision& decision : decisions) {
      left_out_any_ =
          left_out_any_ || decision.use == SurfaceDecision::Use::kNone;
      if (report_) report_(ReportOn(name, decision));
    }
    if (std::ranges::any_of(decisions, &SurfaceDecision::is_unused_proxy)) {
      Warn(name +
           " has collision proxies, which are left out; --collision all uses "
           "them");
    }
    if (std::ranges::any_of(decisions, &SurfaceDecision::is_hidden)) {
      Warn(name +
           " has hidden meshes, which are left out; --explain lists them. To "
           "make one block, show it or end its name in -colonly");
    }
    for (const std::string& warning : model.warnings) {
      Warn(absl::StrCat(name, ": ", warning));
    }

    std::vector<Transform> placements;
    double scale = 0;
    for (const Instance& instance : source.instances) {
      placements.push_back(TransformOf(instance.scale, instance.pose) *
                           to_world);
      scale = std::max(scale, MaxComponent(glm::abs(instance.scale)) *
                                  glm::length(to_world[0]));
    }
    float_steps_.emplace_back(name, FarthestCoordinate(decisions) * scale *
                                        std::numeric_limits<float>::epsilon());
    return builder_.Add(decisions, placements);
  }

  void WarnAboutFloatPrecision(double voxel_size) const {
    for (const Volume& volume : scene_.options.plan.volumes) {
      if (volume.voxel_size > 0) {
        voxel_size = std::min(voxel_size, volume.voxel_size);
      }
    }
    for (const auto& [name, step] : float_steps_) {
      if (voxel_size <= 0 || step <= kWantedPrecision * voxel_size) continue;
      Warn(absl::StrFormat(
          "%s lies so far from its origin that floats hold it only to about "
          "%s, and a voxel is %s; its walls may have moved. Export it near the "
          "origin, and place it with --offset",
          name, FormatNumber(std::stod(absl::StrFormat("%.2g", step))),
          FormatNumber(voxel_size)));
    }
  }

  const Scene& scene_;
  const std::function<void(const PartReport&)>& report_;
  std::optional<UpAxis> up_;
  NameFilter filter_;
  ImportedLevel out_{{}, scene_.options};
  LevelBuilder builder_{out_.level, out_.options.filled};
  std::optional<Frame> engine_;
  Units units_ = scene_.units;
  std::vector<std::pair<std::string, double>> float_steps_;  // In world units.
  bool left_out_any_ = false;
};

}  // namespace

absl::StatusOr<ImportedLevel> ImportScene(
    const Scene& scene, const std::function<void(const PartReport&)>& report) {
  return SceneImport(scene, report).Run();
}

absl::StatusOr<Instance> Placement::ToInstance() const {
  AIRLANE_RETURN_IF_ERROR(CheckPositive("scale", scale));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("offset", offset));
  return Instance{Vec3(scale), {offset}};
}

absl::StatusOr<Level> ReadLevel(const std::filesystem::path& path,
                                const Placement& placement) {
  AIRLANE_ASSIGN_OR_RETURN(const Instance instance, placement.ToInstance());
  AIRLANE_ASSIGN_OR_RETURN(ImportedLevel imported,
                           ImportScene({.files = {{path, {instance}}}}));
  return std::move(imported.level);
}

}  // namespace airlane
