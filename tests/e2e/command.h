// Runs the real `airlane` command, with arguments that are parted by spaces.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/e2e/process.h"

namespace airlane {

using Json = nlohmann::json;

std::vector<std::string> Command(const std::string& words);
Outcome Airlane(const std::string& words);

// These add --json, and expect success.
std::vector<Json> JsonLines(const std::string& words);
Json JsonOf(const std::string& words);

void ExpectFailure(const std::string& words, int exit_code,
                   const std::string& cause);

}  // namespace airlane
