#include "tests/bench/agents.h"

#include <random>
#include <thread>

#include "client/bridge/viewed_world.h"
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

// Games of 2,000 agents each, which tick as fast as the real server answers.
class ServedGames {
 public:
  static constexpr size_t kAgentsEach = 2000;

  ServedGames(const Trial& trial, size_t games) : places_(trial) {
    server_.Host("bench", trial.map);
    while (links_.size() < games) {
      const std::string world = absl::StrCat("game-", links_.size());
      server_.client().CloneWorld(world, "bench").value();
      WorldLink& link = *links_.emplace_back(&loop_.Join(world));
      for (AgentId agent = 0; agent < kAgentsEach; ++agent) {
        link.AddAgent(agent, places_.Draw());
        link.Order(agent, MoveTo{places_.Draw()});
      }
    }
  }

  Client& client() { return server_.client(); }

  double MicrosToTick(int ticks) {
    return MicrosOf([&] {
      for (int i = 0; i < ticks; ++i) Tick();
    });
  }

 private:
  void Tick() {
    for (WorldLink* link : links_) link->StepAgents(kStepSeconds);
    loop_.Flush();
    for (WorldLink* link : links_) {
      while (!link->settled()) {
        loop_.WaitUntil(Instant::clock::now() + std::chrono::seconds(1));
      }
      for (const AgentReport& report : link->PollAgents()) {
        for (const AgentEvent& event : report.events) {
          if (event.kind == AgentEvent::Kind::kArrived) {
            link->Order(event.agent, MoveTo{places_.Draw()});
          }
        }
      }
    }
  }

  LiveServer server_;
  Itinerary places_;
  GameLoop loop_{server_.client()};
  std::vector<WorldLink*> links_;
};

double ServedAt30Hz(const Trial& trial) {
  constexpr size_t kGames = 8;
  return kGames * ServedGames::kAgentsEach * kAgentSteps * kStepSeconds * 1e6 /
         ServedGames(trial, kGames).MicrosToTick(kAgentSteps);
}

// Makes the calls of a viewer that follows one agent, as often as its page may.
void WatchUntil(const std::stop_token& stop, const ViewedWorld& world) {
  std::array<v1::InspectRequest, 4> requests;
  requests[0].mutable_things();
  requests[1].mutable_traffic();
  requests[2].mutable_agents();
  requests[3].mutable_agent()->set_stream(1);
  while (!stop.stop_requested()) {
    for (const v1::InspectRequest& each : requests) world.Call(each).value();
    std::this_thread::sleep_for(std::chrono::milliseconds(40));
  }
}

// The time of a game's ticks with a viewer, over the time without. The two take
// turns.
double SlowdownByWatching(const Trial& trial) {
  constexpr int kTurns = 40;
  constexpr int kTicksEach = 60;
  ServedGames game(trial, 1);
  const ViewedWorld world(game.client(), "game-0");
  game.MicrosToTick(kAgentSteps);
  double alone = 0;
  double watched = 0;
  for (int turn = 0; turn < kTurns; ++turn) {
    alone += game.MicrosToTick(kTicksEach);
    const std::jthread viewer(WatchUntil, std::cref(world));
    watched += game.MicrosToTick(kTicksEach);
  }
  return watched / alone;
}

}  // namespace

void MeasureAgents(const Trial& trial) {
  const double base = trial.figures["step_2000_us"] =
      MicrosToStep(trial, 2000, false);
  trial.figures["spawn_2000"] = MicrosToStep(trial, 2000, true) / base;
  trial.figures["step_20000"] = MicrosToStep(trial, 20'000, false) / base;
  trial.figures["spawn_20000"] = MicrosToStep(trial, 20'000, true) / base;
  trial.figures["served_at_30_Hz"] = ServedAt30Hz(trial);
  trial.figures["watched"] = SlowdownByWatching(trial);
}

}  // namespace airlane
