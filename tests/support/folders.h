#pragma once

#include <string>

namespace airlane {

// The absolute path of a file in the checkout, such as "deploy/redis.conf".
std::string SourcePath(const std::string& path);

// The absolute path of a file in the build folder, such as "bin/airlane".
std::string BuildPath(const std::string& path);

}  // namespace airlane
