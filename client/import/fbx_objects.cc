#include "client/import/fbx_objects.h"

#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "client/import/text_rows.h"
#include "engine/format/bytes.h"

namespace airlane {
namespace {

constexpr size_t kVersionOffset = 23;
constexpr uint32_t kFirstWideVersion = 7500;

struct Record {
  absl::string_view name;
  absl::string_view properties;
  size_t first_child;  // Offsets in the file.
  size_t end;
};

void ForEachRecord(absl::string_view file, size_t begin, size_t end,
                   absl::FunctionRef<void(const Record&)> visit) {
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
    if (!in.ok() || next <= at || next > end) return;
    visit({name, properties,
           static_cast<size_t>(properties.data() - file.data()) + length,
           next});
    at = next;
  }
}

// Its properties are an id, a name and a kind, each after a letter for its
// type.
FbxObject ObjectOf(absl::string_view file, const Record& record) {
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
  ForEachRecord(file, record.first_child, record.end, [&](const Record& child) {
    if (child.name != "DeformPercent") return;
    ByteReader value(child.properties);
    object.deform_percent =
        value.Get<char>() == 'F' ? value.Get<float>() : value.Get<double>();
  });
  return object;
}

// An object starts as: Model: 1234, "Model::Gate", "Mesh" {
std::vector<FbxObject> ListText(absl::string_view text) {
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

}  // namespace

bool IsBinaryFbx(absl::string_view bytes) {
  return absl::StartsWith(bytes, "Kaydara FBX Binary");
}

std::vector<FbxObject> ListFbxObjects(absl::string_view bytes) {
  if (!IsBinaryFbx(bytes)) return ListText(bytes);
  constexpr size_t kHeaderBytes = kVersionOffset + sizeof(uint32_t);
  std::vector<FbxObject> objects;
  if (bytes.size() < kHeaderBytes) return objects;
  ForEachRecord(bytes, kHeaderBytes, bytes.size(), [&](const Record& section) {
    if (section.name != "Objects") return;
    ForEachRecord(bytes, section.first_child, section.end,
                  [&](const Record& record) {
                    objects.push_back(ObjectOf(bytes, record));
                  });
  });
  return objects;
}

}  // namespace airlane
