#include "tests/bench/served.h"

#include <atomic>
#include <stdexcept>

#include "client/load/load_run.h"
#include "engine/base/parallel_for.h"
#include "engine/search/pathfinder.h"
#include "tests/bench/timing.h"
#include "tests/e2e/live_server.h"

namespace airlane {
namespace {

constexpr int kTurnsEach = 4;
constexpr Seconds kTurn(0.5);
constexpr size_t kBatch = 128;

double EngineRate(const Snapshot& snapshot,
                  std::span<const PathRequest> requests) {
  std::atomic<size_t> next = 0;
  const auto began = std::chrono::steady_clock::now();
  const auto elapsed = [&] {
    return Seconds(std::chrono::steady_clock::now() - began);
  };
  ParallelFor(static_cast<size_t>(UsableCores()), UsableCores(),
              [&](size_t /*thread*/) {
                Pathfinder pathfinder;
                while (elapsed() < kTurn) {
                  pathfinder.Find(snapshot, requests[next++ % requests.size()]);
                }
              });
  return static_cast<double>(next) / elapsed().count();
}

}  // namespace

void MeasureServed(const Trial& trial) {
  std::vector<PathRequest> requests;
  requests.reserve(trial.subject.queries.size());
  for (const Query& query : trial.subject.queries) {
    requests.push_back({query.start, query.goal});
  }
  LiveServer server;
  server.Host("bench", trial.map);
  Mean engine;
  Mean served;
  for (int turn = 0; turn < kTurnsEach; ++turn) {
    engine.Add(EngineRate(Snapshot(trial.map), requests));
    const LoadReport report =
        RunLoadTest(
            server.client(), requests,
            {.world = "bench",
             .duration_seconds = kTurn.count(),
             .batch = kBatch},
            [](double /*share*/, const LoadReport& /*so_far*/) {},
            NeverInterrupt)
            .value();
    if (report.failed > 0) throw std::runtime_error("the server failed calls");
    served.Add(report.paths_per_second());
  }
  trial.figures["engine_per_s"] = engine.value();
  trial.figures["served_per_s"] = served.value();
  trial.figures["served_share"] = served.value() / engine.value();
}

}  // namespace airlane
