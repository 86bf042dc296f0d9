// The environment and the config file, as the words of a command line. CLI11's
// own readers take much that is not TOML, and let a file win over a variable.
#pragma once

#include <CLI/App.hpp>
#include <string>
#include <vector>

namespace airlane {

using Words = std::vector<std::string>;

// Gives the variables that it does not know to `strays`.
Words EnvironmentWords(const CLI::App& app, Words& strays);

// Throws CLI::FileError.
Words FileWords(const CLI::App& app, const std::string& path);

}  // namespace airlane
