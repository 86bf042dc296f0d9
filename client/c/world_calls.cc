// The C API's worlds, with their obstacles, zones and bodies.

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
  out->id = Handles<HeldWorld>::All().Add(
      std::make_shared<HeldWorld>(std::move(host), given.agent_delay));
  return absl::OkStatus();
}

// Runs the body of a C function about one obstacle, zone or body.
airlane_error WithThing(
    airlane_world world, int32_t role, const char* name,
    absl::FunctionRef<absl::Status(HeldWorld&, const std::string&)> body) {
  return InWorld(world, [&](HeldWorld& held) {
    if (role < AIRLANE_OBSTACLE || role > AIRLANE_BODY) {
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
        if (role == AIRLANE_OBSTACLE) {
          held.Update(AddObstacle{id, std::move(placed.shape), placed.pose,
                                  tags, /*enabled=*/true, life,
                                  given.movement_threshold});
        } else if (role == AIRLANE_ZONE) {
          held.Update(AddZone{id, std::move(placed.shape), placed.pose, tags});
        } else {
          held.Update(
              SetBody{id, std::move(placed.shape), placed.pose, Vec3(0), tags});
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
        held.Update(role == AIRLANE_ZONE ? Edit(MoveZone{id, to, turn})
                                         : MoveObstacle{id, to, turn});
        return absl::OkStatus();
      });
}

AIRLANE_API airlane_error airlane_remove_thing(airlane_world world,
                                               int32_t role, const char* name) {
  return WithThing(
      world, role, name, [&](HeldWorld& held, const std::string& id) {
        held.Update(role == AIRLANE_OBSTACLE ? Edit(RemoveObstacle{id})
                    : role == AIRLANE_ZONE   ? Edit(RemoveZone{id})
                                             : RemoveBody{id});
        return absl::OkStatus();
      });
}

AIRLANE_API airlane_error airlane_commit(airlane_world world) {
  return InWorld(world, [](HeldWorld& held) { return held.Commit().status(); });
}

}  // extern "C"
}  // namespace airlane::c_api
