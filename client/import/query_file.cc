#include "client/import/query_file.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "client/import/table_cells.h"
#include "client/import/text_rows.h"
#include "engine/base/status_macros.h"
#include "engine/format/file.h"

namespace airlane {
namespace {

using Cells = std::vector<std::string>;

// The start's three, the goal's three, and the reference length.
constexpr size_t kFields = 7;
constexpr size_t kAbsent = ~size_t{0};
using Columns = std::array<size_t, kFields>;

// The field that a header such as "Start X (m)" names, or kAbsent.
size_t FieldCalled(const std::string& header) {
  std::string name =
      absl::AsciiStrToLower(header.substr(0, header.find_first_of("([")));
  std::erase_if(name, [](unsigned char c) { return !absl::ascii_isalnum(c); });
  if (name == "reference" || name == "length") return kFields - 1;
  const auto axis_of = [&](const char* end) -> size_t {
    for (size_t axis = 0; axis < 3; ++axis) {
      const absl::string_view letter = absl::string_view("xyz").substr(axis, 1);
      if (name == absl::StrCat(end, letter) ||
          name == absl::StrCat(letter, end)) {
        return axis;
      }
    }
    return kAbsent;
  };
  for (const char* end : {"s", "start", "from", "source", "src", "origin"}) {
    if (const size_t axis = axis_of(end); axis != kAbsent) return axis;
  }
  for (const char* end : {"g", "goal", "to", "t", "target", "e", "end", "dest",
                          "destination", "dst"}) {
    if (const size_t axis = axis_of(end); axis != kAbsent) return 3 + axis;
  }
  return kAbsent;
}

// Nothing unless it names all six coordinates.
std::optional<Columns> ColumnsNamedIn(const Cells& header) {
  Columns columns;
  columns.fill(kAbsent);
  for (size_t i = 0; i < header.size(); ++i) {
    if (const size_t field = FieldCalled(header[i]); field != kAbsent) {
      columns[field] = i;
    }
  }
  return std::find(columns.begin(), columns.end() - 1, kAbsent) ==
                 columns.end() - 1
             ? std::optional(columns)
             : std::nullopt;
}

// A row of numbers with a slip in it is neither.
bool IsTitleOrHeader(const Cells& cells) {
  const auto numbers = std::count_if(
      cells.begin(), cells.end(),
      [](const std::string& cell) { return NumberIn(cell).has_value(); });
  return numbers < 3 && !NumberIn(cells.front()) &&
         !absl::StartsWith(cells.front(), "#");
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

  // Takes what `query random --json` prints.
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
