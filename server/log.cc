#include "server/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <memory>

namespace airlane {
namespace {

void Log(spdlog::level::level_enum level, absl::string_view message) {
  // Never destroyed, because gRPC's threads may log while the process exits.
  static spdlog::logger* const kLogger = [] {
    auto* logger = new spdlog::logger(
        "airlane", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    logger->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v",
                        spdlog::pattern_time_type::utc);
    return logger;
  }();
  kLogger->log(level, spdlog::string_view_t(message.data(), message.size()));
}

}  // namespace

void LogInfo(absl::string_view message) { Log(spdlog::level::info, message); }
void LogWarning(absl::string_view message) {
  Log(spdlog::level::warn, message);
}
void LogError(absl::string_view message) { Log(spdlog::level::err, message); }

}  // namespace airlane
