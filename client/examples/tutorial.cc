// The program of docs/tutorial.md: a bat flies over a wall, and round a balloon
// that appears in its way. Run it in the folder that has level.airmap, or give
// it the HOST:PORT of a server that has a map named "level".

#include <iostream>
#include <thread>

#include "client/sdk/game_loop.h"
#include "client/sdk/path_follower.h"

int main(int argc, char** argv) {
  using namespace airlane;  // NOLINT(google-build-using-namespace)

  Client client(argc > 1 ? argv[1] : "embedded:level.airmap");
  const absl::StatusOr<WorldInfo> world =
      client.CreateWorld("tutorial", "level", /*ephemeral=*/true,
                         /*lease=*/std::chrono::seconds(10));
  if (!world.ok()) {
    std::cerr << world.status() << '\n';
    return 1;
  }
  GameLoop loop(client);
  WorldLink& link = loop.Join(world->id);

  constexpr AgentId kBat = 1;
  Vec3 position(-10, 2, 0);
  Vec3 velocity(0);
  PathFollower follower =
      PathFollower::Create({.max_speed = 10, .max_acceleration = 30}).value();
  link.Ask({.request = {.start = position, .goal = {10, 2, 0}, .margin = 1},
            .agent = kBat,
            .tracking = Tracking::kRepath});

  constexpr double kTickSeconds = 1.0 / 30;
  for (int tick = 0; tick < 900; ++tick) {
    // Send this tick's work.
    if (tick == 15) {
      link.Update(AddObstacle{"balloon", Sphere{4}, {.position = {0, 17, 1}}});
    }
    link.Report(kBat, position);
    loop.Flush();

    // A real game would render a frame here.
    std::this_thread::sleep_for(std::chrono::duration<double>(kTickSeconds));

    // Handle the events that have arrived.
    for (const GameEvent& event : link.Poll()) {
      if (const auto* blocked = std::get_if<PathBlocked>(&event)) {
        std::cout << "blocked by " << blocked->blockage.obstacle << '\n';
      }
      const auto* answer = std::get_if<PathAnswer>(&event);
      if (answer != nullptr && answer->path.ok()) {
        std::cout << "path: " << ToString(answer->path->status) << '\n';
        follower.Follow(*answer->path);
      }
    }

    // Move the bat.
    const Steering steering = follower.Steer(position, velocity, kTickSeconds);
    velocity = steering.velocity;
    position += velocity * kTickSeconds;
    if (steering.state == FollowState::kArrived) {
      std::cout << "arrived\n";
      return client.DeleteWorld(world->id).ok() ? 0 : 1;
    }
  }
  std::cerr << "the bat did not arrive\n";
  return 1;
}
