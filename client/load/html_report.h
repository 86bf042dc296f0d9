#pragma once

#include <string>
#include <utility>
#include <vector>

#include "client/load/load_report.h"

namespace airlane {

// Pairs of a label and any text.
using Facts = std::vector<std::pair<std::string, std::string>>;

// One page with no script, which loads nothing. `setup` says what was tested.
std::string HtmlReport(const LoadReport& report, const Facts& setup);

}  // namespace airlane
