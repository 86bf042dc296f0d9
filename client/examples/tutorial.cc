#include <iostream>
#include <thread>

#include "client/sdk/game_loop.h"

using namespace airlane;  // NOLINT(google-build-using-namespace)

int main(int argc, char** argv) {
  Client client(argc > 1 ? argv[1] : "embedded:level.airmap");
  client.CreateWorld("first", "level", true, std::chrono::seconds(10)).value();
  GameLoop loop(client);
  WorldLink& link = loop.Join("first");
  link.AddAgent(1, {-10, 2, 0}, {.max_speed = 10});
  link.Order(1, MoveTo{{10, 2, 0}});

  AgentPose bat;
  for (int tick = 0; tick < 900 && bat.state != AgentState::kArrived; ++tick) {
    if (tick == 15) link.Update(AddObstacle{"ball", Sphere{4}, {{0, 17, 1}}});
    link.StepAgents(1.0 / 30);
    link.Flush();
    std::this_thread::sleep_for(std::chrono::milliseconds(33));  // The frame.
    for (const AgentReport& step : link.PollAgents()) bat = step.poses.at(0);
    if (tick % 30 == 0) std::cout << "height " << bat.position.y << '\n';
  }
  std::cout << ToString(bat.state) << '\n';
  return client.DeleteWorld("first").ok() ? 0 : 1;
}
