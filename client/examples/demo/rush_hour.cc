#include "client/examples/demo/rush_hour.h"

#include <cmath>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/examples/city.h"
#include "client/load/latency_histogram.h"
#include "client/sdk/game_loop.h"
#include "engine/bake/map.h"
#include "engine/base/status_macros.h"
#include "engine/format/airmap.h"

namespace airlane {
namespace {

using Clock = std::chrono::steady_clock;

// The name of both the map and the world.
constexpr const char* kName = "airlane-demo";
constexpr size_t kNpcs = 400;
constexpr size_t kAirships = 12;
constexpr size_t kTicksPerSecond = 20;
constexpr size_t kSeconds = 6;

class RushHour {
 public:
  RushHour(Client& client, const City& city)
      : loop_(client), link_(loop_.Join(kName)), city_(city) {
    for (AgentId npc = 0; npc < kNpcs; ++npc) {
      link_.AddAgent(npc, city.RandomCrossing(random_),
                     {.radius = City::kAgentRadius,
                      .max_speed = 50,
                      .max_acceleration = 120});
      Dispatch(npc);
    }
    while (airship_centres_.size() < kAirships) {
      airship_centres_.push_back(city.RandomCrossing(random_));
    }
  }

  absl::Status Play(Interrupt interrupt) {
    Clock::time_point due = Clock::now();
    for (size_t tick = 1; tick <= kSeconds * kTicksPerSecond; ++tick) {
      if (interrupt()) return absl::CancelledError("stopped");
      std::this_thread::sleep_until(due);
      due += std::chrono::milliseconds(1000 / kTicksPerSecond);
      MoveAirships(tick);
      link_.StepAgents(1.0 / kTicksPerSecond);
      AIRLANE_RETURN_IF_ERROR(FinishTick());
      if (tick % kTicksPerSecond == 0) {
        absl::PrintF("  %d s: %d paths found, %d NPCs arrived\n",
                     tick / kTicksPerSecond, searches_, arrivals_);
      }
    }
    return absl::OkStatus();
  }

  void Report() const {
    const auto print = [](absl::string_view label,
                          const LatencyHistogram& times) {
      absl::PrintF("%-36s p50 %.3f ms, p99 %.3f ms\n", label,
                   times.Percentile(0.5).count(),
                   times.Percentile(0.99).count());
    };
    absl::PrintF("\n%d NPCs arrived, and airships blocked %d paths\n",
                 arrivals_, blocked_);
    print("a whole tick, there and back:", tick_times_);
    print("rebuild after the airships move:", rebuild_times_);
  }

 private:
  void Dispatch(AgentId npc) {
    // Snap, because an airship may have drifted onto the goal.
    link_.Order(npc, MoveTo{city_.RandomCrossing(random_)},
                {.snap_distance = 6});
  }

  void MoveAirships(size_t tick) {
    for (size_t i = 0; i < kAirships; ++i) {
      const double phase =
          static_cast<double>(tick) / 30 + static_cast<double>(i);
      const Vec3 position =
          airship_centres_[i] + Vec3(40 * std::sin(phase), 0, 0);
      const Rotation heading{.y = 0.2 * std::cos(phase)};
      link_.Update(AddObstacle{absl::StrCat("airship-", i),
                               Cuboid{{16, 5, 5}},
                               {position, heading}});
    }
  }

  // A game would not wait for its tick. This one does, to time it.
  absl::Status FinishTick() {
    const Clock::time_point sent = Clock::now();
    const Clock::time_point deadline = sent + std::chrono::seconds(30);
    link_.Flush();
    while (!link_.settled() && Clock::now() < deadline) {
      loop_.WaitUntil(deadline);
    }
    if (!link_.settled()) {
      return absl::DeadlineExceededError("the server did not answer a tick");
    }
    tick_times_.Record(Clock::now() - sent);

    for (const GameEvent& event : link_.Poll()) {
      if (const auto* done = std::get_if<TickDone>(&event)) {
        AIRLANE_RETURN_IF_ERROR(done->status);
        rebuild_times_.Record(done->rebuild_time);
      }
    }
    for (const AgentReport& report : link_.PollAgents()) {
      searches_ += report.searches;
      blocked_ += report.blocked_paths;
      for (const AgentEvent& event : report.events) {
        if (event.kind != AgentEvent::Kind::kArrived) continue;
        ++arrivals_;
        Dispatch(event.agent);
      }
    }
    return absl::OkStatus();
  }

  GameLoop loop_;
  WorldLink& link_;
  const City& city_;
  std::mt19937 random_;
  std::vector<Vec3> airship_centres_;

  size_t searches_ = 0;
  size_t blocked_ = 0;
  size_t arrivals_ = 0;
  LatencyHistogram tick_times_;
  LatencyHistogram rebuild_times_;
};

}  // namespace

absl::Status RunRushHour(Client& client, Interrupt interrupt) {
  const City city(10);
  const Clock::time_point began = Clock::now();
  AIRLANE_ASSIGN_OR_RETURN(const auto map,
                           Bake(city.Build(), city.bake_options()));
  absl::PrintF("baked a city of %d shapes into %d boxes in %.2f s\n",
               map->level().solids.size(), map->layers()[0].graph().size(),
               std::chrono::duration<double>(Clock::now() - began).count());

  AIRLANE_ASSIGN_OR_RETURN(const std::string file, EncodeAirmap(*map));
  AIRLANE_RETURN_IF_ERROR(client.UploadMap(kName, file).status());
  AIRLANE_RETURN_IF_ERROR(
      client.CreateWorld(kName, kName, /*ephemeral=*/true).status());
  absl::PrintF("flying %d NPCs among %d moving airships\n", kNpcs, kAirships);
  RushHour game(client, city);
  absl::Status status = game.Play(interrupt);
  if (status.ok()) game.Report();
  status.Update(client.DeleteWorld(kName).status());
  status.Update(client.DeleteMap(kName));
  return status;
}

}  // namespace airlane
