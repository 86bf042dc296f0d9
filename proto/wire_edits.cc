#include <xxhash.h>

#include "absl/strings/str_cat.h"
#include "engine/base/overloaded.h"
#include "engine/base/status_macros.h"
#include "proto/wire.h"

namespace airlane {
namespace {

// Obstacles, bodies and zones share these fields.
template <typename Item, typename Message>
void WritePlaced(const Item& item, Message& out) {
  out.set_name(EscapeName(item.name));
  ToWire(item.shape, *out.mutable_shape());
  ToWire(item.pose, *out.mutable_pose());
  ToWire(item.tags, *out.mutable_tags());
}

template <typename Item, typename Message>
absl::StatusOr<Item> ReadPlaced(const Message& message) {
  Item item;
  item.name = message.name();
  AIRLANE_ASSIGN_OR_RETURN(item.shape, FromWire(message.shape()));
  AIRLANE_ASSIGN_OR_RETURN(item.pose, FromWire(message.pose()));
  item.tags.assign(message.tags().begin(), message.tags().end());
  return item;
}

template <typename Move, typename Message>
void WriteMove(const Move& move, Message& out) {
  out.set_name(EscapeName(move.name));
  if (move.rotation) {
    ToWire(Pose{move.position, *move.rotation}, *out.mutable_pose());
  } else {
    ToWire(move.position, *out.mutable_pose()->mutable_position());
  }
}

template <typename Move, typename Message>
absl::StatusOr<Move> ReadMove(const Message& message) {
  AIRLANE_ASSIGN_OR_RETURN(const Pose pose, FromWire(message.pose()));
  Move move{message.name(), pose.position};
  if (message.pose().has_rotation()) move.rotation = pose.rotation;
  return move;
}

void WriteChange(const ChangeObstacle& change, v1::Update::Change& out) {
  out.set_name(EscapeName(change.name));
  if (change.enabled) out.set_enabled(*change.enabled);
  if (change.tags) ToWire(*change.tags, *out.mutable_tags()->mutable_tags());
  if (change.time_to_live) {
    ToWire(*change.time_to_live, *out.mutable_time_to_live());
  }
  if (change.movement_threshold) {
    out.set_movement_threshold(*change.movement_threshold);
  }
}

ChangeObstacle ReadChange(const v1::Update::Change& message) {
  ChangeObstacle change{message.name()};
  if (message.has_enabled()) change.enabled = message.enabled();
  if (message.has_tags()) {
    change.tags.emplace(message.tags().tags().begin(),
                        message.tags().tags().end());
  }
  if (message.has_time_to_live()) {
    change.time_to_live = FromWire(message.time_to_live());
  }
  if (message.has_movement_threshold()) {
    change.movement_threshold = message.movement_threshold();
  }
  return change;
}

}  // namespace

void ToWire(const AddObstacle& obstacle, v1::Obstacle& out) {
  WritePlaced(obstacle, out);
  out.set_enabled(obstacle.enabled);
  if (obstacle.time_to_live.count() != 0) {
    ToWire(obstacle.time_to_live, *out.mutable_time_to_live());
  }
  out.set_movement_threshold(obstacle.movement_threshold);
  if (obstacle.baked_pose) {
    ToWire(*obstacle.baked_pose, *out.mutable_baked_pose());
  }
}

absl::StatusOr<AddObstacle> FromWire(const v1::Obstacle& obstacle) {
  AIRLANE_ASSIGN_OR_RETURN(AddObstacle add, ReadPlaced<AddObstacle>(obstacle));
  add.enabled = !obstacle.has_enabled() || obstacle.enabled();
  add.time_to_live = FromWire(obstacle.time_to_live());
  add.movement_threshold = obstacle.movement_threshold();
  if (obstacle.has_baked_pose()) {
    AIRLANE_ASSIGN_OR_RETURN(
        add.baked_pose,
        InContext("baked_pose", FromWire(obstacle.baked_pose())));
  }
  return add;
}

void ToWire(const MoveObstacle& move, v1::MoveObstacleRequest& out) {
  WriteMove(move, out);
}

absl::StatusOr<MoveObstacle> FromWire(const v1::MoveObstacleRequest& move) {
  return ReadMove<MoveObstacle>(move);
}

void ToWire(const SetBody& body, v1::Body& out) {
  WritePlaced(body, out);
  ToWire(body.velocity, *out.mutable_velocity());
}

absl::StatusOr<SetBody> FromWire(const v1::Body& body) {
  AIRLANE_ASSIGN_OR_RETURN(SetBody set, ReadPlaced<SetBody>(body));
  set.velocity = FromWire(body.velocity());
  return set;
}

void ToWire(const AddZone& zone, v1::Zone& out) { WritePlaced(zone, out); }

absl::StatusOr<AddZone> FromWire(const v1::Zone& zone) {
  return ReadPlaced<AddZone>(zone);
}

void ToWire(const MoveZone& move, v1::MoveZoneRequest& out) {
  WriteMove(move, out);
}

absl::StatusOr<MoveZone> FromWire(const v1::MoveZoneRequest& move) {
  return ReadMove<MoveZone>(move);
}

void ToWire(const RegisterShape& shape, v1::NamedShape& out) {
  out.set_name(EscapeName(shape.name));
  ToWire(shape.shape, *out.mutable_shape());
}

absl::StatusOr<RegisterShape> FromWire(const v1::NamedShape& shape) {
  AIRLANE_ASSIGN_OR_RETURN(Shape read, FromWire(shape.shape()));
  return RegisterShape{shape.name(), std::move(read)};
}

void ToWire(const Edit& edit, v1::Update& out) {
  const Overloaded write{
      [&](const AddObstacle& e) { ToWire(e, *out.mutable_put_obstacle()); },
      [&](const MoveObstacle& e) {
        WriteMove(e, *out.mutable_move_obstacle());
      },
      [&](const ChangeObstacle& e) {
        WriteChange(e, *out.mutable_change_obstacle());
      },
      [&](const RemoveObstacle& e) {
        out.set_remove_obstacle(EscapeName(e.name));
      },
      [&](const RegisterShape& e) { ToWire(e, *out.mutable_register_shape()); },
      [&](const RemoveShape& e) { out.set_remove_shape(EscapeName(e.name)); },
      [&](const SetBody& e) { ToWire(e, *out.mutable_set_body()); },
      [&](const RemoveBody& e) { out.set_remove_body(EscapeName(e.name)); },
      [&](const AddZone& e) { ToWire(e, *out.mutable_put_zone()); },
      [&](const MoveZone& e) { WriteMove(e, *out.mutable_move_zone()); },
      [&](const RemoveZone& e) { out.set_remove_zone(EscapeName(e.name)); }};
  std::visit(write, edit);
}

absl::StatusOr<Edit> FromWire(const v1::Update& update) {
  switch (update.kind_case()) {
    case v1::Update::kPutObstacle:
      return FromWire(update.put_obstacle());
    case v1::Update::kMoveObstacle:
      return ReadMove<MoveObstacle>(update.move_obstacle());
    case v1::Update::kChangeObstacle:
      return ReadChange(update.change_obstacle());
    case v1::Update::kRemoveObstacle:
      return RemoveObstacle{update.remove_obstacle()};
    case v1::Update::kRegisterShape:
      return FromWire(update.register_shape());
    case v1::Update::kRemoveShape:
      return RemoveShape{update.remove_shape()};
    case v1::Update::kSetBody:
      return FromWire(update.set_body());
    case v1::Update::kRemoveBody:
      return RemoveBody{update.remove_body()};
    case v1::Update::kPutZone:
      return FromWire(update.put_zone());
    case v1::Update::kMoveZone:
      return ReadMove<MoveZone>(update.move_zone());
    case v1::Update::kRemoveZone:
      return RemoveZone{update.remove_zone()};
    case v1::Update::KIND_NOT_SET:
      break;
  }
  return Missing("a kind of update that this server knows");
}

absl::StatusOr<std::vector<Edit>> FromWire(const v1::Batch& batch) {
  std::vector<Edit> edits;
  for (const v1::Update& update : batch.updates()) {
    absl::StatusOr<Edit> edit = FromWire(update);
    if (!edit.ok()) {
      return InContext(absl::StrCat("update ", edits.size()), edit.status());
    }
    edits.push_back(*std::move(edit));
  }
  return edits;
}

uint64_t KeyOf(const v1::Batch& batch) {
  if (batch.id() == 0) return 0;
  // Keys are stored, so every release must compute them in the same way.
  const std::string bytes = batch.SerializeAsString();
  return XXH3_64bits(bytes.data(), bytes.size()) | 1;
}

}  // namespace airlane
