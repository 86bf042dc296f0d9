#include "client/import/query_file.h"

#include <array>
#include <string>

#include "client/import/text_rows.h"
#include "engine/base/status_macros.h"
#include "engine/format/file.h"

namespace airlane {
namespace {

absl::StatusOr<Query> ReadQuery(const TextRows& rows, bool scenario) {
  std::array<double, 9> numbers{};
  if (rows.size() < 6 || rows.size() > (scenario ? numbers.size() : 7)) {
    return rows.Error("expected `sx sy sz gx gy gz` and perhaps a length");
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    AIRLANE_ASSIGN_OR_RETURN(numbers[i], rows.Number(i));
  }
  const double to_center = scenario ? 0.5 : 0;
  return Query{.start = Vec3(numbers[0], numbers[1], numbers[2]) + to_center,
               .goal = Vec3(numbers[3], numbers[4], numbers[5]) + to_center,
               .reference_length = numbers[6]};
}

}  // namespace

absl::StatusOr<std::vector<Query>> ParseQueries(absl::string_view text,
                                                size_t every) {
  AIRLANE_RETURN_IF_ERROR(CheckIsText(text));
  TextRows rows(text);
  bool more = rows.Next();
  const bool scenario = more && rows.word(0) == "version";
  if (scenario) {
    more = rows.Next();
    if (more && ReadQuery(rows, scenario).ok()) {
      return rows.Error("expected the map's name");
    }
    more = rows.Next();
  }
  std::vector<Query> queries;
  for (size_t row = 0; more; more = rows.Next(), ++row) {
    AIRLANE_ASSIGN_OR_RETURN(Query query, ReadQuery(rows, scenario));
    query.row = row;
    if (row % every == 0) queries.push_back(query);
  }
  if (queries.empty()) {
    return absl::InvalidArgumentError("the file has no queries");
  }
  return queries;
}

absl::StatusOr<std::vector<Query>> ReadQueries(
    const std::filesystem::path& path, size_t every) {
  AIRLANE_ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  return InContext(path.string(), ParseQueries(text, every));
}

}  // namespace airlane
