#include "client/import/fbx_file.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "client/import/assimp_model.h"
#include "client/import/fbx_objects.h"
#include "client/import/text_rows.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

size_t CountValues(absl::string_view list) {
  list = absl::StripAsciiWhitespace(list);
  const auto commas =
      static_cast<size_t>(std::count(list.begin(), list.end(), ','));
  return list.empty() || list.back() == ',' ? commas : commas + 1;
}

absl::Status CheckCounts(absl::string_view text) {
  for (TextRows rows(text); rows.Next();) {
    size_t expected = 0;
    size_t found = 0;
    if (rows.word(0) == "Vertices:" && rows.size() == 3 &&
        absl::SimpleAtoi(rows.word(1).substr(1), &expected)) {
      found = CountValues(rows.unread().substr(0, rows.unread().find('}')));
    } else if (rows.word(0) == "P:" &&
               absl::StartsWith(rows.Rest(1), "\"Lcl ")) {
      expected = 3;
      const std::string row = rows.Rest(0);
      found = CountValues(row.substr(row.rfind('"'))) - 1;
    }
    if (found > expected && expected > 0) {
      return rows.Error(absl::StrCat("expected ", expected,
                                     " numbers, such as 1.5, but there are ",
                                     found));
    }
  }
  return absl::OkStatus();
}

// As flawed objects, which have their nodes' names if those tell their kind.
void AddCurvedSurfaces(const std::vector<FbxObject>& objects, Model& model) {
  constexpr absl::string_view kCurved[] = {
      "Nurb", "Nurbs", "NurbsSurface", "Patch", "Subdiv", "TrimNurbsSurface"};
  const size_t before = model.objects.size();
  for (const absl::string_view record : {"Model", "Geometry"}) {
    if (model.objects.size() > before) return;
    for (const FbxObject& object : objects) {
      if (object.record != record ||
          std::ranges::count(kCurved, object.kind) == 0) {
        continue;
      }
      model.objects.push_back(
          {.node = std::make_shared<const ModelNode>(ModelNode{object.name}),
           .flaw = absl::InvalidArgumentError(
               absl::StrCat("it is a ", object.kind,
                            ", which has no polygons; convert it to a mesh"))});
    }
  }
}

}  // namespace

absl::StatusOr<Model> ParseFbxFile(absl::string_view bytes) {
  if (!IsBinaryFbx(bytes)) {
    AIRLANE_RETURN_IF_ERROR(CheckIsText(bytes));
    AIRLANE_RETURN_IF_ERROR(CheckCounts(bytes));
  }
  const std::vector<FbxObject> objects = ListFbxObjects(bytes);
  std::vector<std::string> weighted_shapes;
  for (const FbxObject& object : objects) {
    if (object.deform_percent != 0) weighted_shapes.push_back(object.name);
  }
  AIRLANE_ASSIGN_OR_RETURN(
      Model model,
      ReadWithAssimp(WithoutByteOrderMark(bytes), "fbx", {}, weighted_shapes));
  AddCurvedSurfaces(objects, model);
  return model;
}

}  // namespace airlane
