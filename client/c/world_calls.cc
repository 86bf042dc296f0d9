// The C API's worlds, with their obstacles, zones, bodies, parts, holes and
// links.

#include "client/c/held_world.h"
#include "client/c/shapes.h"
#include "engine/base/limits.h"
#include "engine/geometry/checks.h"

namespace airlane::c_api {
namespace {

absl::Status OpenWorld(HeldMap* map, const airlane_world_options* options,
                       airlane_world* out) {
  AIRLANE_RETURN_IF_ERROR(CheckPointer("world", out));
  AIRLANE_ASSIGN_OR_RETURN(const auto given, ReadOptions(options));
  if (given.agent_delay > limits::kAgentDelay) {
    return absl::InvalidArgumentError(
        absl::StrCat("agent_delay may be at most ", limits::kAgentDelay,
                     ", but is ", given.agent_delay));
  }
  AIRLANE_ASSIGN_OR_RETURN(auto host, WorldHost::Open(map, given));
  auto held = std::make_shared<HeldWorld>(std::move(host), given.agent_delay);
  if (map != nullptr && !map->tiles().empty()) held->Update(SetStreaming());
  out->id = Handles<HeldWorld>::All().Add(std::move(held));
  return absl::OkStatus();
}

absl::StatusOr<Schedule> ReadSchedule(const airlane_thing_options& given,
                                      const Rotation& own) {
  AIRLANE_ASSIGN_OR_RETURN(const auto keys,
                           ReadArray("keys", given.keys, given.key_count));
  if (!keys.empty()) {
    AIRLANE_RETURN_IF_ERROR(
        CheckCount("key_count", keys.size(), limits::kKeysPerSchedule));
  }
  Schedule schedule{.loop = given.loop != 0};
  for (const airlane_key& key : keys) {
    schedule.keys.push_back(
        {key.time,
         {FromC(key.position), UnlessZero(key.rotation).value_or(own)}});
  }
  return schedule;
}

// Runs the body of a C function about one named thing in a world.
airlane_error WithThing(
    airlane_world world, int32_t role, const char* name,
    absl::FunctionRef<absl::Status(HeldWorld&, const std::string&)> body) {
  return InWorld(world, [&](HeldWorld& held) {
    if (role < AIRLANE_OBSTACLE || role > AIRLANE_LINK) {
      return absl::InvalidArgumentError(
          absl::StrCat("there is no role ", role));
    }
    AIRLANE_ASSIGN_OR_RETURN(const std::string id, ReadName("name", name));
    return body(held, id);
  });
}

}  // namespace

extern "C" {

AIRLANE_API airlane_error
airlane_create_world(airlane_map map, const airlane_world_options* options,
                     airlane_world* world) {
  return Guard([&] {
    AIRLANE_ASSIGN_OR_RETURN(const auto held,
                             Handles<HeldMap>::All().Find(map.id));
    return OpenWorld(held.get(), options, world);
  });
}

AIRLANE_API airlane_error
airlane_join_world(const airlane_world_options* options, airlane_world* world) {
  return Guard([&] { return OpenWorld(nullptr, options, world); });
}

AIRLANE_API airlane_error airlane_destroy_world(airlane_world world) {
  return Guard([&] { return Handles<HeldWorld>::All().Remove(world.id); });
}

AIRLANE_API airlane_error airlane_set_thing(
    airlane_world world, int32_t role, const char* name,
    const airlane_shape* shape, const airlane_thing_options* options) {
  return WithThing(
      world, role, name, [&](HeldWorld& held, const std::string& id) {
        if (role > AIRLANE_HOLE) {
          return absl::InvalidArgumentError(
              "a part or a link has no shape; use airlane_set_part() or "
              "airlane_set_link()");
        }
        AIRLANE_ASSIGN_OR_RETURN(const auto given, ReadOptions(options));
        AIRLANE_ASSIGN_OR_RETURN(const Tags tags,
                                 ReadNames("a tag", given.tags));
        AIRLANE_ASSIGN_OR_RETURN(
            const auto life, ReadSeconds("time_to_live", given.time_to_live));
        AIRLANE_ASSIGN_OR_RETURN(PlacedShape placed, ReadShape(shape));
        // The world checks it again, but later, and far from the caller's
        // mistake.
        AIRLANE_RETURN_IF_ERROR(
            Solid::Create(placed.shape, placed.pose).status());
        AIRLANE_ASSIGN_OR_RETURN(Schedule schedule,
                                 ReadSchedule(given, placed.pose.rotation));
        if (role != AIRLANE_BODY && schedule != Schedule()) {
          return absl::InvalidArgumentError("only a body can have keys");
        }
        if (role == AIRLANE_OBSTACLE) {
          held.Update(AddObstacle{id, std::move(placed.shape), placed.pose,
                                  tags, /*enabled=*/true, life,
                                  given.movement_threshold});
        } else if (role == AIRLANE_ZONE) {
          held.Update(AddZone{id, std::move(placed.shape), placed.pose, tags});
        } else if (role == AIRLANE_HOLE) {
          held.Update(AddHole{id, std::move(placed.shape), placed.pose});
        } else {
          held.Update(SetBody{id, std::move(placed.shape), placed.pose, Vec3(0),
                              tags, std::move(schedule)});
        }
        return absl::OkStatus();
      });
}

AIRLANE_API airlane_error airlane_move_thing(airlane_world world, int32_t role,
                                             const char* name,
                                             airlane_vec3 position,
                                             airlane_quat rotation) {
  return WithThing(
      world, role, name, [&](HeldWorld& held, const std::string& id) {
        const Vec3 to = FromC(position);
        const std::optional<Rotation> turn = UnlessZero(rotation);
        AIRLANE_RETURN_IF_ERROR(CheckPoint("position", to));
        if (role == AIRLANE_BODY) return held.MoveBody(id, to, turn);
        if (role == AIRLANE_HOLE || role == AIRLANE_LINK) {
          return absl::InvalidArgumentError(
              "a hole or a link cannot move; set it again");
        }
        held.Update(role == AIRLANE_ZONE   ? Edit(MoveZone{id, to, turn})
                    : role == AIRLANE_PART ? Edit(MovePart{id, to, turn})
                                           : MoveObstacle{id, to, turn});
        return absl::OkStatus();
      });
}

AIRLANE_API airlane_error airlane_remove_thing(airlane_world world,
                                               int32_t role, const char* name) {
  return WithThing(
      world, role, name, [&](HeldWorld& held, const std::string& id) {
        const Edit by_role[] = {RemoveObstacle{id}, RemoveZone{id},
                                RemoveBody{id},     RemoveHole{id},
                                RemovePart{id},     RemoveLink{id}};
        held.Update(by_role[role]);
        return absl::OkStatus();
      });
}

AIRLANE_API airlane_error airlane_set_part(airlane_world world,
                                           const char* name, airlane_map map,
                                           airlane_vec3 position,
                                           airlane_quat rotation,
                                           int32_t moving) {
  return WithThing(
      world, AIRLANE_PART, name, [&](HeldWorld& held, const std::string& id) {
        AIRLANE_ASSIGN_OR_RETURN(const auto part,
                                 Handles<HeldMap>::All().Find(map.id));
        AIRLANE_RETURN_IF_ERROR(held.host().UploadPart(*part));
        held.Update(AddPart{
            id,
            PartMapName(part->hash()),
            {FromC(position), UnlessZero(rotation).value_or(Rotation())},
            moving != 0,
            part->hash()});
        return absl::OkStatus();
      });
}

AIRLANE_API airlane_error airlane_load_tile(airlane_world world,
                                            const char* name) {
  return WithThing(world, AIRLANE_PART, name,
                   [&](HeldWorld& held, const std::string& id) {
                     held.Update(AddPart{id});
                     return absl::OkStatus();
                   });
}

AIRLANE_API airlane_error airlane_stream_tiles(airlane_world world,
                                               int32_t enabled, double distance,
                                               uint32_t memory_mib) {
  return InWorld(world, [&](HeldWorld& held) {
    held.Update(SetStreaming{enabled != 0, distance, memory_mib});
    return absl::OkStatus();
  });
}

AIRLANE_API airlane_error airlane_hide_object(airlane_world world,
                                              const char* name,
                                              const char* object) {
  return WithThing(world, AIRLANE_HOLE, name,
                   [&](HeldWorld& held, const std::string& id) {
                     AIRLANE_RETURN_IF_ERROR(CheckPointer("object", object));
                     held.Update(AddHole{.name = id, .object = object});
                     return absl::OkStatus();
                   });
}

AIRLANE_API airlane_error
airlane_set_link(airlane_world world, const char* name, airlane_vec3 from,
                 airlane_vec3 to, const airlane_link_options* options) {
  return WithThing(
      world, AIRLANE_LINK, name, [&](HeldWorld& held, const std::string& id) {
        AIRLANE_ASSIGN_OR_RETURN(const auto given, ReadOptions(options));
        AIRLANE_ASSIGN_OR_RETURN(const Tags tags,
                                 ReadNames("a tag", given.tags));
        held.Update(AddLink{id, FromC(from), FromC(to),
                            given.cost < 0 ? 0 : UnlessZero(given.cost),
                            given.two_way != 0, tags, given.disabled == 0});
        return absl::OkStatus();
      });
}

AIRLANE_API airlane_error airlane_set_clock(airlane_world world,
                                            double seconds) {
  return InWorld(world, [&](HeldWorld& held) {
    AIRLANE_RETURN_IF_ERROR(CheckTime("seconds", seconds));
    held.Update(SetClock{seconds});
    return absl::OkStatus();
  });
}

AIRLANE_API airlane_error airlane_commit(airlane_world world) {
  return InWorld(world, [](HeldWorld& held) { return held.Commit().status(); });
}

}  // extern "C"
}  // namespace airlane::c_api
