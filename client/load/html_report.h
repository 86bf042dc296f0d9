// The page that `airlane load --report` writes.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "client/load/load_report.h"

namespace airlane {

// The rows of a table: each is a label and its text, which need not be escaped.
using Facts = std::vector<std::pair<std::string, std::string>>;

// Returns one HTML page that makes no network requests. `setup` describes what
// was tested.
std::string HtmlReport(const LoadReport& report, const Facts& setup);

}  // namespace airlane
