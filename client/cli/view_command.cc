// The view command, which serves the browser viewer until it is stopped.

#include <cstdio>

#include "client/bridge/bridge.h"
#include "client/cli/commands.h"
#include "client/cli/syntax.h"
#include "server/process/stop_signals.h"

namespace airlane {
namespace {

Bridge::Started Open(CommandLine& line, const Target& target,
                     const BridgeOptions& options) {
  if (target.map_file.empty()) {
    return Bridge::ToWorld(line.client(), target.world, options);
  }
  AIRLANE_ASSIGN_OR_RETURN(
      const Runtime runtime,
      OpenLocalWorld(target.map_file, {.max_expansions = limits::kExpansions}));
  return Bridge::ToMap(runtime, kLocalWorld, target.map_file, options);
}

absl::Status RunView(CommandLine& line, const Target& target,
                     const BridgeOptions& options) {
  const StopSignals stop;
  AIRLANE_ASSIGN_OR_RETURN(const auto bridge, Open(line, target, options));
  const std::string url = bridge->url();
  line.printer().Say("open " + url + " in a browser; Ctrl-C ends the viewer",
                     {{"url", url}});
  std::fflush(stdout);
  stop.Wait();
  return absl::OkStatus();
}

}  // namespace

void DeclareView(CommandLine& line) {
  auto& target = line.Keep<Target>();
  auto& options = line.Keep<BridgeOptions>();
  CLI::App& command = line.RemoteCommand(
      line.root(), "view", "Show a map or a live world in a browser",
      [&] { return RunView(line, target, options); });
  line.RequireOneOf(
      command,
      {command.add_option("--map", target.map_file,
                          "An .airmap to show, with no server"),
       command.add_option("--world", target.world, "A world on the server")});
  command.add_option("--listen", options.listen, "Port 0 takes a free one")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  command.add_flag("--allow-edits", options.allow_edits,
                   "Let the page edit a live world's obstacles, blow holes in "
                   "it, and give its agents orders");
  command.add_flag("--allow-unauthenticated", options.allow_unauthenticated,
                   "Beyond loopback, put no secret in the page's address");
}

}  // namespace airlane
