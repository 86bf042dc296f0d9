#include "client/import/obj_check.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/import/text_rows.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

// Statements that add no surface.
constexpr absl::string_view kHarmless[] = {
    "vt",  "vn",    "vp",       "vc",       "o",          "g",         "s",
    "mg",  "l",     "p",        "usemtl",   "mtllib",     "usemap",    "maplib",
    "lod", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj", "cstype",
    "deg", "curv",  "parm",     "end"};

class ObjChecker {
 public:
  absl::Status Read(const TextRows& row) {
    const absl::string_view keyword = row.word(0);
    if (keyword == "v") return ReadVertex(row);
    if (keyword == "f") return ReadFace(row);
    if (std::find(std::begin(kHarmless), std::end(kHarmless), keyword) !=
        std::end(kHarmless)) {
      return absl::OkStatus();
    }
    return row.Error(
        keyword == "surf"
            ? "free-form surfaces are not supported; export polygons"
            : "unknown OBJ statement");
  }

  absl::StatusOr<std::string> Finish() && {
    if (highest_index_ > vertex_count_) return highest_index_error_;
    if (faces_.empty()) {
      return absl::InvalidArgumentError("the file has no faces");
    }
    return absl::StrCat(vertices_, faces_);
  }

 private:
  absl::Status ReadVertex(const TextRows& row) {
    vertices_ += 'v';
    for (size_t column = 1; column <= 3; ++column) {
      AIRLANE_ASSIGN_OR_RETURN(const double coordinate, row.Number(column));
      if (std::abs(coordinate) > limits::kMagnitude) {
        return row.Error(
            absl::StrCat("a coordinate is beyond ", limits::kMagnitude));
      }
      absl::StrAppendFormat(&vertices_, " %.9e", coordinate);
    }
    // A weight or a colour may follow.
    for (size_t column = 4; column < row.size(); ++column) {
      AIRLANE_RETURN_IF_ERROR(row.Number(column).status());
    }
    vertices_ += '\n';
    ++vertex_count_;
    return absl::OkStatus();
  }

  absl::Status ReadFace(const TextRows& row) {
    if (row.size() < 4) return row.Error("a face needs three vertices or more");
    faces_ += 'f';
    for (size_t column = 1; column < row.size(); ++column) {
      const absl::string_view corner = row.word(column);
      int64_t index = 0;
      if (!absl::SimpleAtoi(corner.substr(0, corner.find('/')), &index)) {
        return row.Error(
            absl::StrCat("expected a vertex number in column ", column + 1));
      }
      if (index < 0) index += vertex_count_ + 1;
      if (index < 1) return row.Error(kNoSuchVertex);
      // The vertex may yet come further down.
      if (index > std::max(vertex_count_, highest_index_)) {
        highest_index_ = index;
        highest_index_error_ = row.Error(kNoSuchVertex);
      }
      absl::StrAppend(&faces_, " ", index);
    }
    faces_ += '\n';
    return absl::OkStatus();
  }

  static constexpr absl::string_view kNoSuchVertex =
      "the face names a vertex that does not exist";

  std::string vertices_;
  std::string faces_;
  int64_t vertex_count_ = 0;
  int64_t highest_index_ = 0;
  absl::Status highest_index_error_;
};

// A backslash continues a statement on the next line. The line breaks that
// this takes out go back in after the statement, so line numbers hold.
std::string JoinContinuedLines(absl::string_view text) {
  std::string joined;
  joined.reserve(text.size());
  size_t owed = 0;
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
        ++owed;
        i = next;
        continue;
      }
    }
    joined += text[i];
    if (text[i] == '\n') joined.append(std::exchange(owed, 0), '\n');
  }
  return joined;
}

}  // namespace

absl::StatusOr<std::string> CheckObj(absl::string_view text) {
  AIRLANE_RETURN_IF_ERROR(CheckIsText(text));
  const std::string joined = JoinContinuedLines(text);
  ObjChecker checker;
  for (TextRows rows(joined); rows.Next();) {
    AIRLANE_RETURN_IF_ERROR(checker.Read(rows));
  }
  return std::move(checker).Finish();
}

}  // namespace airlane
