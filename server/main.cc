// airlane-server: serves, and drains on SIGTERM or SIGINT.

#include <malloc.h>

#include <csignal>

#include "server/flags.h"
#include "server/ops/log.h"
#include "server/process/program.h"
#include "server/process/stop_signals.h"
#include "server/server.h"

namespace airlane {
namespace {

constexpr std::chrono::milliseconds kMaintenanceInterval(250);

int Serve(const ServerOptions& options) {
  // Operators send SIGHUP to reload files. The server does that by itself.
  std::signal(SIGHUP, SIG_IGN);
  const StopSignals stop;
  absl::StatusOr<std::unique_ptr<Server>> server = Server::Start(options);
  if (!server.ok()) {
    Log(Severity::kError, server.status().message());
    return 1;
  }
  std::optional<int> signal;
  while (!(signal = stop.WaitFor(kMaintenanceInterval))) {
    if (const absl::Status status = (*server)->Tend(); !status.ok()) {
      Log(Severity::kError, status.message());
      return 1;
    }
  }
  Log(Severity::kInfo,
      signal == SIGTERM ? "draining on SIGTERM" : "draining on SIGINT");
  server->reset();
  Log(Severity::kInfo, "stopped");
  return 0;
}

}  // namespace
}  // namespace airlane

int main(int argc, char** argv) try {
  airlane::SetUpProgram();
  // Fix these thresholds. Otherwise glibc raises them after one large search,
  // and each thread then holds on to up to 64 MiB of freed memory.
  mallopt(M_MMAP_THRESHOLD, 2 << 20);
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
  const auto flags = airlane::ReadFlags(argc, argv);
  const auto* options = std::get_if<airlane::ServerOptions>(&flags);
  return options == nullptr ? std::get<int>(flags) : airlane::Serve(*options);
} catch (const std::exception& error) {
  airlane::Log(airlane::Severity::kError, error.what());
  return 1;
}
