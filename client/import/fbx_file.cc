#include "client/import/fbx_file.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "client/import/assimp_model.h"
#include "client/import/text_rows.h"
#include "engine/base/status_macros.h"
#include "engine/format/bytes.h"

namespace airlane {
namespace {

// assimp silently skips some kinds of object, so this file lists them itself.
struct FbxObject {
  std::string record;  // Such as "Model" or "Deformer".
  std::string name;
  std::string kind;  // Such as "Mesh", "NurbsSurface" or "BlendShapeChannel".
  double deform_percent = 0;
};

constexpr size_t kVersionOffset = 23;
constexpr uint32_t kFirstWideVersion = 7500;

struct FbxRecord {
  absl::string_view name;
  absl::string_view properties;
  size_t first_child;  // Offsets in the file.
  size_t end;
};

// The records of a binary file between two offsets, up to any damaged one.
std::vector<FbxRecord> RecordsIn(absl::string_view file, size_t begin,
                                 size_t end) {
  std::vector<FbxRecord> records;
  const bool is_wide =
      ByteReader(file.substr(kVersionOffset)).Get<uint32_t>() >=
      kFirstWideVersion;
  for (size_t at = begin; at < end;) {
    ByteReader in(file.substr(at, end - at));
    const auto number = [&]() -> size_t {
      return is_wide ? in.Get<uint64_t>() : in.Get<uint32_t>();
    };
    const size_t next = number();
    number();  // The count of its properties.
    const size_t length = number();
    const absl::string_view name = in.GetBytes(in.Get<uint8_t>());
    const absl::string_view properties = in.GetBytes(length);
    if (!in.ok() || next <= at || next > end) break;
    const auto offset = static_cast<size_t>(properties.data() - file.data());
    records.push_back({name, properties, offset + length, next});
    at = next;
  }
  return records;
}

// An object record's properties are an id, a name and a kind. Each starts with
// a letter that gives its type.
FbxObject ObjectOf(absl::string_view file, const FbxRecord& record) {
  ByteReader in(record.properties);
  const auto text = [&] {
    in.Get<char>();
    return in.GetBytes(in.Get<uint32_t>());
  };
  in.GetBytes(1 + sizeof(int64_t));
  const absl::string_view name = text();
  FbxObject object{std::string(record.name),
                   std::string(name.substr(0, name.find('\0'))),
                   std::string(text())};
  for (const auto& child : RecordsIn(file, record.first_child, record.end)) {
    if (child.name != "DeformPercent") continue;
    ByteReader value(child.properties);
    object.deform_percent =
        value.Get<char>() == 'F' ? value.Get<float>() : value.Get<double>();
  }
  return object;
}

// An object starts as: Model: 1234, "Model::Gate", "Mesh" {
std::vector<FbxObject> ListTextObjects(absl::string_view text) {
  std::vector<FbxObject> objects;
  for (TextRows rows(text); rows.Next();) {
    const absl::string_view key = rows.word(0);
    if (key == "DeformPercent:" && !objects.empty()) {
      objects.back().deform_percent = rows.Number(1).value_or(0);
    }
    if (key != "Model:" && key != "Geometry:" && key != "Deformer:") continue;
    const std::vector<absl::string_view> parts =
        absl::StrSplit(rows.line(), '"');
    if (parts.size() < 5) continue;
    const size_t colons = parts[1].find("::");
    objects.push_back({std::string(key.substr(0, key.size() - 1)),
                       std::string(parts[1].substr(
                           colons == absl::string_view::npos ? 0 : colons + 2)),
                       std::string(parts[3])});
  }
  return objects;
}

// For a damaged file, returns the objects that come before the damage.
std::vector<FbxObject> ListBinaryObjects(absl::string_view bytes) {
  constexpr size_t kHeaderBytes = kVersionOffset + sizeof(uint32_t);
  std::vector<FbxObject> objects;
  if (bytes.size() < kHeaderBytes) return objects;
  for (const FbxRecord& section :
       RecordsIn(bytes, kHeaderBytes, bytes.size())) {
    if (section.name != "Objects") continue;
    for (const auto& item :
         RecordsIn(bytes, section.first_child, section.end)) {
      objects.push_back(ObjectOf(bytes, item));
    }
  }
  return objects;
}

size_t CountValues(absl::string_view list) {
  list = absl::StripAsciiWhitespace(list);
  const auto commas = static_cast<size_t>(std::ranges::count(list, ','));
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

// Adds each NURBS, patch or subdivision surface as an object with an error.
// Model records are tried first, because they have the nodes' names. Geometry
// records are used only if no Model record has such a kind.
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
          {.node = MakeModelNode({object.name}),
           .error = absl::InvalidArgumentError(
               absl::StrCat("it is a ", object.kind,
                            ", which has no polygons; convert it to a mesh"))});
    }
  }
}

}  // namespace

absl::StatusOr<Model> ParseFbxFile(absl::string_view bytes) {
  const bool is_binary = absl::StartsWith(bytes, "Kaydara FBX Binary");
  if (!is_binary) {
    AIRLANE_RETURN_IF_ERROR(CheckIsText(bytes));
    AIRLANE_RETURN_IF_ERROR(CheckCounts(bytes));
  }
  const std::vector<FbxObject> objects =
      is_binary ? ListBinaryObjects(bytes) : ListTextObjects(bytes);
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
