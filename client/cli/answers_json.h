// Converts paths, spatial answers and comparisons to JSON, for --json.
#pragma once

#include <vector>

#include "client/cli/printer.h"

namespace airlane {

Json ToJson(const Vec3& point);
Json ToJson(const Aabb& box);
Json ToJson(const std::vector<Vec3>& points);

Json ToJson(const Path& path);
Json ToJson(const AnsweredQuery& answered);
Json ToJson(const SettingResult& result);

}  // namespace airlane
