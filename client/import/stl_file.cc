#include "client/import/stl_file.h"

#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "client/import/text_rows.h"
#include "client/import/triangulate.h"
#include "engine/base/status_macros.h"
#include "engine/format/bytes.h"

namespace airlane {
namespace {

constexpr size_t kTitleBytes = 80;
constexpr size_t kTriangleBytes = 50;

absl::StatusOr<Model> ParseBinary(absl::string_view bytes) {
  ByteReader in(bytes);
  in.GetBytes(kTitleBytes);
  const size_t count = in.Get<uint32_t>();
  const size_t size = kTitleBytes + sizeof(uint32_t) + count * kTriangleBytes;
  // Some exporters pad the end.
  if (bytes.size() < size || bytes.size() - size >= kTriangleBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("a binary STL of ", count, " triangles has ", size,
                     " bytes, but this has ", bytes.size(),
                     "; it is cut short, or is UTF-16 text, or is no STL"));
  }
  std::vector<Triangle> triangles(count);
  for (Triangle& triangle : triangles) {
    in.Get<glm::vec3>();  // The normal.
    for (Vec3& corner : triangle.corners) corner = Vec3(in.Get<glm::vec3>());
    in.Get<uint16_t>();
  }
  return Model::Of(std::move(triangles));
}

class TextReader {
 public:
  absl::Status Read(const TextRows& row) {
    const std::string keyword = absl::AsciiStrToLower(row.word(0));
    if (keyword == "vertex") {
      if (row.size() > 4) return row.Error("expected three numbers");
      AIRLANE_ASSIGN_OR_RETURN(polygon_.emplace_back(), row.Point(1));
    } else if (keyword == "endloop") {
      if (polygon_.size() < 3) return row.Error("a facet needs three vertices");
      Triangulate(std::exchange(polygon_, {}), triangles_);
    } else if (!polygon_.empty()) {
      return row.Error("expected `vertex` or `endloop`");
    } else if (keyword == "solid" || keyword == "endsolid") {
      EndSolid();
      name_ = row.Rest(1);
      in_solid_ = keyword == "solid";
    } else if (keyword != "facet" && keyword != "outer" &&
               keyword != "endfacet" && keyword != "color") {
      return row.Error("unknown STL statement");
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Model> Finish() && {
    if (in_solid_ || !triangles_.empty() || !polygon_.empty()) {
      return absl::InvalidArgumentError(
          "the file ends before `endsolid`, so it may be cut short");
    }
    return std::move(model_);
  }

 private:
  void EndSolid() {
    if (triangles_.empty()) return;
    model_.objects.push_back(
        Model::Of(std::exchange(triangles_, {}), name_).objects.front());
  }

  Model model_;
  std::string name_;
  bool in_solid_ = false;
  std::vector<Triangle> triangles_;
  std::vector<Vec3> polygon_;
};

}  // namespace

// A binary file's title may start with "solid" too, so zero bytes tell the two
// apart.
absl::StatusOr<Model> ParseStlFile(absl::string_view bytes) {
  if (!CheckIsText(bytes).ok()) return ParseBinary(bytes);
  TextReader reader;
  for (TextRows rows(bytes); rows.Next();) {
    AIRLANE_RETURN_IF_ERROR(reader.Read(rows));
  }
  return std::move(reader).Finish();
}

}  // namespace airlane
