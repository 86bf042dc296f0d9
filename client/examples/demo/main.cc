// airlane-demo: times a rush hour on a running server, and then plays a game
// there that a browser can watch and join.

#include <unistd.h>

#include <CLI/CLI.hpp>
#include <thread>

#include "absl/strings/str_format.h"
#include "client/bridge/bridge.h"
#include "client/examples/city.h"
#include "client/examples/demo/game_host.h"
#include "client/examples/demo/rush_hour.h"
#include "engine/base/status_macros.h"
#include "engine/format/airmap.h"
#include "engine/format/file.h"
#include "server/process/program.h"
#include "server/process/stop_signals.h"

namespace airlane {
namespace {

struct DemoOptions {
  std::string server = kDefaultServer;
  std::string listen = "127.0.0.1:0";
  double seconds =
      isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) ? kInfinity : 5;
  bool hunt_only = false;
};

absl::Status RunGame(Client& client, const DemoOptions& options,
                     Interrupt interrupt) {
  GameHost host(client);
  AIRLANE_RETURN_IF_ERROR(host.Open());
  std::unique_ptr<Bridge> bridge;
  if (Bridge::HasPage()) {
    AIRLANE_ASSIGN_OR_RETURN(
        bridge, Bridge::ToWorld(client, GameHost::kWorld,
                                {.listen = options.listen,
                                 .allow_edits = true,
                                 .demo = [&](const std::string& json) {
                                   return host.Answer(json);
                                 }}));
    absl::PrintF("watch the game, and fly in it, at %s\n", bridge->url());
  } else {
    absl::PrintF(
        "there is no viewer: this program was built without Node.js\n");
  }
  absl::PrintF(
      "it ends %s\n",
      options.seconds == kInfinity
          ? "on Ctrl-C"
          : absl::StrFormat("in %g s; --seconds sets that", options.seconds));
  std::fflush(stdout);

  constexpr std::chrono::milliseconds kTick(33);
  constexpr double kTickSeconds = std::chrono::duration<double>(kTick).count();
  auto due = std::chrono::steady_clock::now();
  for (double played = 0; played < options.seconds && !interrupt();
       played += kTickSeconds) {
    AIRLANE_RETURN_IF_ERROR(host.Tick(kTickSeconds));
    due = std::max(due + kTick, std::chrono::steady_clock::now());
    std::this_thread::sleep_until(due);
  }
  for (const Sight& sight : host.Describe()) {
    absl::PrintF("%s: %s\n", sight.title, sight.status);
  }
  return absl::OkStatus();
}

absl::Status RunDemo(const DemoOptions& options) {
  const StopSignals signals;
  bool stopped = false;
  const auto interrupt = [&] { return stopped = stopped || signals.Take(); };
  Client client(options.server);
  absl::Status status;
  if (!options.hunt_only) {
    status = RunRushHour(client, interrupt);
    absl::PrintF("\n");
  }
  if (status.ok()) status = RunGame(client, options, interrupt);
  // Ctrl-C may have ended the server too.
  return interrupt() ? absl::OkStatus() : status;
}

absl::Status SaveCity(const std::string& stem) {
  const City city(10);
  AIRLANE_ASSIGN_OR_RETURN(const auto map,
                           Bake(city.Build(), city.bake_options()));
  AIRLANE_ASSIGN_OR_RETURN(const std::string file, EncodeAirmap(*map));
  AIRLANE_RETURN_IF_ERROR(WriteFileAtomically(stem + ".airmap", file));
  std::string rows;
  std::mt19937 random;
  for (int end = 0; end < 2 * 1000; ++end) {
    const Vec3 point = city.RandomCrossing(random);
    absl::StrAppendFormat(&rows, "%.17g %.17g %.17g%c", point.x, point.y,
                          point.z, end % 2 == 0 ? ' ' : '\n');
  }
  return WriteFileAtomically(stem + ".queries", rows);
}

}  // namespace
}  // namespace airlane

int main(int argc, char** argv) try {
  airlane::SetUpProgram();
  airlane::DemoOptions options;
  std::string stem;
  CLI::App app("Flies NPCs through a generated city, on a running server.",
               "airlane-demo");
  app.set_version_flag("--version", AIRLANE_VERSION);
  app.footer("Example:\n  airlane-demo 127.0.0.1:50051");
  app.add_option("SERVER", options.server, "Its HOST:PORT")
      ->capture_default_str();
  app.add_option("--listen", options.listen,
                 "Where to serve the viewer (default: a free loopback port)")
      ->type_name("HOST:PORT");
  app.add_option(
         "--seconds", options.seconds,
         "How long the game lasts (default: 5, or until Ctrl-C on a terminal)")
      ->check(CLI::NonNegativeNumber);
  app.add_flag("--hunt-only", options.hunt_only, "Leave out the timed flights");
  const CLI::Option* save =
      app.add_option("--save", stem,
                     "Only write a city and flights through it, as STEM.airmap "
                     "and STEM.queries")
          ->type_name("STEM");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  const absl::Status status =
      save->empty() ? airlane::RunDemo(options) : airlane::SaveCity(stem);
  if (!status.ok()) {
    absl::FPrintF(stderr, "airlane-demo: %s\n", status.message());
  }
  return status.ok() ? 0 : 1;
} catch (const std::exception& error) {
  absl::FPrintF(stderr, "airlane-demo: %s\n", error.what());
  return 1;
}
