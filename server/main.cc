// airlane-server: parses flags, serves, and drains on SIGTERM or SIGINT.

#include <CLI/CLI.hpp>
#include <csignal>

#include "engine/base/limits.h"
#include "engine/base/stop_signals.h"
#include "server/log.h"
#include "server/server.h"

namespace airlane {
namespace {

void DeclareFlags(CLI::App& app, ServerOptions& options) {
  app.set_version_flag("--version", AIRLANE_VERSION);
  app.option_defaults()->always_capture_default();
  app.add_option("--listen", options.listen,
                 "Where to serve gRPC; port 0 takes a free one")
      ->type_name("HOST:PORT");
  app.add_option("--metrics-listen", options.metrics_listen,
                 "Where to serve /metrics")
      ->type_name("HOST:PORT");
  app.add_option("--data-dir", options.data_dir,
                 "Where to keep uploaded maps across restarts")
      ->type_name("DIR");
  app.add_option("--workers", options.workers, "Threads that search")
      ->check(CLI::Range(1, limits::kThreads));
  app.add_option("--max-queue", options.max_queue,
                 "Searches that may wait for a worker")
      ->check(CLI::Range(1, 100'000'000));
  app.add_option("--max-worlds", options.max_worlds,
                 "Worlds that may exist at once")
      ->check(CLI::Range(1, 100'000'000));
  app.add_option(
         "--map-memory", options.map_memory_mib,
         "What loaded maps may take; idle ones are unloaded to keep within it")
      ->type_name("MIB")
      ->check(CLI::Range(1, 100'000'000));
  app.add_option("--drain-seconds", options.drain_seconds,
                 "How long running calls get at shutdown")
      ->check(CLI::Range(0, 3600));
}

int Serve(const ServerOptions& options) {
  const StopSignals stop;
  // A write that cannot be done should fail, not end the process.
  std::signal(SIGXFSZ, SIG_IGN);

  absl::StatusOr<std::unique_ptr<Server>> server = Server::Start(options);
  if (!server.ok()) {
    LogError(server.status().message());
    return 1;
  }
  LogInfo(stop.Wait() == SIGTERM ? "draining on SIGTERM"
                                 : "draining on SIGINT");
  server->reset();
  LogInfo("stopped");
  return 0;
}

}  // namespace
}  // namespace airlane

int main(int argc, char** argv) try {
  airlane::ServerOptions options;
  CLI::App app("Serves flight paths over gRPC.", "airlane-server");
  airlane::DeclareFlags(app, options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return airlane::Serve(options);
} catch (const std::exception& error) {
  airlane::LogError(error.what());
  return 1;
}
