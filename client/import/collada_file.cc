#include "client/import/collada_file.h"

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>
#include <sstream>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "client/import/assimp_model.h"
#include "client/import/level_limits.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

std::string TargetOf(const pugi::xml_attribute& url) {
  return std::string(absl::StripPrefix(url.value(), "#"));
}

// assimp gives a mesh that has no material the one whose id sorts first, so
// excluding that material by name would drop the mesh too. This adds a default
// material with the id "!", which sorts first.
void AddDefaultMaterial(pugi::xml_node root) {
  root.prepend_child("library_effects")
      .append_child("effect")
      .append_attribute("id") = "!effect";
  pugi::xml_node material =
      root.prepend_child("library_materials").append_child("material");
  material.append_attribute("id") = "!";
  material.append_attribute("name") = kNoMaterial;
  material.append_child("instance_effect").append_attribute("url") = "#!effect";
}

// Likewise, assimp gives an unbound material symbol the instance's first
// binding, so this adds a default one.
void BindDefaultMaterial(pugi::xml_node instance) {
  pugi::xml_node binding = instance.child("bind_material")
                               .child("technique_common")
                               .append_child("instance_material");
  binding.append_attribute("symbol") = "!";
  binding.append_attribute("target") = "#!";
}

class ColladaCleaner {
 public:
  explicit ColladaCleaner(absl::string_view text) : text_(text) {}

  absl::StatusOr<Model> Run() && {
    if (const pugi::xml_parse_result parsed =
            document_.load_buffer(text_.data(), text_.size());
        !parsed) {
      return ErrorAt(parsed.offset, parsed.description());
    }
    pugi::xml_node root = document_.child("COLLADA");
    if (root.empty()) {
      return absl::InvalidArgumentError("it has no <COLLADA> element");
    }
    AIRLANE_ASSIGN_OR_RETURN(const Frame frame, ReadFrame(root.child("asset")));
    AIRLANE_RETURN_IF_ERROR(Clean(root, 0));
    for (const auto& scene :
         root.select_nodes("library_visual_scenes/visual_scene")) {
      AIRLANE_RETURN_IF_ERROR(CountNodes(scene.node(), 0));
    }
    AddDefaultMaterial(root);
    std::ostringstream clean;
    document_.save(clean, "", pugi::format_raw);
    AIRLANE_ASSIGN_OR_RETURN(
        Model model,
        ReadWithAssimp(clean.str(), "dae", notes_, weighted_shapes_));
    model.frame = frame;
    return model;
  }

 private:
  absl::Status ErrorAt(ptrdiff_t offset, absl::string_view problem) const {
    const absl::string_view before =
        text_.substr(0, static_cast<size_t>(std::max<ptrdiff_t>(offset, 0)));
    return absl::InvalidArgumentError(absl::StrCat(
        "line ", 1 + std::count(before.begin(), before.end(), '\n'), ": ",
        problem));
  }

  absl::StatusOr<Frame> ReadFrame(const pugi::xml_node& asset) const {
    const pugi::xml_node unit = asset.child("unit");
    double metres = 0;
    if (!absl::SimpleAtod(unit.attribute("meter").as_string("1"), &metres) ||
        !std::isnormal(metres) || metres < 0) {
      return ErrorAt(unit.offset_debug(),
                     "expected a positive number, such as 0.01, for `meter`");
    }
    const absl::string_view up =
        absl::StripAsciiWhitespace(asset.child_value("up_axis"));
    if (up == "X_UP") {
      return Frame{metres, {Vec3(0, 1, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1)}};
    }
    return Frame::RightHanded(up == "Z_UP" ? UpAxis::kZ : UpAxis::kY, metres);
  }

  absl::Status Clean(pugi::xml_node element, size_t depth) {
    if (depth > limits::kNesting + 8) return NestedTooDeep();
    const absl::string_view name = element.name();
    if (name == "ph") {
      return ErrorAt(element.offset_debug(),
                     "polygons with holes are not supported; export triangles");
    }
    if (name == "brep") {
      return ErrorAt(element.offset_debug(),
                     "curved surfaces are not supported; export triangles");
    }
    if (name == "instance_geometry" || name == "instance_controller") {
      if (element.attribute("url").value()[0] != '#') {
        return ErrorAt(element.offset_debug(),
                       "the geometry to instance is not in this file");
      }
      BindDefaultMaterial(element);
    }
    // If a material's id equals a symbol, assimp uses that material instead of
    // the one bound to the symbol. A prefix keeps symbols and ids apart.
    for (const char* key : {"material", "symbol"}) {
      pugi::xml_attribute symbol = element.attribute(key);
      symbol = absl::StrCat("#", symbol.value()).c_str();
    }
    if (name == "node") NoteNode(element);
    if (name == "effect") element.remove_children();
    if (name == "mesh") {
      positions_ =
          TargetOf(element.child("vertices")
                       .find_child_by_attribute("input", "semantic", "POSITION")
                       .attribute("source"));
    }
    if (name == "morph") NoteMorph(element);
    if (name == "float_array") {
      const pugi::xml_node source = element.parent();
      return CleanNumbers(
          element, source.attribute("id").value() == positions_ ||
                       absl::string_view(source.parent().name()) == "skin");
    }
    if (lists_of_numbers_.contains(name)) return CleanNumbers(element, true);

    for (pugi::xml_node next = element.first_child(); !next.empty();) {
      const pugi::xml_node child = std::exchange(next, next.next_sibling());
      if (unneeded_.contains(child.name())) {
        element.remove_child(child);
      } else {
        AIRLANE_RETURN_IF_ERROR(Clean(child, depth + 1));
      }
    }
    return absl::OkStatus();
  }

  // Adds the morph's targets that have a non-zero weight to weighted_shapes_.
  // Targets are geometries, which assimp identifies by name.
  void NoteMorph(const pugi::xml_node& morph) {
    const auto words_of = [&](const char* semantic,
                              const char* array) -> std::vector<std::string> {
      const std::string id =
          TargetOf(morph.child("targets")
                       .find_child_by_attribute("input", "semantic", semantic)
                       .attribute("source"));
      return absl::StrSplit(
          morph.find_child_by_attribute("source", "id", id.c_str())
              .child_value(array),
          absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
    };
    const std::vector<std::string> targets =
        words_of("MORPH_TARGET", "IDREF_array");
    const std::vector<std::string> weights =
        words_of("MORPH_WEIGHT", "float_array");
    for (size_t i = 0; i < std::min(targets.size(), weights.size()); ++i) {
      if (double weight = 0;
          absl::SimpleAtod(weights[i], &weight) && weight == 0) {
        continue;
      }
      weighted_shapes_.emplace_back(
          document_.child("COLLADA")
              .child("library_geometries")
              .find_child_by_attribute("geometry", "id", targets[i].c_str())
              .attribute("name")
              .as_string(targets[i].c_str()));
    }
  }

  void NoteNode(pugi::xml_node node) {
    const char* id = node.attribute("id").value();
    nodes_by_id_[id] = node;
    notes_.push_back({node.attribute("name").as_string(id),
                      node.attribute("layer").value()});
    node.remove_attribute("name");
    node.append_attribute("name") = NodeNote::KeyOf(notes_.size() - 1).c_str();
  }

  // Checks and rewrites the element's list of numbers. If they are not
  // `needed`, as for normals, they become zeros.
  absl::Status CleanNumbers(pugi::xml_node element, bool needed) const {
    std::string clean;
    size_t count = 0;
    for (const pugi::xml_node part : element.children()) {
      const absl::string_view text = part.value();
      for (const absl::string_view word : absl::StrSplit(
               text, absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty())) {
        double number = 0;
        if (needed && !(absl::SimpleAtod(word, &number) &&
                        std::abs(number) <= limits::kMagnitude)) {
          return ErrorAt(
              part.offset_debug() + (word.data() - text.data()),
              absl::StrCat("expected a finite number, such as 1.5, but got \"",
                           word.substr(0, 40), "\""));
        }
        absl::StrAppendFormat(&clean, "%.10g ", number);
        ++count;
      }
    }
    const auto size = lists_of_numbers_.find(element.name());
    const size_t expected = size == lists_of_numbers_.end()
                                ? element.attribute("count").as_ullong()
                                : size->second;
    if (expected != 0 && count != expected) {
      return ErrorAt(element.offset_debug(),
                     absl::StrCat("<", element.name(), "> has ", count,
                                  " numbers, and should have ", expected));
    }
    element.remove_children();
    element.text() = clean.c_str();
    return absl::OkStatus();
  }

  // Counts nodes with instances expanded, because nested instances can make a
  // small file huge or infinite.
  absl::Status CountNodes(const pugi::xml_node& node, size_t depth) {
    if (depth > limits::kNesting) return NestedTooDeep();
    if (++node_count_ > limits::kLevelObjects) return TooManyNodes();
    for (const pugi::xml_node child : node.children("node")) {
      AIRLANE_RETURN_IF_ERROR(CountNodes(child, depth + 1));
    }
    for (const pugi::xml_node instance : node.children("instance_node")) {
      const auto found = nodes_by_id_.find(TargetOf(instance.attribute("url")));
      if (found == nodes_by_id_.end()) {
        return ErrorAt(instance.offset_debug(),
                       "the node to instance is not in this file");
      }
      AIRLANE_RETURN_IF_ERROR(CountNodes(found->second, depth + 1));
    }
    return absl::OkStatus();
  }

  const absl::flat_hash_set<absl::string_view> unneeded_ = {
      "asset",
      "extra",
      "library_images",
      "library_animations",
      "library_animation_clips",
      "library_cameras",
      "library_lights",
      "instance_camera",
      "instance_light"};

  // The elements that hold numbers, and how many each must have (0 for any).
  const absl::flat_hash_map<absl::string_view, size_t> lists_of_numbers_ = {
      {"p", 0},         {"vcount", 0}, {"matrix", 16},
      {"translate", 3}, {"rotate", 4}, {"scale", 3}};

  absl::string_view text_;
  pugi::xml_document document_;
  // The id of the current mesh's source of vertex positions.
  std::string positions_;
  std::vector<NodeNote> notes_;
  std::vector<std::string> weighted_shapes_;
  absl::flat_hash_map<std::string, pugi::xml_node> nodes_by_id_;
  size_t node_count_ = 0;
};

}  // namespace

absl::StatusOr<Model> ParseColladaFile(absl::string_view text) {
  return ColladaCleaner(text).Run();
}

}  // namespace airlane
