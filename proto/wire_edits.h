// The layouts of updates to a world. See wire.h.
#pragma once

#include "airlane/v1/obstacles.pb.h"
#include "engine/base/status_macros.h"
#include "engine/world/edit.h"
#include "proto/wire_geometry.h"

namespace airlane {

constexpr auto LayoutOf(Wire<v1::Obstacle>) {
  const auto check_baked_pose = [](const v1::Obstacle& in, auto&,
                                   absl::Status& error) {
    if (!in.has_baked_pose()) return;
    error.Update(
        InContext("baked_pose", TryFromWire(in.baked_pose()).status()));
  };
  return Fields<AddObstacle>(
      WIRE(name), WIRE(shape), WIRE(pose), WIRE(tags), WIRE(enabled),
      WIRE_IF(time_to_live, it.time_to_live.count() != 0),
      WIRE(movement_threshold), OnRead(check_baked_pose), WIRE(baked_pose),
      VelocityField());
}

constexpr auto LayoutOf(Wire<v1::Schedule::Key>) {
  return Fields<Keyframe>(WIRE(time), WIRE(pose));
}

constexpr auto LayoutOf(Wire<v1::Schedule>) {
  return Fields<Schedule>(WIRE(keys), WIRE(loop));
}

constexpr auto LayoutOf(Wire<v1::Body>) {
  const auto write_pose = [](const SetBody& it, v1::Body& out) {
    ToWire(it.pose, *out.mutable_pose());
  };
  const auto read_pose = [](const v1::Body& in, SetBody& it,
                            absl::Status& error) {
    if (in.has_pose() || in.schedule().keys().empty()) {
      FromWire(in.pose(), it.pose, error);
    }
  };
  return Fields<SetBody>(WIRE(name), WIRE(shape), ByHand(write_pose, read_pose),
                         WIRE(velocity), WIRE(tags),
                         WIRE_IF(schedule, it.schedule != Schedule()));
}

constexpr auto LayoutOf(Wire<v1::Zone>) {
  return Fields<AddZone>(WIRE(name), WIRE(shape), WIRE(pose), WIRE(tags));
}

constexpr auto LayoutOf(Wire<v1::NamedShape>) {
  return Fields<RegisterShape>(WIRE(name), WIRE(shape));
}

// A move has a position, and keeps the rotation unless its pose has one.
constexpr auto MoveFields() {
  const auto write = [](const auto& it, auto& out) {
    ToWire(it.position, *out.mutable_pose()->mutable_position());
    if (it.rotation) {
      ToWire(*it.rotation, *out.mutable_pose()->mutable_rotation());
    }
  };
  const auto read = [](const auto& in, auto& it, absl::Status& error) {
    Pose pose;
    FromWire(in.pose(), pose, error);
    it.position = pose.position;
    if (in.pose().has_rotation()) it.rotation = pose.rotation;
  };
  return Fields(WIRE(name), ByHand(write, read));
}

constexpr auto LayoutOf(Wire<v1::MoveObstacleRequest>) {
  return Fields<MoveObstacle>(MoveFields(), VelocityField());
}

constexpr auto LayoutOf(Wire<v1::MoveZoneRequest>) {
  return Fields<MoveZone>(MoveFields());
}

constexpr auto LayoutOf(Wire<v1::Update::Move>) {
  // Of the things that it moves, only an obstacle has a velocity.
  const auto write = [](const auto& it, auto& out) {
    if constexpr (requires { it.velocity; }) VelocityField().Write(it, out);
  };
  const auto read = [](const auto& in, auto& it, auto& error) {
    if constexpr (requires { it.velocity; }) {
      VelocityField().Read(in, it, error);
    }
  };
  return Fields(MoveFields(), ByHand(write, read));
}

constexpr auto LayoutOf(Wire<v1::Update::Change::Tags>) {
  return Fields<Tags>(WIRE_AS(tags, it));
}

constexpr auto LayoutOf(Wire<v1::Update::Change>) {
  return Fields<ChangeObstacle>(WIRE(name), WIRE(enabled), WIRE(tags),
                                WIRE(time_to_live), WIRE(movement_threshold));
}

constexpr auto LayoutOf(Wire<v1::Part>) {
  return Fields<AddPart>(WIRE(name), WIRE(map),
                         WIRE_IF(pose, it.pose != Pose()), WIRE(moving),
                         WIRE(content_hash));
}

constexpr auto LayoutOf(Wire<v1::Hole>) {
  const auto check = [](const v1::Hole& in, auto&, absl::Status& error) {
    if (in.has_shape() && !in.has_pose()) error.Update(Missing("pose"));
  };
  return Fields<AddHole>(WIRE(name), WIRE(shape), OnRead(check),
                         WIRE_IF(pose, it.shape.has_value()),
                         WIRE_BYTES(object), WIRE(allow_missing));
}

constexpr auto LayoutOf(Wire<v1::Link>) {
  return Fields<AddLink>(WIRE(name), Required(WIRE(from)), Required(WIRE(to)),
                         WIRE(cost), WIRE(two_way), WIRE(tags), WIRE(enabled));
}

constexpr auto LayoutOf(Wire<v1::Update::Switch>) {
  return Fields<SwitchLink>(WIRE(name), WIRE(enabled));
}

constexpr auto LayoutOf(Wire<v1::Streaming>) {
  return Fields<SetStreaming>(WIRE(enabled), WIRE(distance), WIRE(memory_mib));
}

constexpr auto LayoutOf(Wire<v1::Update>) {
  return OneOf<Edit>(
      "a kind of update that this server knows",
      WIRE_CASE(put_obstacle, AddObstacle),
      WIRE_CASE(move_obstacle, MoveObstacle),
      WIRE_CASE(change_obstacle, ChangeObstacle),
      WIRE_CASE_AS(remove_obstacle, RemoveObstacle, .name),
      WIRE_CASE(register_shape, RegisterShape),
      WIRE_CASE_AS(remove_shape, RemoveShape, .name),
      WIRE_CASE(set_body, SetBody),
      WIRE_CASE_AS(remove_body, RemoveBody, .name),
      WIRE_CASE(put_zone, AddZone), WIRE_CASE(move_zone, MoveZone),
      WIRE_CASE_AS(remove_zone, RemoveZone, .name),
      WIRE_CASE(put_part, AddPart), WIRE_CASE(move_part, MovePart),
      WIRE_CASE_AS(remove_part, RemovePart, .name),
      WIRE_CASE(put_hole, AddHole),
      WIRE_CASE_AS(remove_hole, RemoveHole, .name),
      WIRE_CASE(put_link, AddLink), WIRE_CASE(switch_link, SwitchLink),
      WIRE_CASE_AS(remove_link, RemoveLink, .name),
      WIRE_CASE(set_streaming, SetStreaming),
      WIRE_CASE_AS(set_clock, SetClock, .seconds));
}

constexpr auto LayoutOf(Wire<v1::Rebuild>) {
  return Fields<EditResult>(WIRE_AS(chunks, it.rebuilt_chunks),
                            WIRE_AS(time, it.rebuild_time));
}

// An error says which update is wrong.
absl::StatusOr<std::vector<Edit>> TryFromWire(const v1::Batch& batch);

// Returns the key by which a world recognises a batch that is sent again, or 0
// if the batch has no id. The key hashes the updates too, so two clients that
// choose the same id do not suppress each other's batches.
uint64_t KeyOf(const v1::Batch& batch);

}  // namespace airlane
