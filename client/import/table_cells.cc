#include "client/import/table_cells.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace airlane {
namespace {

using Cells = std::vector<std::string>;

Cells WordsOf(absl::string_view text) {
  return absl::StrSplit(text, absl::ByAnyChar(" \t"), absl::SkipEmpty());
}

bool AreNumbers(const Cells& cells) {
  return std::all_of(cells.begin(), cells.end(), [](const std::string& cell) {
    return NumberIn(cell).has_value();
  });
}

// Separators within quotes part nothing.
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

}  // namespace

Cells CellsOf(absl::string_view row) {
  if (absl::StrContains(row, ';')) return SplitAt(';', row);
  if (Cells words = WordsOf(row); words.size() > 2 && AreNumbers(words)) {
    return words;
  }
  row = absl::StripTrailingAsciiWhitespace(row);
  const bool has_tabs = absl::StrContains(row, '\t');
  if (!has_tabs && !absl::StrContains(row, ',')) return WordsOf(row);
  const bool by_commas = std::count(row.begin(), row.end(), ',') >
                         std::count(row.begin(), row.end(), '\t');
  // Two points side by side, as in "1,2,3 4,5,6", share a cell.
  Cells cells;
  for (const std::string& cell : SplitAt(by_commas ? ',' : '\t', row)) {
    const Cells words = WordsOf(cell);
    if (words.size() > 1 && AreNumbers(words)) {
      cells.insert(cells.end(), words.begin(), words.end());
    } else {
      cells.push_back(cell);
    }
  }
  return cells;
}

std::optional<double> NumberIn(const std::string& cell) {
  double number = 0;
  if (absl::StartsWith(cell, ",") || absl::EndsWith(cell, ",") ||
      !absl::SimpleAtod(absl::StrReplaceAll(cell, {{",", "."}}), &number) ||
      !std::isfinite(number)) {
    return std::nullopt;
  }
  return number;
}

}  // namespace airlane
