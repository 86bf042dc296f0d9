// The load command: a replay or a swarm, once or as a ramp.

#include <atomic>
#include <cmath>
#include <csignal>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "client/cli/commands.h"
#include "client/cli/progress_bar.h"
#include "client/load/html_report.h"
#include "client/load/ramp.h"
#include "engine/base/status_macros.h"
#include "engine/format/file.h"

namespace airlane {
namespace {

// The first rate of a ramp over replayed queries, if there is no --rate.
constexpr double kFirstRate = 1000;

std::atomic<bool> stop_requested = false;

// The first Ctrl-C ends a load test tidily, and a second one at once.
void RequestStop(int signal) {
  stop_requested = true;
  std::signal(signal, SIG_DFL);
}

bool Stopped() { return stop_requested; }

// `rate` replaces the one that the arguments give.
absl::StatusOr<LoadReport> RunOnce(Client& client,
                                   const LoadArguments& arguments,
                                   std::span<const PathRequest> requests,
                                   std::optional<double> rate) {
  ProgressBar bar(rate ? absl::StrFormat("trying %.0f/s", *rate) : "loading");
  const auto progress = [&](double share, const LoadReport& so_far) {
    bar.Show(share, [&] {
      return absl::StrFormat("%d paths, %d failed, p99 %.1f ms",
                             so_far.completed, so_far.failed,
                             so_far.latency.Percentile(0.99).count());
    });
  };
  if (arguments.swarm.agents == 0) {
    LoadOptions options = arguments.replay;
    if (rate) options.rate = rate;
    return RunLoadTest(client, requests, options, progress, Stopped);
  }

  SwarmOptions options = arguments.swarm;
  if (rate) {
    options.agents =
        static_cast<size_t>(std::ceil(static_cast<double>(options.agents) *
                                      *rate / options.paths_per_second()));
  }
  SwarmSetup setup{arguments.replay.world, arguments.replay.duration_seconds,
                   arguments.queries.request};
  if (!arguments.queries.file.empty()) {
    for (const PathRequest& request : requests) {
      setup.hints.insert(setup.hints.end(), {request.start, request.goal});
    }
  }
  return RunSwarm(client, setup, options, progress, Stopped);
}

Facts SetupOf(const Client& client, const LoadArguments& arguments) {
  Facts facts = {{"ended", absl::FormatTime("%Y-%m-%d %H:%M:%S UTC",
                                            absl::Now(), absl::UTCTimeZone())},
                 {"server", client.address() + arguments.map_file},
                 {"world", arguments.replay.world}};
  if (!arguments.queries.file.empty()) {
    facts.emplace_back("queries", arguments.queries.file);
  }
  if (const SwarmOptions& swarm = arguments.swarm; swarm.agents > 0) {
    facts.emplace_back(
        "ticks",
        absl::StrFormat("%g a second, with %d moving obstacles a world",
                        swarm.tick_rate, swarm.obstacles));
    facts.emplace_back(
        "each agent asks",
        absl::StrFormat("every %g s",
                        std::max(swarm.repath_seconds, 1 / swarm.tick_rate)));
  } else {
    facts.emplace_back("paths a call", absl::StrCat(arguments.replay.batch));
  }
  if (arguments.ramp_p99_ms) {
    facts.emplace_back(
        "ramp", absl::StrFormat("to a p99 of %g ms", *arguments.ramp_p99_ms));
  } else if (arguments.replay.rate) {
    facts.emplace_back(
        "rate", absl::StrFormat("%g paths a second", *arguments.replay.rate));
  }
  return facts;
}

}  // namespace

absl::Status RunLoad(Client* server, LoadArguments arguments,
                     const Printer& printer) {
  std::optional<Client> local;
  if (server == nullptr) {
    AIRLANE_ASSIGN_OR_RETURN(const Runtime runtime,
                             OpenLocalWorld(arguments.map_file, {}));
    server = &local.emplace(runtime);
    arguments.replay.world = kLocalWorld;
  }
  Client& client = *server;
  const std::string& page = arguments.report_file;
  if (!page.empty()) {
    AIRLANE_RETURN_IF_ERROR(CheckOutput(page, arguments.queries.file));
  }
  AIRLANE_ASSIGN_OR_RETURN(const std::vector<PathRequest> requests,
                           RequestsOf(arguments.queries));
  std::signal(SIGINT, RequestStop);
  std::signal(SIGTERM, RequestStop);

  const auto run = [&](std::optional<double> rate) {
    return RunOnce(client, arguments, requests, rate);
  };
  const double first_rate = arguments.swarm.agents > 0
                                ? arguments.swarm.paths_per_second()
                                : arguments.replay.rate.value_or(kFirstRate);
  AIRLANE_ASSIGN_OR_RETURN(
      const LoadReport report,
      arguments.ramp_p99_ms
          ? Ramp(first_rate, LatencyHistogram::Millis(*arguments.ramp_p99_ms),
                 run, Stopped)
          : run(std::nullopt));
  printer.Show(report);
  if (!page.empty()) {
    AIRLANE_RETURN_IF_ERROR(WriteFileAtomically(
        page, HtmlReport(report, SetupOf(client, arguments))));
  }
  if (report.swarm && report.swarm->unsafe > 0) {
    return absl::InternalError(
        absl::StrCat(report.swarm->unsafe, " paths were not safe to fly"));
  }
  return report.cleanup;
}

}  // namespace airlane
