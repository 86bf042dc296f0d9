// What a world holds besides its map.
#pragma once

#include <chrono>
#include <string>

#include "engine/base/instant.h"
#include "engine/geometry/form.h"
#include "engine/geometry/probe.h"
#include "engine/geometry/solid.h"
#include "engine/world/access.h"
#include "engine/world/edit.h"
#include "engine/world/solid_table.h"

namespace airlane {

struct Obstacle {
  std::string name;
  std::string shape_name;  // Empty unless its shape is a registered one.
  Solid solid;

  // What the octrees hold is `baked`, grown by `threshold`. That covers
  // `solid`.
  Solid baked;
  double threshold = 0;

  Tags tags{};
  bool enabled = true;
  Instant expiry = kNever;

  Aabb bounds() const { return baked.bounds().Grown(threshold); }
  bool InForce(const Ignore& ignore) const;

  // Whether it can be stood on. With a threshold it is not where the surfaces
  // have it.
  bool is_firm() const { return threshold == 0; }

  // The edit that would restore it exactly.
  AddObstacle AsEdit(Instant now) const;
};

struct Body {
  std::string name;
  std::string shape_name;
  Solid solid;
  Vec3 velocity{0};
  Tags tags{};

  SetBody AsEdit() const;
};

struct Zone {
  std::string name;
  std::string shape_name;
  Solid solid;
  Tags tags{};

  Aabb bounds() const { return solid.bounds(); }
  bool HasAny(const Tags& wanted) const;
  AddZone AsEdit() const;
};

struct NamedShape {
  std::string name;
  FormPtr form;
};

// With the map, this is all of a world's state. The rest is derived.
struct Contents {
  SolidTable<Obstacle> obstacles;
  NameTable<Body> bodies;
  NameTable<NamedShape> shapes;
  SolidTable<Zone> zones;
};

}  // namespace airlane
