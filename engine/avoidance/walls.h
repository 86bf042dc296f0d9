// What an agent may not move through, other than agents: the level, obstacles,
// forbidden zones, bodies and the ends of its altitude band. For a walker, the
// edge of its ground is a wall.
#pragma once

#include <optional>

#include "absl/container/flat_hash_map.h"
#include "engine/world/snapshot.h"

namespace airlane {

// The bodies that stand for agents, each with how many agents name it. Agents
// avoid the agent, and not its body as well.
using OwnBodies = absl::flat_hash_map<std::string, int>;

struct Contact {
  double distance;             // How far the agent gets.
  Vec3 normal;                 // It points away from the wall.
  const Body* body = nullptr;  // Null unless the wall is a body.
};

// It only refers to what it is given, so it is cheap to make for each step.
struct Walls {
  // Where an agent that moves in a straight line would first touch a wall. It
  // may leave a wall that it already touches.
  std::optional<Contact> Sweep(const Vec3& from, const Vec3& to) const;

  // The same without bodies, and for a flyer of another radius.
  std::optional<Contact> SweepBarriers(const Vec3& from, const Vec3& to,
                                       double flyer_radius) const;

  // A quick test that the line is clear of all but bodies. False proves
  // nothing.
  bool IsOpen(const Vec3& from, const Vec3& to) const;

  // Whether an obstacle or a forbidden zone comes within `distance` of the
  // line.
  bool IsObstructed(const Vec3& from, const Vec3& to, double distance) const;

  // Where a walker's feet are after it walks from `from` to above or below
  // `to`. Nothing if it cannot.
  std::optional<Vec3> Walk(const Vec3& from, const Vec3& to) const;

  // Whether the agent must avoid this body.
  bool Avoids(const Body& body) const {
    return !own_bodies->contains(body.name) &&
           !access->ignore.Covers(body.name, body.tags);
  }

  // The gap that an agent leaves to a wall, so that rounding never makes it
  // touch.
  double skin() const {
    return kWeld / 2 * snapshot->map().grid().voxel_size();
  }

  Vec3 up() const {
    return Vec3(Axes(snapshot->map().level().up).Raise(PlanPoint(0), 1));
  }

  const Snapshot* snapshot = nullptr;
  const Access* access = nullptr;  // Its radius is not used.
  const OwnBodies* own_bodies = nullptr;
  double radius = 0;
  const Octree* tree =
      nullptr;  // Of a layer that covers a flyer's radius, if there is one.
  const Ground* ground = nullptr;  // Null for a flyer.
};

// Null if no layer covers the radius.
const Octree* TreeFor(const Snapshot& snapshot, double radius);

}  // namespace airlane
