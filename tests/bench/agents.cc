#include "tests/bench/agents.h"

#include <random>

#include "client/sdk/game_loop.h"
#include "engine/agents/crowd.h"
#include "tests/bench/timing.h"
#include "tests/e2e/live_server.h"

namespace airlane {
namespace {

constexpr double kStepSeconds = 1.0 / 30;
constexpr int kAgentSteps = 300;

// Random places on the queries' paths, so that agents fly where the game is.
class Itinerary {
 public:
  explicit Itinerary(const Trial& trial) : paths_(trial.paths) {}

  Vec3 Draw() {
    while (true) {
      const std::vector<Vec3>& points =
          paths_[random_() % paths_.size()].points;
      if (points.size() < 2) continue;
      const size_t leg = random_() % (points.size() - 1);
      return glm::mix(points[leg], points[leg + 1],
                      std::uniform_real_distribution()(random_));
    }
  }

 private:
  const std::vector<Path>& paths_;
  std::mt19937 random_;
};

// Each agent gets a new goal when it arrives. The first step, with its
// searches, counts too.
double MicrosToStep(const Trial& trial, size_t count,
                    bool has_one_spawn_point) {
  const Snapshot snapshot(trial.map);
  Itinerary places(trial);
  const Vec3 spawn = trial.subject.queries.at(0).start;
  Crowd crowd;
  const auto dispatch = [&](AgentId agent) {
    crowd.Apply(snapshot, OrderAgent{agent, MoveTo{places.Draw()}})
        .IgnoreError();
  };
  for (AgentId agent = 0; agent < count; ++agent) {
    crowd
        .Apply(snapshot,
               AddAgent{agent, has_one_spawn_point ? spawn : places.Draw()})
        .IgnoreError();
    dispatch(agent);
  }
  return MicrosOf([&] {
           for (int step = 0; step < kAgentSteps; ++step) {
             const AgentReport report =
                 crowd.Step(snapshot, kStepSeconds).value();
             for (const AgentEvent& event : report.events) {
               if (event.kind == AgentEvent::Kind::kArrived) {
                 dispatch(event.agent);
               }
             }
           }
         }) /
         kAgentSteps;
}

// Games of 2,000 agents each tick as fast as the server answers.
double ServedAt30Hz(const Trial& trial) {
  constexpr size_t kGames = 8;
  constexpr size_t kAgentsEach = 2000;
  LiveServer server;
  server.Host("bench", trial.map);
  Itinerary places(trial);
  GameLoop loop(server.client());
  std::vector<WorldLink*> links;
  while (links.size() < kGames) {
    const std::string world =
        server.client()
            .CloneWorld(absl::StrCat("game-", links.size()), "bench")
            .value()
            .id;
    WorldLink& link = *links.emplace_back(&loop.Join(world));
    for (AgentId agent = 0; agent < kAgentsEach; ++agent) {
      link.AddAgent(agent, places.Draw());
      link.Order(agent, MoveTo{places.Draw()});
    }
  }
  const double micros = MicrosOf([&] {
    for (int step = 0; step < kAgentSteps; ++step) {
      for (WorldLink* link : links) link->StepAgents(kStepSeconds);
      loop.Flush();
      for (WorldLink* link : links) {
        while (!link->settled()) {
          loop.WaitUntil(Instant::clock::now() + std::chrono::seconds(1));
        }
        for (const AgentReport& report : link->PollAgents()) {
          for (const AgentEvent& event : report.events) {
            if (event.kind == AgentEvent::Kind::kArrived) {
              link->Order(event.agent, MoveTo{places.Draw()});
            }
          }
        }
      }
    }
  });
  return kGames * kAgentsEach * kAgentSteps * kStepSeconds * 1e6 / micros;
}

}  // namespace

void MeasureAgents(const Trial& trial) {
  const double base = trial.figures["step_2000_us"] =
      MicrosToStep(trial, 2000, false);
  trial.figures["spawn_2000"] = MicrosToStep(trial, 2000, true) / base;
  trial.figures["step_20000"] = MicrosToStep(trial, 20'000, false) / base;
  trial.figures["spawn_20000"] = MicrosToStep(trial, 20'000, true) / base;
  trial.figures["served_at_30_Hz"] = ServedAt30Hz(trial);
}

}  // namespace airlane
