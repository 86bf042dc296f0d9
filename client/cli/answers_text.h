// Prints paths, spatial answers and comparisons as text.
#pragma once

#include <vector>

#include "client/cli/printer.h"

namespace airlane {

void PrintSummary(const Path& path);  // One line.
void PrintWhole(const Path& path);

void PrintAnswer(const AnsweredQuery& answered);
void PrintComparison(const std::vector<SettingResult>& comparison);

}  // namespace airlane
