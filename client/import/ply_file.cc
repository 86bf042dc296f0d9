#include "client/import/ply_file.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "client/import/text_rows.h"
#include "client/import/triangulate.h"
#include "engine/base/status_macros.h"
#include "engine/format/bytes.h"

namespace airlane {
namespace {

struct NumberType {
  absl::string_view name;
  absl::string_view other_name;
  size_t bytes;
  double (*decode)(absl::string_view little_endian);
};

template <typename T>
constexpr NumberType TypeOf(absl::string_view name,
                            absl::string_view other_name) {
  return {name, other_name, sizeof(T), [](absl::string_view bytes) {
            return static_cast<double>(ByteReader(bytes).Get<T>());
          }};
}

constexpr std::array kTypes = {
    TypeOf<int8_t>("char", "int8"),    TypeOf<uint8_t>("uchar", "uint8"),
    TypeOf<int16_t>("short", "int16"), TypeOf<uint16_t>("ushort", "uint16"),
    TypeOf<int32_t>("int", "int32"),   TypeOf<uint32_t>("uint", "uint32"),
    TypeOf<float>("float", "float32"), TypeOf<double>("double", "float64")};

struct Property {
  std::string name;
  const NumberType* type;
  const NumberType* length_type;  // Null unless it is a list.
};

struct Element {
  std::string name;
  int count;
  std::vector<Property> properties{};
};

enum class Encoding { kText, kLittleEndian, kBigEndian };

struct Header {
  Encoding encoding = Encoding::kText;
  std::vector<Element> elements;
};

const NumberType* FindType(absl::string_view name) {
  for (const NumberType& type : kTypes) {
    if (name == type.name || name == type.other_name) return &type;
  }
  return nullptr;
}

absl::Status ReadProperty(const TextRows& row, Header& header) {
  const bool is_list = row.size() == 5 && row.word(1) == "list";
  if (!header.elements.empty() && (is_list || row.size() == 3)) {
    const Property property{std::string(row.word(row.size() - 1)),
                            FindType(row.word(row.size() - 2)),
                            is_list ? FindType(row.word(2)) : nullptr};
    if (property.type != nullptr &&
        is_list == (property.length_type != nullptr)) {
      header.elements.back().properties.push_back(property);
      return absl::OkStatus();
    }
  }
  return row.Error(
      "expected `property TYPE NAME` or `property list TYPE TYPE NAME`, after "
      "an element");
}

absl::StatusOr<Header> ReadHeader(TextRows& rows) {
  if (!rows.Next() || !absl::EqualsIgnoreCase(rows.Rest(0), "ply")) {
    return absl::InvalidArgumentError(
        "the file does not start with `ply`; if it is UTF-16, save it as "
        "UTF-8");
  }
  Header header;
  while (rows.Next()) {
    const absl::string_view keyword = rows.word(0);
    if (keyword == "end_header") return header;
    if (keyword == "property") {
      AIRLANE_RETURN_IF_ERROR(ReadProperty(rows, header));
    } else if (keyword == "element") {
      AIRLANE_ASSIGN_OR_RETURN(const int count, rows.Integer(2));
      if (count < 0) return rows.Error("the count is negative");
      header.elements.push_back({std::string(rows.word(1)), count});
    } else if (rows.Rest(0) == "format binary_little_endian 1.0") {
      header.encoding = Encoding::kLittleEndian;
    } else if (rows.Rest(0) == "format binary_big_endian 1.0") {
      header.encoding = Encoding::kBigEndian;
    } else if (rows.Rest(0) != "format ascii 1.0" &&
               !absl::StartsWith(keyword, "comment") && keyword != "obj_info") {
      return rows.Error("unknown PLY statement");
    }
  }
  return absl::InvalidArgumentError("the file ends before `end_header`");
}

// The numbers that follow the header. In text, each item has a row.
class Values {
 public:
  Values(TextRows& rows, Encoding encoding)
      : rows_(rows), encoding_(encoding), left_(rows.unread()) {}

  absl::Status BeginItem() {
    column_ = 0;
    return encoding_ != Encoding::kText || rows_.Next() ? absl::OkStatus()
                                                        : CutShort();
  }

  // Reads the next number. In text, one that is not `wanted` is skipped without
  // being parsed.
  absl::StatusOr<double> Next(const NumberType& type, bool wanted) {
    if (encoding_ == Encoding::kText) {
      if (wanted || column_ >= rows_.size()) return rows_.Number(column_++);
      ++column_;
      return 0;
    }
    if (left_.size() < type.bytes) return CutShort();
    std::string bytes(left_.substr(0, type.bytes));
    left_.remove_prefix(type.bytes);
    if (encoding_ == Encoding::kBigEndian) std::ranges::reverse(bytes);
    return type.decode(bytes);
  }

  absl::StatusOr<uint32_t> NextBelow(const NumberType& type, double limit,
                                     absl::string_view problem) {
    AIRLANE_ASSIGN_OR_RETURN(const double value, Next(type, true));
    if (value >= 0 && value < limit && value == std::floor(value)) {
      return static_cast<uint32_t>(value);
    }
    return Error(problem);
  }

  absl::Status EndItem() const {
    if (encoding_ != Encoding::kText || column_ == rows_.size()) {
      return absl::OkStatus();
    }
    return Error("the row has more numbers than the header says");
  }

  // An editor may add a line ending, even to a binary file.
  absl::Status End() {
    if (encoding_ == Encoding::kText ? !rows_.Next() : left_.size() <= 2) {
      return absl::OkStatus();
    }
    return Error("the file has more than its header says");
  }

 private:
  absl::Status Error(absl::string_view problem) const {
    return encoding_ == Encoding::kText ? rows_.Error(problem)
                                        : absl::InvalidArgumentError(problem);
  }
  static absl::Status CutShort() {
    return absl::InvalidArgumentError(
        "the file is cut short: it has less than its header says");
  }

  TextRows& rows_;
  Encoding encoding_;
  absl::string_view left_;
  size_t column_ = 0;
};

class BodyReader {
 public:
  explicit BodyReader(Values values) : values_(values) {}

  absl::StatusOr<Model> Read(const Header& header) && {
    for (const Element& element : header.elements) {
      AIRLANE_RETURN_IF_ERROR(Check(element));
      if (element.name == "vertex") vertex_count_ += element.count;
    }
    for (const Element& element : header.elements) {
      for (int i = 0; i < element.count; ++i) {
        AIRLANE_RETURN_IF_ERROR(ReadItem(element));
      }
    }
    AIRLANE_RETURN_IF_ERROR(values_.End());

    std::vector<Triangle> triangles;
    std::vector<Vec3> polygon;
    for (size_t corner = 0; const size_t end : face_ends_) {
      for (polygon.clear(); corner < end; ++corner) {
        polygon.push_back(vertices_[corners_[corner]]);
      }
      Triangulate(polygon, triangles);
    }
    return Model::Of(std::move(triangles));
  }

 private:
  // Returns 0, 1 or 2 for a vertex's x, y or z, and -1 for any other property.
  static int AxisOf(const Element& element, const Property& property) {
    const std::string& name = property.name;
    const bool is_axis = element.name == "vertex" &&
                         property.length_type == nullptr &&
                         (name == "x" || name == "y" || name == "z");
    return is_axis ? name[0] - 'x' : -1;
  }
  static bool IsCorners(const Element& element, const Property& property) {
    return element.name == "face" && property.length_type != nullptr &&
           (property.name == "vertex_indices" ||
            property.name == "vertex_index");
  }

  static absl::Status Check(const Element& element) {
    std::array<bool, 3> has_axis{};
    bool has_corners = false;
    for (const Property& property : element.properties) {
      if (const int axis = AxisOf(element, property); axis >= 0) {
        has_axis[static_cast<size_t>(axis)] = true;
      }
      has_corners = has_corners || IsCorners(element, property);
    }
    const char* problem =
        element.properties.empty() ? "has no property"
        : element.name == "vertex" && has_axis != std::array{true, true, true}
            ? "needs x, y and z"
        : element.name == "face" && !has_corners
            ? "needs the list vertex_indices"
        : element.name == "tristrips" ? "is not supported; export faces"
                                      : nullptr;
    if (problem == nullptr || element.count == 0) return absl::OkStatus();
    return absl::InvalidArgumentError(
        absl::StrCat("element ", element.name, " ", problem));
  }

  absl::Status ReadItem(const Element& element) {
    AIRLANE_RETURN_IF_ERROR(values_.BeginItem());
    if (element.name == "vertex") vertices_.emplace_back(0);
    for (const Property& property : element.properties) {
      if (property.length_type != nullptr) {
        AIRLANE_RETURN_IF_ERROR(
            ReadList(property, IsCorners(element, property)));
        continue;
      }
      const int axis = AxisOf(element, property);
      AIRLANE_ASSIGN_OR_RETURN(const double value,
                               values_.Next(*property.type, axis >= 0));
      if (axis >= 0) vertices_.back()[axis] = value;
    }
    return values_.EndItem();
  }

  absl::Status ReadList(const Property& property, bool is_face) {
    AIRLANE_ASSIGN_OR_RETURN(const uint32_t length,
                             values_.NextBelow(*property.length_type, 1e9,
                                               "a list has a wrong length"));
    for (uint32_t i = 0; i < length; ++i) {
      if (!is_face) {
        AIRLANE_RETURN_IF_ERROR(values_.Next(*property.type, false).status());
        continue;
      }
      AIRLANE_ASSIGN_OR_RETURN(
          corners_.emplace_back(),
          values_.NextBelow(*property.type, std::min(vertex_count_, 4e9),
                            "a face names a vertex that does not exist"));
    }
    if (is_face) face_ends_.push_back(corners_.size());
    return absl::OkStatus();
  }

  Values values_;
  double vertex_count_ = 0;
  std::vector<Vec3> vertices_;
  std::vector<uint32_t> corners_;
  std::vector<size_t> face_ends_;
};

}  // namespace

absl::StatusOr<Model> ParsePlyFile(absl::string_view bytes) {
  TextRows rows(bytes);
  AIRLANE_ASSIGN_OR_RETURN(const Header header, ReadHeader(rows));
  return BodyReader(Values(rows, header.encoding)).Read(header);
}

}  // namespace airlane
