#include "client/import/query_file.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "client/import/text_rows.h"
#include "engine/base/status_macros.h"
#include "engine/format/file.h"

namespace airlane {
namespace {

using Cells = std::vector<std::string>;

// Parses a finite number, with a decimal point or a decimal comma.
std::optional<double> NumberIn(const std::string& cell) {
  double number = 0;
  if (absl::StartsWith(cell, ",") || absl::EndsWith(cell, ",") ||
      !absl::SimpleAtod(absl::StrReplaceAll(cell, {{",", "."}}), &number) ||
      !std::isfinite(number)) {
    return std::nullopt;
  }
  return number;
}

Cells WordsOf(absl::string_view text) {
  return absl::StrSplit(text, absl::ByAnyChar(" \t"), absl::SkipEmpty());
}

bool IsNumber(const std::string& cell) { return NumberIn(cell).has_value(); }

// A separator within quotes does not split a cell.
Cells SplitAt(char separator, absl::string_view row) {
  Cells cells(1);
  bool quoted = false;
  for (const char c : row) {
    if (c == '"') {
      quoted = !quoted;
    } else if (c == separator && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += c;
    }
  }
  for (std::string& cell : cells) absl::StripAsciiWhitespace(&cell);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

// Splits a row at semicolons, commas, tabs or spaces, as a spreadsheet or a
// person wrote it. Strips each cell's quotes and surrounding space, and drops
// empty cells at the end of the row.
Cells CellsOf(absl::string_view row) {
  if (absl::StrContains(row, ';')) return SplitAt(';', row);
  if (Cells words = WordsOf(row);
      words.size() > 2 && std::ranges::all_of(words, IsNumber)) {
    return words;
  }
  row = absl::StripTrailingAsciiWhitespace(row);
  const bool has_tabs = absl::StrContains(row, '\t');
  if (!has_tabs && !absl::StrContains(row, ',')) return WordsOf(row);
  const bool by_commas =
      std::ranges::count(row, ',') > std::ranges::count(row, '\t');
  // Two points side by side, as in "1,2,3 4,5,6", share a cell.
  Cells cells;
  for (const std::string& cell : SplitAt(by_commas ? ',' : '\t', row)) {
    const Cells words = WordsOf(cell);
    if (words.size() > 1 && std::ranges::all_of(words, IsNumber)) {
      cells.insert(cells.end(), words.begin(), words.end());
    } else {
      cells.push_back(cell);
    }
  }
  return cells;
}

// A query's fields: the start's x, y and z, the goal's, and the reference
// length.
constexpr size_t kFields = 7;
constexpr size_t kAbsent = ~size_t{0};
using Columns = std::array<size_t, kFields>;

// What a header may call the two ends, before or after the axis's letter.
constexpr const char* kStartNames[] = {"s",      "start", "from",
                                       "source", "src",   "origin"};
constexpr const char* kGoalNames[] = {
    "g", "goal", "to", "t", "target", "e", "end", "dest", "destination", "dst"};

// The field that a header such as "Start X (m)" names, or kAbsent.
size_t FieldCalled(const std::string& header) {
  std::string name =
      absl::AsciiStrToLower(header.substr(0, header.find_first_of("([")));
  std::erase_if(name, [](unsigned char c) { return !absl::ascii_isalnum(c); });
  if (name == "reference" || name == "length") return kFields - 1;
  for (size_t axis = 0; axis < 3; ++axis) {
    const char letter = "xyz"[axis];
    const auto is_named = [&](const std::string& end) {
      return name == end + letter || name == letter + end;
    };
    if (std::ranges::any_of(kStartNames, is_named)) return axis;
    if (std::ranges::any_of(kGoalNames, is_named)) return 3 + axis;
  }
  return kAbsent;
}

// Returns nullopt unless the header names all six coordinates.
std::optional<Columns> ColumnsNamedIn(const Cells& header) {
  Columns columns;
  columns.fill(kAbsent);
  for (size_t i = 0; i < header.size(); ++i) {
    if (const size_t field = FieldCalled(header[i]); field != kAbsent) {
      columns[field] = i;
    }
  }
  if (std::count(columns.begin(), columns.end() - 1, kAbsent) > 0) return {};
  return columns;
}

// A row of numbers with a typo in it must not pass for a title or a header.
bool IsTitleOrHeader(const Cells& cells) {
  return std::ranges::count_if(cells, IsNumber) < 3 &&
         !IsNumber(cells.front()) && !absl::StartsWith(cells.front(), "#");
}

class QueryTable {
 public:
  explicit QueryTable(bool is_scenario) : is_scenario_(is_scenario) {}

  absl::Status Add(const TextRows& rows) {
    const Cells cells = CellsOf(WithoutComment(rows.line()));
    if (cells.empty()) return absl::OkStatus();
    if (!named_ && !has_begun() && IsTitleOrHeader(cells)) {
      named_ = ColumnsNamedIn(cells);
      has_unknown_header_ = !named_ && cells.size() == kFields &&
                            FieldCalled(cells.back()) != kFields - 1;
      return absl::OkStatus();
    }
    const bool is_point =
        !named_ && !is_scenario_ && cells.size() == 3 && queries_.empty();
    if (!named_ && !is_point &&
        (cells.size() < kFields - 1 ||
         cells.size() > kFields + (is_scenario_ ? 2 : 0) || !points_.empty())) {
      return rows.Error(
          points_.empty() ? "expected `sx sy sz gx gy gz` and perhaps a length"
                          : "expected `x y z`, as in the rows before");
    }
    if (has_unknown_header_ && cells.size() == kFields) {
      return rows.Error(
          "the header does not say which six of seven columns to use; call "
          "them sx, sy, sz, gx, gy and gz");
    }
    std::array<double, kFields> fields{};
    for (size_t field = 0; field < (is_point ? 3 : kFields); ++field) {
      const size_t column = named_ ? (*named_)[field] : field;
      const std::string cell = column < cells.size() ? cells[column] : "";
      const std::optional<double> number = NumberIn(cell);
      if (!number && !(field == kFields - 1 && cell.empty())) {
        return rows.Error(absl::StrCat(
            "expected a finite number, such as 1.5, in column ", column + 1));
      }
      fields[field] = number.value_or(0);
    }
    const double to_center = is_scenario_ ? 0.5 : 0;
    const Vec3 start = Vec3(fields[0], fields[1], fields[2]) + to_center;
    if (is_point) {
      points_.push_back(start);
    } else {
      queries_.push_back({queries_.size(), start,
                          Vec3(fields[3], fields[4], fields[5]) + to_center,
                          fields[6]});
    }
    return absl::OkStatus();
  }

  // Reads the output of `airlane query random --json`.
  absl::Status AddJson(absl::string_view text) try {
    for (const auto& [x, y, z] :
         nlohmann::json::parse(text)
             .at("points")
             .get<std::vector<std::array<double, 3>>>()) {
      points_.emplace_back(x, y, z);
    }
    return absl::OkStatus();
  } catch (const nlohmann::json::exception&) {
    return absl::InvalidArgumentError(
        "expected one JSON object, whose `points` are lists of three numbers");
  }

  std::vector<Query> Finish(PointRows use) && {
    const size_t to_goal = use == PointRows::kPaired ? 1 : 0;
    for (size_t i = 0; i < points_.size(); i += 1 + to_goal) {
      queries_.push_back({queries_.size(), points_[i],
                          points_[(i + to_goal) % points_.size()]});
    }
    return std::move(queries_);
  }

 private:
  bool has_begun() const {
    return is_scenario_ || !queries_.empty() || !points_.empty();
  }

  bool is_scenario_;
  std::optional<Columns> named_;
  bool has_unknown_header_ = false;
  std::vector<Query> queries_;
  std::vector<Vec3> points_;
};

}  // namespace

absl::StatusOr<std::vector<Query>> ParseQueries(absl::string_view text,
                                                size_t every,
                                                PointRows points) {
  AIRLANE_RETURN_IF_ERROR(CheckIsText(text));
  TextRows rows(text);
  bool more = rows.Next();
  const bool is_scenario = more && rows.word(0) == "version";
  if (is_scenario) {
    if (rows.Next() && QueryTable(true).Add(rows).ok()) {
      return rows.Error("expected the map's name");
    }
    more = rows.Next();
  }
  QueryTable table(is_scenario);
  if (more && absl::StartsWith(rows.word(0), "{")) {
    AIRLANE_RETURN_IF_ERROR(table.AddJson(text));
    more = false;
  }
  for (; more; more = rows.Next()) AIRLANE_RETURN_IF_ERROR(table.Add(rows));
  std::vector<Query> queries = std::move(table).Finish(points);
  if (queries.empty()) {
    return absl::InvalidArgumentError("the file has no queries");
  }
  std::erase_if(queries,
                [&](const Query& query) { return query.row % every != 0; });
  return queries;
}

absl::StatusOr<std::vector<Query>> ReadQueries(
    const std::filesystem::path& path, size_t every, PointRows points) {
  AIRLANE_ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  return InContext(path.string(), ParseQueries(text, every, points));
}

}  // namespace airlane
