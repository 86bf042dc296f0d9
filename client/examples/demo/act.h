// The demo's game is made of acts. Each has some agents, and shows one thing
// that Airlane does. Metres, with y up.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "client/sdk/game_loop.h"

namespace airlane {

// What the viewer tells of an act, and where its camera goes to watch it.
struct Sight {
  std::string title;
  std::string caption;
  std::string status;
  Vec3 focus;
  double distance;
};

class Act {
 public:
  Act(const Act&) = delete;
  Act& operator=(const Act&) = delete;
  virtual ~Act() = default;

  // Notes what a step did to this act's agents.
  void Observe(const AgentReport& report);

  // Called on each tick, with the game's time in seconds.
  virtual void Play(double clock) = 0;
  virtual Sight Describe() const = 0;

 protected:
  struct Actor {
    AgentPose pose;
    bool has_arrived = false;  // Under its present order.
  };

  // Its agents get the ids from `first` on.
  Act(WorldLink& link, AgentId first) : link_(link), first_(first) {}

  WorldLink& link() const { return link_; }
  const std::vector<Actor>& actors() const { return actors_; }
  size_t CountArrived() const {
    return static_cast<size_t>(
        std::ranges::count(actors_, true, &Actor::has_arrived));
  }

  void AddActor(const Vec3& position, AgentOptions options);

  // With a `part`, the order's points are in that part's frame.
  void Order(size_t actor, AgentOrder order, PathRequest options = {},
             std::string part = "");

 private:
  WorldLink& link_;
  const AgentId first_;
  std::vector<Actor> actors_;
};

}  // namespace airlane
