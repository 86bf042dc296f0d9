// What a world holds besides its map: obstacles, bodies, zones and shapes.
#pragma once

#include <algorithm>
#include <string>

#include "engine/base/instant.h"
#include "engine/base/limits.h"
#include "engine/geometry/prepared_shape.h"
#include "engine/geometry/probe.h"
#include "engine/geometry/solid.h"
#include "engine/world/access.h"
#include "engine/world/edit.h"
#include "engine/world/solid_table.h"
#include "engine/world/timetable.h"

namespace airlane {

// The shape as an edit would give it: by name, if it is a registered one.
inline Shape ShapeForEdit(const std::string& shape_name, const Solid& solid) {
  return shape_name.empty() ? solid.shape() : ShapeName{shape_name};
}

struct Obstacle {
  std::string name;
  std::string shape_name;  // Empty unless its shape is a registered one.
  Solid solid;             // Where it is now.

  // The octrees hold `baked`, grown by `threshold`, which always covers
  // `solid`.
  Solid baked;
  double threshold = 0;

  Tags tags{};
  bool enabled = true;
  Instant expiry = kNever;
  Vec3 velocity{0};  // As the game gave it.

  Aabb bounds() const { return baked.bounds().Grown(threshold); }

  // Whether it blocks a request that ignores those in `ignore`.
  bool InForce(const Ignore& ignore) const {
    return enabled && !ignore.Covers(name, tags);
  }

  // Whether it can be stood on. One with a threshold cannot, because the baked
  // surfaces only approximate where it is.
  bool is_firm() const { return threshold == 0; }

  // The edit that would restore it exactly.
  AddObstacle AsEdit(Instant now) const {
    AddObstacle edit{name, ShapeForEdit(shape_name, solid), solid.pose(), tags,
                     enabled};
    if (expiry != kNever) {
      edit.time_to_live = std::max(expiry - now, Instant::duration(1));
    }
    edit.movement_threshold = threshold;
    if (baked.pose() != solid.pose()) edit.baked_pose = baked.pose();
    edit.velocity = velocity;
    return edit;
  }
};

struct Body {
  std::string name;
  std::string shape_name;
  Solid solid;
  Vec3 velocity{0};
  Tags tags{};
  TimetablePtr timetable{};  // Null unless it has a schedule.

  SetBody AsEdit() const {
    return {name,
            ShapeForEdit(shape_name, solid),
            solid.pose(),
            velocity,
            tags,
            timetable == nullptr ? Schedule() : timetable->schedule()};
  }
};

// What never changes about a body with a schedule, as the clock runs.
struct ScheduledBody {
  // With room for the largest margins that a request can ask for.
  Aabb bounds() const {
    return timetable->bounds().Grown(
        timetable->precision() + timetable->top_speed() * limits::kTimeMargin);
  }

  std::string name;
  Tags tags;
  TimetablePtr timetable;

  // A crowd adds its aircraft, which have a clock of their own, and groups.
  double delay = 0;
  uint32_t groups = ~uint32_t{0};
};

struct WorldClock {
  double seconds = 0;
  uint64_t settings = 0;  // Tells a clock that was set again to the same time.
};

struct Zone {
  std::string name;
  std::string shape_name;
  Solid solid;
  Tags tags{};

  Aabb bounds() const { return solid.bounds(); }
  bool HasAny(const Tags& wanted) const { return SharesTag(tags, wanted); }
  AddZone AsEdit() const {
    return {name, ShapeForEdit(shape_name, solid), solid.pose(), tags};
  }
};

struct NamedShape {
  std::string name;
  PreparedShapePtr form;
};

struct Alterations;

// With the map, this is all of a world's state. The rest is derived.
struct Contents {
  SolidTable<Obstacle> obstacles;
  NameTable<Body> bodies;
  NameTable<NamedShape> shapes;
  SolidTable<Zone> zones;

  // Null until there is a part, a hole or a link, which most worlds never have.
  // Each change makes a new one.
  std::shared_ptr<const Alterations> alterations{};

  // Each of these is among the bodies too, at its pose for the clock's time.
  SolidTable<ScheduledBody> schedules{};
  WorldClock clock{};
};

}  // namespace airlane
