#pragma once

#include <CLI/App.hpp>

namespace airlane {

// Ends the help of `root`, and of the commands under it, with examples.
void AddHelpExamples(CLI::App& root);

}  // namespace airlane
