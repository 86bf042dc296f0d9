// airlane-bench [--plot=FILE.html] [Google Benchmark's flags]
// docs/benchmark.md gives the method.

#include <iostream>
#include <numeric>

#include "absl/strings/strip.h"
#include "client/examples/city.h"
#include "engine/format/bytes.h"
#include "engine/format/container.h"
#include "engine/format/file.h"
#include "engine/search/pathfinder.h"
#include "server/process/program.h"
#include "tests/bench/agents.h"
#include "tests/bench/alterations.h"
#include "tests/bench/embedded.h"
#include "tests/bench/fairness.h"
#include "tests/bench/flight.h"
#include "tests/bench/hard_cases.h"
#include "tests/bench/live_scenes.h"
#include "tests/bench/peers.h"
#include "tests/bench/plot.h"
#include "tests/bench/scaling.h"
#include "tests/bench/served.h"
#include "tests/bench/swarms.h"
#include "tests/bench/thinking_ahead.h"
#include "tests/bench/timing.h"
#include "tests/bench/walking.h"
#include "tests/bench/worlds.h"
#include "tests/support/real_levels.h"

namespace airlane {
namespace {

// Asks each query once, in order, so that none finds its own boxes in the
// cache.
std::vector<Path> MeasureSearch(const Snapshot& snapshot,
                                std::span<const Query> queries,
                                benchmark::State& state) {
  Pathfinder pathfinder;
  std::vector<Path> paths;
  paths.reserve(queries.size());
  for (const Query& query : queries) {
    paths.push_back(pathfinder.Find(snapshot, {query.start, query.goal}));
  }

  std::vector<double> micros;
  ByteWriter answers;
  for (const Path& path : paths) {
    micros.push_back(MicrosOf(path));
    state.counters["search_us"] +=
        micros.back() / static_cast<double>(paths.size());
    state.counters["expansions"] +=
        path.expansions / static_cast<double>(paths.size());
    for (const Vec3& point : path.points) answers.Put(point);
  }
  state.counters["search_p99_us"] = Percentile(micros, 0.99);
  state.SetLabel("paths=" + ContentHash(answers.bytes()).substr(0, 8));
  return paths;
}

void Measure(benchmark::State& state, const Subject& subject) {
  while (state.KeepRunning()) {
    Trial trial{subject, nullptr, {}, state.counters};
    Level level = subject.level;
    trial.figures["bake_ms"] =
        MicrosOf([&] {
          trial.map = Bake(std::move(level), subject.options).value();
        }) /
        1e3;
    trial.figures["map_MB"] =
        static_cast<double>(trial.map->MemoryBytes()) / 1e6;
    // The first failure would work this out, which takes milliseconds.
    trial.map->PlaySpaceOf(trial.map->layers()[0]);
    trial.paths = MeasureSearch(Snapshot(trial.map), subject.queries, state);
    trial.figures["move_us"] = MicrosToMove(trial.map, trial.paths);
    MeasureFlight(Snapshot(trial.map), subject.queries, trial.paths, state);
    MeasureGroups(trial);
    MeasureRepaths(trial);
    MeasureSealedRooms(trial);
    MeasureDoor(trial);
    MeasureServed(trial);
    MeasurePeers(trial);
  }
}

using Measurement = void (*)(const Trial&);

void MeasureOn(const Subject& subject,
               std::initializer_list<Measurement> measurements,
               benchmark::State& state) {
  while (state.KeepRunning()) {
    Trial trial{subject,
                Bake(subject.level, subject.options).value(),
                {},
                state.counters};
    Pathfinder pathfinder;
    const Snapshot snapshot(trial.map);
    for (const Query& query : subject.queries) {
      trial.paths.push_back(
          pathfinder.Find(snapshot, {query.start, query.goal}));
    }
    for (const Measurement measure : measurements) measure(trial);
  }
}

// Over the grid's best, for every query of the level.
void MeasureLengths(const RealLevel& level, benchmark::State& state) {
  const Snapshot snapshot(Bake(level.Read(), level.options()).value());
  Pathfinder pathfinder;
  while (state.KeepRunning()) {
    std::vector<double> ratios;
    for (const Query& query : level.Queries(/*every=*/1)) {
      if (query.reference_length <= 0) continue;
      ratios.push_back(
          pathfinder.Find(snapshot, {query.start, query.goal}).length /
          query.reference_length);
    }
    std::ranges::sort(ratios, std::greater());
    state.counters["mean"] = std::reduce(ratios.begin(), ratios.end()) /
                             static_cast<double>(ratios.size());
    state.counters["longest"] = ratios.at(0);
    state.counters["next_longest"] = ratios.at(1);
  }
}

Subject SubjectOf(const RealLevel& level) {
  return {level.Read(), level.options(), level.Queries()};
}

Subject CitySubject() {
  const City city(10);
  Subject subject{city.Build(), city.bake_options(), std::vector<Query>(1000)};
  std::mt19937 random;
  for (Query& query : subject.queries) {
    query = {0, city.RandomCrossing(random), city.RandomCrossing(random)};
  }
  return subject;
}

void Register(const std::string& name,
              const std::function<void(benchmark::State&)>& measure) {
  benchmark::RegisterBenchmark(name.c_str(), measure)
      ->Iterations(1)
      ->Unit(benchmark::kSecond);
}

void RegisterRealLevels() {
  for (const RealLevel& level : RealLevels()) {
    Register(level.name, [level](benchmark::State& state) {
      Measure(state, SubjectOf(level));
    });
    Register("lengths/" + level.name, [level](benchmark::State& state) {
      MeasureLengths(level, state);
    });
    if (level.name == "BA1" || level.name == "zdm2") {
      Register("embedded/" + level.name, [level](benchmark::State& state) {
        MeasureOn(SubjectOf(level), {MeasureEmbedded}, state);
      });
      Register("agents/" + level.name, [level](benchmark::State& state) {
        MeasureOn(SubjectOf(level), {MeasureAgents}, state);
      });
      Register("altered/" + level.name, [level](benchmark::State& state) {
        MeasureOn(SubjectOf(level), {MeasureAlterations}, state);
      });
      Register("scenes/" + level.name, [level](benchmark::State& state) {
        MeasureOn(SubjectOf(level), {MeasureLiveScenes}, state);
      });
    }
    if (level.name == "dungeon" || level.name == "zdm2") {
      Register("tactics/" + level.name, [level](benchmark::State& state) {
        MeasureOn(SubjectOf(level), {MeasureTactics}, state);
      });
    }
    if (level.name == "A1" || level.name == "BA1") {
      Register("hard/" + level.name, [level](benchmark::State& state) {
        MeasureOn(SubjectOf(level),
                  {MeasureLargeMover, MeasureIdleObstacles, MeasurePrivateViews,
                   MeasureSealAfterMoves, MeasureCostlyZones, MeasureFairness},
                  state);
      });
    }
  }
  for (const std::string name : {"nav_test", "dungeon"}) {
    Register("walk/" + name, [name](benchmark::State& state) {
      MeasureWalking(RealLevel{name, true}.Read(), state);
    });
  }
}

int RunBenchmarks(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  std::string plot_file;
  for (absl::string_view word : std::span(argv + 1, argv + argc)) {
    if (!absl::ConsumePrefix(&word, "--plot=")) {
      std::cerr << "airlane-bench: unexpected argument " << word << '\n';
      return 2;
    }
    plot_file = std::string(word);
  }

  Register("streaming", MeasureStreaming);
  Register("aircraft/towers", [](benchmark::State& state) {
    MeasureAircraft(JetCourse::Towers(), state);
  });
  Register("aircraft/canyon", [](benchmark::State& state) {
    MeasureAircraft(JetCourse::Canyon(), state);
  });
  Register("timetables", MeasureTimetables);
  Register("agents/city", [](benchmark::State& state) {
    MeasureOn(CitySubject(), {MeasureAgents}, state);
  });
  Register("city",
           [](benchmark::State& state) { Measure(state, CitySubject()); });
  if (RealLevel::DataDirectory().empty()) {
    std::cerr << "AIRLANE_DATA_DIR is not set, so only generated levels are "
                 "measured.\n";
  } else {
    RegisterRealLevels();
  }
  Register("scaling", MeasureBakeScaling);
  Register("local", MeasureLocalWork);
  Register("swap", MeasureSwap);
  Register("band", MeasureBandSealedGoals);
  PlottingReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  if (plot_file.empty()) return 0;
  const absl::Status written = WriteFileAtomically(plot_file, reporter.Page());
  if (!written.ok()) throw std::runtime_error(std::string(written.message()));
  return 0;
}

}  // namespace
}  // namespace airlane

int main(int argc, char** argv) try {
  airlane::SetUpProgram();
  return airlane::RunBenchmarks(argc, argv);
} catch (const std::exception& error) {
  std::cerr << "airlane-bench: " << error.what() << '\n';
  return 1;
}
