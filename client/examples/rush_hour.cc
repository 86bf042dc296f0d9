#include "client/examples/rush_hour.h"

#include <cmath>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/examples/city.h"
#include "client/load/fly_along.h"
#include "client/load/latency_histogram.h"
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
constexpr size_t kTicksBetweenPaths = 5;
constexpr double kMetresPerTick = 2.5;

struct Npc {
  Vec3 position;
  Vec3 goal;
  std::vector<Vec3> ahead{};  // The next waypoint is last.
};

class Game {
 public:
  Game(Client& client, const City& city) : client_(client), city_(city) {
    while (npcs_.size() < kNpcs) {
      npcs_.push_back(
          {city.RandomCrossing(random_), city.RandomCrossing(random_)});
    }
    while (airship_centres_.size() < kAirships) {
      airship_centres_.push_back(city.RandomCrossing(random_));
    }
  }

  absl::Status Play(Interrupt interrupt) {
    const Clock::time_point began = Clock::now();
    for (size_t tick = 0; tick < kSeconds * kTicksPerSecond; ++tick) {
      if (interrupt()) return absl::CancelledError("stopped");
      std::this_thread::sleep_until(
          began + std::chrono::milliseconds(tick * 1000 / kTicksPerSecond));
      AIRLANE_RETURN_IF_ERROR(MoveAirships(tick));
      AIRLANE_RETURN_IF_ERROR(Repath(tick));
      FlyNpcs();
      if ((tick + 1) % kTicksPerSecond == 0) {
        absl::PrintF("  %d s: %d paths found, %d NPCs arrived\n",
                     (tick + 1) / kTicksPerSecond, complete_, arrivals_);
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
    absl::PrintF(
        "\n%d of %d paths were complete, with %.0f expansions a search\n",
        complete_, asked_,
        static_cast<double>(expansions_) / static_cast<double>(asked_));
    print("search latency:", search_times_);
    print(absl::StrCat("call latency, ", kNpcs / kTicksBetweenPaths,
                       " paths a call:"),
          call_times_);
    print("rebuild after the airships move:", rebuild_times_);
  }

 private:
  absl::Status MoveAirships(size_t tick) {
    std::vector<Edit> edits;
    for (size_t i = 0; i < kAirships; ++i) {
      const std::string name = absl::StrCat("airship-", i);
      const double phase =
          static_cast<double>(tick) / 30 + static_cast<double>(i);
      const Vec3 position =
          airship_centres_[i] + Vec3(40 * std::sin(phase), 0, 0);
      const Rotation heading{.y = 0.2 * std::cos(phase)};
      edits.emplace_back(
          AddObstacle{name, Cuboid{{16, 5, 5}}, {position, heading}});
    }
    AIRLANE_ASSIGN_OR_RETURN(const auto applied,
                             client_.ApplyBatch(kName, edits));
    rebuild_times_.Record(applied.value.rebuild_time);
    return absl::OkStatus();
  }

  // The NPCs take turns, and each tick's requests go in one call.
  absl::Status Repath(size_t tick) {
    std::vector<Npc*> asking;
    std::vector<PathRequest> requests;
    for (size_t i = tick % kTicksBetweenPaths; i < kNpcs;
         i += kTicksBetweenPaths) {
      asking.push_back(&npcs_[i]);
      // Snap, because an airship may have drifted onto the start or the goal.
      requests.push_back({.start = npcs_[i].position,
                          .goal = npcs_[i].goal,
                          .radius = City::kAgentRadius,
                          .snap_distance = 6});
    }
    const Clock::time_point sent = Clock::now();
    AIRLANE_ASSIGN_OR_RETURN(const auto reply,
                             client_.FindPaths(kName, requests));
    call_times_.Record(Clock::now() - sent);

    for (size_t i = 0; i < asking.size(); ++i) {
      const Path& path = reply.value[i];
      asking[i]->ahead.assign(path.points.rbegin(), path.points.rend());
      ++asked_;
      complete_ += path.status == PathStatus::kComplete ? 1 : 0;
      expansions_ += path.expansions;
      search_times_.Record(path.search_time);
    }
    return absl::OkStatus();
  }

  void FlyNpcs() {
    for (Npc& npc : npcs_) {
      FlyAlong(npc.ahead, kMetresPerTick, npc.position);
      if (npc.position != npc.goal) continue;
      ++arrivals_;
      npc.goal = city_.RandomCrossing(random_);
    }
  }

  Client& client_;
  const City& city_;
  std::mt19937 random_;
  std::vector<Npc> npcs_;
  std::vector<Vec3> airship_centres_;

  size_t asked_ = 0;
  size_t complete_ = 0;
  size_t arrivals_ = 0;
  size_t expansions_ = 0;
  LatencyHistogram search_times_;
  LatencyHistogram call_times_;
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
  Game game(client, city);
  absl::Status status = game.Play(interrupt);
  if (status.ok()) game.Report();
  status.Update(client.DeleteWorld(kName).status());
  status.Update(client.DeleteMap(kName));
  return status;
}

}  // namespace airlane
