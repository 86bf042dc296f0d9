// airlane-game-loop HOST:PORT MAP: the code of docs/game-loop.md, as a whole
// program. Three bats cross a map that has open air from 5 to 95 on each axis,
// and a gate shuts in front of them.

#include "client/sdk/game_loop.h"

#include <algorithm>
#include <iostream>
#include <thread>

namespace airlane {
namespace {

constexpr std::chrono::milliseconds kTick(33);
constexpr double kMetresPerTick = 2;

struct Bat {
  Vec3 position;
  Vec3 goal;
  std::vector<Vec3> ahead{};  // The next waypoint is last.
  bool waiting = false;       // For a path.

  void Fly() {
    if (ahead.empty()) return;
    const Vec3 way = ahead.back() - position;
    if (glm::length(way) > kMetresPerTick) {
      position += glm::normalize(way) * kMetresPerTick;
    } else {
      position = ahead.back();
      ahead.pop_back();
    }
  }
};

void Furnish(WorldLink& match) {
  match.Update(RegisterShape{"balloon", Capsule{.radius = 3, .length = 4}});
  match.Update(AddObstacle{.name = "balloon-1",
                           .shape = ShapeName{"balloon"},
                           .pose = {.position = {70, 50, 20}},
                           .movement_threshold = 1});
  match.Update(AddObstacle{.name = "gate",
                           .shape = Cuboid{.size = {1, 40, 40}},
                           .pose = {.position = {50, 50, 50}},
                           .enabled = false});
}

void Steer(WorldLink& match, AgentId id, Bat& bat) {
  bat.Fly();
  match.Report(id, bat.position);
  if (bat.position == bat.goal || !bat.ahead.empty() || bat.waiting) return;
  match.Ask(
      {.request = {.start = bat.position, .goal = bat.goal, .snap_distance = 3},
       .agent = id,
       .tracking = Tracking::kRepath});
  bat.waiting = true;
}

void Handle(const GameEvent& event, WorldLink& match, std::vector<Bat>& bats) {
  if (const auto* answer = std::get_if<PathAnswer>(&event)) {
    Bat& bat = bats[answer->agent.value_or(0)];
    bat.waiting = false;
    if (answer->path.ok()) {
      const std::vector<Vec3>& points = answer->path->points;
      bat.ahead.assign(points.rbegin(), points.rend());
    }
  } else if (const auto* blocked = std::get_if<PathBlocked>(&event)) {
    std::cout << "bat " << blocked->agent << " is blocked by "
              << blocked->blockage.obstacle << '\n';
    bats[blocked->agent].ahead.clear();
    bats[blocked->agent].waiting = true;  // For the repath.
  } else if (const auto* done = std::get_if<TickDone>(&event)) {
    if (!done->status.ok()) std::cerr << done->status << '\n';
  } else if (const auto* connected = std::get_if<Connected>(&event)) {
    if (connected->replaced) Furnish(match);
  } else if (const auto* lost = std::get_if<Disconnected>(&event)) {
    std::cerr << lost->status << '\n';
  }
}

absl::Status Play(const std::string& server, const std::string& map) {
  Client client(server);
  const absl::StatusOr<WorldInfo> world = client.CreateWorld(
      "match-1", map, /*ephemeral=*/true, /*lease=*/std::chrono::seconds(30));
  if (!world.ok()) return world.status();
  GameLoop airlane(client);
  WorldLink& match = airlane.Join(world->id);

  std::vector<Bat> bats = {{{10, 45, 50}, {90, 45, 50}},
                           {{10, 50, 50}, {90, 50, 50}},
                           {{10, 55, 50}, {90, 55, 50}}};
  const auto has_arrived = [](const Bat& bat) {
    return bat.position == bat.goal;
  };
  Furnish(match);
  for (int tick = 0; !std::all_of(bats.begin(), bats.end(), has_arrived);
       ++tick) {
    if (tick == 900) return absl::DeadlineExceededError("the bats are lost");

    match.Update(MoveObstacle{"balloon-1", {70, 50, 20 + 0.2 * tick}});
    if (bats[0].position.x > 15) {
      match.Update(ChangeObstacle{.name = "gate", .enabled = true});
    }
    for (AgentId id = 0; id < bats.size(); ++id) Steer(match, id, bats[id]);
    airlane.Flush();
    std::this_thread::sleep_for(kTick);  // The rest of the game.
    for (const GameEvent& event : match.Poll()) Handle(event, match, bats);
  }
  std::cout << "all " << bats.size() << " bats have arrived\n";
  return client.DeleteWorld(world->id).status();
}

}  // namespace
}  // namespace airlane

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: airlane-game-loop HOST:PORT MAP\n";
    return 2;
  }
  const absl::Status status = airlane::Play(argv[1], argv[2]);
  if (!status.ok()) {
    std::cerr << "airlane-game-loop: " << status.message() << '\n';
  }
  return status.ok() ? 0 : 1;
}
