#include "client/import/obj_file.h"

#include <string>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "client/import/text_rows.h"
#include "client/import/triangulate.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

// Statements that add no surface.
constexpr absl::string_view kIgnoredStatements[] = {
    "vt",    "vn",       "vp",       "vc",         "s",         "mg",
    "l",     "p",        "mtllib",   "usemap",     "maplib",    "lod",
    "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj", "cstype",
    "deg",   "curv",     "parm",     "end"};

class ObjReader {
 public:
  // A face may come before its vertices, so they are all read first.
  absl::Status ReadVertex(const TextRows& row) {
    has_objects_ = has_objects_ || row.word(0) == "o";
    if (row.word(0) != "v") return absl::OkStatus();
    AIRLANE_ASSIGN_OR_RETURN(vertices_.emplace_back(), row.Point(1));
    // A weight or a colour may follow.
    for (size_t column = 4; column < row.size(); ++column) {
      AIRLANE_RETURN_IF_ERROR(row.Number(column).status());
    }
    return absl::OkStatus();
  }

  absl::Status ReadRest(const TextRows& row) {
    const absl::string_view keyword = row.word(0);
    if (keyword == "f") return ReadFace(row);
    if (keyword == "v") {
      ++vertices_so_far_;
    } else if (keyword == "o" || keyword == "g" || keyword == "usemtl") {
      Rename(row);
    } else if (!absl::c_linear_search(kIgnoredStatements, keyword)) {
      return row.Error(
          keyword == "surf"
              ? "free-form surfaces are not supported; export polygons"
              : "unknown OBJ statement");
    }
    return absl::OkStatus();
  }

  Model Finish() && {
    EndSurface();
    return std::move(model_);
  }

 private:
  void Rename(const TextRows& row) {
    EndSurface();
    const absl::string_view keyword = row.word(0);
    // Blender writes no `usemtl` for an object that has no material. If that
    // object kept the previous one's material, excluding the material would
    // drop both.
    if (keyword == "o" && names_used_) next_ = {};
    names_used_ = false;
    if (keyword == "usemtl") next_.material = row.Rest(1);
    if (keyword == "g") {
      next_.layers.clear();
      for (size_t i = 1; i < row.size(); ++i) {
        next_.layers.emplace_back(row.word(i));
      }
      if (row.size() > 2) next_.layers.push_back(row.Rest(1));
    }
    if (keyword == "o" ||
        (keyword == "g" && !has_objects_ && row.Rest(1) != node_->name)) {
      node_ = MakeModelNode({row.Rest(1)});
    }
  }

  void EndSurface() {
    if (triangles_.empty()) return;
    names_used_ = true;
    if (model_.objects.empty() || model_.objects.back().node != node_) {
      model_.objects.push_back({node_});
    }
    model_.objects.back().surfaces.emplace_back(next_).triangles =
        ShareTriangles(std::exchange(triangles_, {}));
  }

  absl::Status ReadFace(const TextRows& row) {
    if (row.size() < 4) return row.Error("a face needs three vertices or more");
    polygon_.clear();
    for (size_t column = 1; column < row.size(); ++column) {
      const absl::string_view corner = row.word(column);
      int64_t index = 0;
      if (!absl::SimpleAtoi(corner.substr(0, corner.find('/')), &index)) {
        return row.Error(
            absl::StrCat("expected a vertex number in column ", column + 1));
      }
      if (index < 0) index += vertices_so_far_ + 1;
      if (index < 1 || index > std::ssize(vertices_)) {
        return row.Error("the face names a vertex that does not exist");
      }
      polygon_.push_back(vertices_[static_cast<size_t>(index - 1)]);
    }
    Triangulate(polygon_, triangles_);
    return absl::OkStatus();
  }

  Model model_;
  bool has_objects_ = false;
  std::vector<Vec3> vertices_;
  int64_t vertices_so_far_ = 0;
  std::shared_ptr<const ModelNode> node_ = MakeModelNode();
  Surface next_;  // The material and layers of the surface being read.
  bool names_used_ = false;
  std::vector<Triangle> triangles_;
  std::vector<Vec3> polygon_;
};

// A backslash continues a statement on the next line. The removed line breaks
// are put back after the statement, so that line numbers stay right.
std::string JoinContinuedLines(absl::string_view text) {
  std::string joined;
  joined.reserve(text.size());
  size_t removed_breaks = 0;
  bool in_geometry = false;
  for (size_t i = 0; i < text.size(); ++i) {
    // A comment or a Windows path may also end in a backslash.
    if (joined.empty() || joined.back() == '\n') {
      in_geometry = text[i] == 'v' || text[i] == 'f';
    }
    if (text[i] == '#') in_geometry = false;
    if (in_geometry && text[i] == '\\') {
      const size_t next = text.find_first_not_of(" \t\r", i + 1);
      if (next != absl::string_view::npos && text[next] == '\n') {
        joined += ' ';
        ++removed_breaks;
        i = next;
        continue;
      }
    }
    joined += text[i];
    if (text[i] == '\n') joined.append(std::exchange(removed_breaks, 0), '\n');
  }
  return joined;
}

}  // namespace

absl::StatusOr<Model> ParseObjFile(absl::string_view text) {
  AIRLANE_RETURN_IF_ERROR(CheckIsText(text));
  const std::string joined = JoinContinuedLines(WithoutByteOrderMark(text));
  ObjReader reader;
  for (TextRows rows(joined); rows.Next();) {
    AIRLANE_RETURN_IF_ERROR(reader.ReadVertex(rows));
  }
  for (TextRows rows(joined); rows.Next();) {
    AIRLANE_RETURN_IF_ERROR(reader.ReadRest(rows));
  }
  return std::move(reader).Finish();
}

}  // namespace airlane
