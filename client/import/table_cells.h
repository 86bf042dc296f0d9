#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace airlane {

// Splits a row of a table at semicolons, commas, tabs or spaces, as a
// spreadsheet or a person wrote it. A cell loses its quotes and the space round
// it, and the empty cells at the row's end are left out.
std::vector<std::string> CellsOf(absl::string_view row);

// A finite number, with a decimal point or a decimal comma.
std::optional<double> NumberIn(const std::string& cell);

}  // namespace airlane
