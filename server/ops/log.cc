#include "server/ops/log.h"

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

}  // namespace

void LogAsJson() {
  Logger().set_pattern(
      R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%v})",
      spdlog::pattern_time_type::utc);
  as_json = true;
}

void Log(Severity severity, absl::string_view message) {
  constexpr spdlog::level::level_enum kLevels[] = {
      spdlog::level::info, spdlog::level::warn, spdlog::level::err};
  std::string text(message);
  if (as_json) {
    text = nlohmann::json(text).dump(-1, ' ', false,
                                     nlohmann::json::error_handler_t::replace);
  }
  Logger().log(kLevels[static_cast<size_t>(severity)],
               spdlog::string_view_t(text));
}

}  // namespace airlane
