// Paths, spatial answers and comparisons, for programs.
#pragma once

#include <nlohmann/json.hpp>
#include <vector>

#include "client/cli/printer.h"

namespace airlane {

using Json = nlohmann::ordered_json;

Json ToJson(const Vec3& point);
Json ToJson(const Aabb& box);
Json ToJson(const std::vector<Vec3>& points);

Json ToJson(const Path& path);
Json ToJson(const AnsweredQuery& answered);
Json ToJson(const SettingResult& result);

}  // namespace airlane
