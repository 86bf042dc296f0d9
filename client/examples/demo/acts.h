// The acts that play by themselves. Each has a file of its own, and numbers its
// agents from `first`.
#pragma once

#include <memory>

#include "client/examples/demo/act.h"

namespace airlane {

// A swarm that queues through the door of a hall, in and out.
void AddHall(Level& level);
std::unique_ptr<Act> MakeSwarm(WorldLink& link, AgentId first);

// An aircraft that patrols among the towers.
std::unique_ptr<Act> MakeJet(WorldLink& link, AgentId first);

// Drones that fly into a moving ship, and out again. `ship_map` must be baked
// from BuildShip().
Level BuildShip();
std::unique_ptr<Act> MakeCarrier(WorldLink& link, AgentId first,
                                 const std::string& ship_map);

// Drones that are walled in, until the player blows a hole.
inline constexpr Aabb kCage{{140, 1, 212}, {166, 11, 232}};
void AddCage(Level& level);
std::unique_ptr<Act> MakePrisoners(WorldLink& link, AgentId first);

}  // namespace airlane
