#include "server/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <atomic>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>

namespace airlane {
namespace {

std::atomic<bool> as_json = false;

spdlog::logger& Logger() {
  // Never destroyed, because gRPC's threads may log while the process exits.
  static spdlog::logger* const kLogger = [] {
    auto* logger = new spdlog::logger(
        "airlane", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    logger->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v",
                        spdlog::pattern_time_type::utc);
    return logger;
  }();
  return *kLogger;
}

void Log(spdlog::level::level_enum level, absl::string_view message) {
  std::string text(message);
  if (as_json) {
    text = nlohmann::json(text).dump(-1, ' ', false,
                                     nlohmann::json::error_handler_t::replace);
  }
  Logger().log(level, spdlog::string_view_t(text));
}

}  // namespace

void LogAsJson() {
  Logger().set_pattern(
      R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%v})",
      spdlog::pattern_time_type::utc);
  as_json = true;
}

void LogInfo(absl::string_view message) { Log(spdlog::level::info, message); }
void LogWarning(absl::string_view message) {
  Log(spdlog::level::warn, message);
}
void LogError(absl::string_view message) { Log(spdlog::level::err, message); }

}  // namespace airlane
