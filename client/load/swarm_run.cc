#include "client/load/swarm_run.h"

#include <deque>
#include <random>

#include "absl/strings/str_cat.h"
#include "client/load/destinations.h"
#include "client/load/path_verifier.h"
#include "client/load/swarm_world.h"
#include "client/sdk/game_loop.h"
#include "engine/base/invariant.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

using Clock = std::chrono::steady_clock;

// Lets the server delete the clones of a test that was killed.
constexpr std::chrono::seconds kLease(60);

// In voxels.
constexpr double kLargestOrbiter = 3;
constexpr double kSnapDistance = 8;

absl::StatusOr<SwarmScene> MakeScene(Client& client, const WorldInfo& world,
                                     const SwarmSetup& setup,
                                     size_t obstacles) {
  const double voxel = world.map.voxel_size;
  SwarmScene scene{voxel,
                   setup.query.radius.value_or(world.map.radii.front()),
                   setup.query,
                   {}};
  // An obstacle may move onto a request's start or goal.
  if (scene.query.snap_distance == kDefaultSnap) {
    scene.query.snap_distance = kSnapDistance * voxel + scene.agent_radius;
  }
  AIRLANE_ASSIGN_OR_RETURN(
      scene.destinations,
      FindDestinations(client, world, scene.query, setup.hints));

  std::mt19937 random;
  const auto between = [&](double least, double most) {
    return std::uniform_real_distribution(least, most)(random);
  };
  // Each obstacle moves at most about a voxel a tick.
  while (scene.orbiters.size() < obstacles) {
    scene.orbiters.push_back(
        {absl::StrCat("swarm-orbiter-", scene.orbiters.size()),
         between(1.5, kLargestOrbiter) * voxel, scene.RandomDestination(random),
         Vec3{between(8, 24), between(8, 24), between(8, 24)} * voxel,
         Vec3{between(0.01, 0.04), between(0.01, 0.04), between(0.01, 0.04)}});
  }
  return scene;
}

// The first of `worlds` gets no agents or moving obstacles. The verifier uses
// it.
LoadReport Play(Client& client, const SwarmSetup& setup,
                const SwarmOptions& options, const SwarmScene& scene,
                std::span<const std::string> worlds, LoadProgress progress,
                Interrupt interrupt) {
  AIRLANE_ASSERT(worlds.size() == options.worlds + 1);
  LoadReport report;
  SwarmCounts& counts =
      report.swarm.emplace(SwarmCounts{options.agents, options.worlds});
  PathVerifier verifier(client, worlds.front(), scene, options.verified_share);
  GameLoop loop(client);
  std::deque<SwarmWorld> games;
  for (size_t i = 0; i < options.worlds; ++i) {
    games.emplace_back(
        loop.Join(worlds[i + 1]), scene, verifier, report,
        SwarmWorld::Options{
            (options.agents + i) / options.worlds, 1 / options.tick_rate,
            std::max(1.0, options.repath_seconds * options.tick_rate),
            static_cast<unsigned>(i)});
  }

  const Clock::time_point began = Clock::now();
  const Seconds duration(setup.duration_seconds);
  const auto elapsed = [&] { return Seconds(Clock::now() - began); };
  const auto listen_until = [&](Seconds time) {
    loop.WaitUntil(began + std::chrono::ceil<Clock::duration>(
                               std::min(time, elapsed() + kPollInterval)));
    for (SwarmWorld& game : games) game.Listen(elapsed());
    progress(std::min(1.0, elapsed() / duration), report);
  };
  const Seconds tick(1 / options.tick_rate);
  // A client that cannot keep the schedule gives up after twice the time.
  for (Seconds due(0);
       due < duration && elapsed() < 2 * duration + Seconds(1) && !interrupt();
       due = tick * static_cast<double>(counts.ticks)) {
    listen_until(due);
    if (elapsed() < due) continue;
    if (elapsed() > due + tick) ++counts.late_ticks;
    for (SwarmWorld& game : games) game.Play(counts.ticks, due);
    ++counts.ticks;
  }

  const Seconds deadline =
      elapsed() +
      (interrupt() ? Seconds(1) : Seconds(client.options().timeout));
  while (!std::ranges::all_of(games, &SwarmWorld::settled) &&
         elapsed() < deadline) {
    listen_until(deadline);
  }
  for (SwarmWorld& game : games) game.GiveUp(elapsed());
  report.seconds =
      std::max(elapsed(),
               std::min(duration, tick * static_cast<double>(counts.ticks)))
          .count();
  report.cleanup = verifier.Finish(counts);
  return report;
}

}  // namespace

absl::StatusOr<LoadReport> RunSwarm(Client& client, const SwarmSetup& setup,
                                    const SwarmOptions& options,
                                    LoadProgress progress,
                                    Interrupt interrupt) {
  AIRLANE_ASSIGN_OR_RETURN(const WorldInfo world, client.GetWorld(setup.world));
  AIRLANE_ASSIGN_OR_RETURN(const SwarmScene scene,
                           MakeScene(client, world, setup, options.obstacles));
  const std::string prefix =
      absl::StrCat("swarm-", absl::Hex(std::random_device()()), "-");
  std::vector<std::string> worlds;
  absl::Status status;
  while (status.ok() && worlds.size() <= options.worlds) {
    const std::string id = absl::StrCat(prefix, worlds.size());
    status = client
                 .CloneWorld(id, worlds.empty() ? setup.world : worlds.front(),
                             world.ephemeral, kLease)
                 .status();
    if (status.ok()) worlds.push_back(id);
  }

  LoadReport report;
  if (status.ok()) {
    report = Play(client, setup, options, scene, worlds, progress, interrupt);
  }
  for (const std::string& id : worlds) {
    const absl::Status deleted = client.DeleteWorld(id).status();
    if (deleted.ok() || absl::IsNotFound(deleted)) continue;
    report.cleanup.Update(
        InContext("the swarm's worlds are left to their leases", deleted));
    break;
  }
  AIRLANE_RETURN_IF_ERROR(status);
  return report;
}

}  // namespace airlane
