#include "client/import/text_rows.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

bool IsSpace(char c) {
  return absl::ascii_isspace(static_cast<unsigned char>(c));
}
bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }

// Removes and returns the characters before the first that `stop` accepts.
template <typename Stop>
absl::string_view TakeUntil(absl::string_view& text, Stop stop) {
  const auto length = static_cast<size_t>(
      std::find_if(text.begin(), text.end(), stop) - text.begin());
  const absl::string_view taken = text.substr(0, length);
  text.remove_prefix(length);
  return taken;
}

}  // namespace

TextRows::TextRows(absl::string_view text)
    : left_(WithoutByteOrderMark(text)) {}

bool TextRows::Next() {
  words_.clear();
  while (words_.empty() && !left_.empty()) {
    ++line_number_;
    line_ = TakeUntil(left_, IsLineEnd);
    absl::ConsumePrefix(&left_, "\r");
    absl::ConsumePrefix(&left_, "\n");
    absl::string_view rest = WithoutComment(line_);
    while (!(rest = absl::StripLeadingAsciiWhitespace(rest)).empty()) {
      words_.push_back(TakeUntil(rest, IsSpace));
    }
  }
  return !words_.empty();
}

std::string TextRows::Rest(size_t first) const {
  return absl::StrJoin(std::span(words_).subspan(std::min(first, size())), " ");
}

absl::StatusOr<Vec3> TextRows::Point(size_t first) const {
  Vec3 point(0);
  for (int axis = 0; axis < 3; ++axis) {
    AIRLANE_ASSIGN_OR_RETURN(point[axis],
                             Number(first + static_cast<size_t>(axis)));
  }
  if (MaxComponent(glm::abs(point)) <= limits::kMagnitude) return point;
  return Error(absl::StrCat("a coordinate is beyond ",
                            FormatNumber(limits::kMagnitude)));
}

absl::StatusOr<double> TextRows::Number(size_t index) const {
  double value = 0;
  if (index < size() && absl::SimpleAtod(word(index), &value) &&
      std::isfinite(value)) {
    return value;
  }
  return Error(absl::StrCat("expected a finite number, such as 1.5, in column ",
                            index + 1));
}

absl::StatusOr<int> TextRows::Integer(size_t index) const {
  int value = 0;
  if (index < size() && absl::SimpleAtoi(word(index), &value)) return value;
  return Error(absl::StrCat("expected a whole number in column ", index + 1));
}

absl::Status TextRows::Error(absl::string_view problem) const {
  constexpr size_t kQuoted = 80;
  return absl::InvalidArgumentError(
      absl::StrCat("line ", line_number_, ": ", problem, ": \"",
                   absl::CHexEscape(line_.substr(0, kQuoted)), "\""));
}

absl::string_view WithoutComment(absl::string_view line) {
  const size_t mark = line.find('#');
  if (mark == absl::string_view::npos) return line;
  for (const char* error :
       {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
    if (absl::StartsWith(line.substr(mark), error)) return line;
  }
  return line.substr(0, mark);
}

absl::string_view WithoutByteOrderMark(absl::string_view text) {
  return absl::StripPrefix(text, "\xEF\xBB\xBF");
}

absl::Status CheckIsText(absl::string_view text) {
  if (!absl::StrContains(text, '\0')) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "the file is binary or UTF-16; save it as UTF-8 text");
}

}  // namespace airlane
