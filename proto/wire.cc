#include "proto/wire.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"

namespace airlane {
namespace {

// In the order of PathStatus.
constexpr std::array<v1::PathStatus, kPathStatusCount> kWireStatuses = {
    v1::PATH_STATUS_COMPLETE,      v1::PATH_STATUS_PARTIAL,
    v1::PATH_STATUS_UNREACHABLE,   v1::PATH_STATUS_BUDGET_EXHAUSTED,
    v1::PATH_STATUS_START_BLOCKED, v1::PATH_STATUS_GOAL_BLOCKED,
    v1::PATH_STATUS_OUT_OF_BOUNDS, v1::PATH_STATUS_INVALID};

absl::Status Missing(absl::string_view field) {
  return absl::InvalidArgumentError(absl::StrCat(field, " is required"));
}

void ToWire(const Rotation& rotation, v1::Quaternion& out) {
  out.set_x(rotation.x);
  out.set_y(rotation.y);
  out.set_z(rotation.z);
  out.set_w(rotation.w);
}

std::optional<Rotation> RotationOf(const v1::Pose& pose) {
  if (!pose.has_rotation()) return std::nullopt;
  const v1::Quaternion& rotation = pose.rotation();
  return Rotation{rotation.x(), rotation.y(), rotation.z(), rotation.w()};
}

}  // namespace

void ToWire(const Vec3& point, v1::Vec3& out) {
  out.set_x(point.x);
  out.set_y(point.y);
  out.set_z(point.z);
}

Vec3 FromWire(const v1::Vec3& point) {
  return {point.x(), point.y(), point.z()};
}

void ToWire(std::chrono::nanoseconds time, google::protobuf::Duration& out) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
  out.set_seconds(seconds.count());
  out.set_nanos(static_cast<int32_t>((time - seconds).count()));
}

std::chrono::nanoseconds FromWire(const google::protobuf::Duration& time) {
  return std::chrono::seconds(time.seconds()) +
         std::chrono::nanoseconds(time.nanos());
}

void ToWire(const AddObstacle& obstacle, v1::Obstacle& out) {
  out.set_name(obstacle.name);
  if (const auto* sphere = std::get_if<Sphere>(&obstacle.shape)) {
    out.mutable_shape()->mutable_sphere()->set_radius(sphere->radius);
  } else {
    ToWire(std::get<Cuboid>(obstacle.shape).size,
           *out.mutable_shape()->mutable_box()->mutable_size());
  }
  ToWire(obstacle.pose.position, *out.mutable_pose()->mutable_position());
  ToWire(obstacle.pose.rotation, *out.mutable_pose()->mutable_rotation());
}

absl::StatusOr<AddObstacle> FromWire(const v1::Obstacle& obstacle) {
  const v1::Shape& shape = obstacle.shape();
  if (!shape.has_sphere() && !shape.has_box()) return Missing("obstacle.shape");
  if (!obstacle.pose().has_position()) return Missing("obstacle.pose.position");
  return AddObstacle{obstacle.name(),
                     shape.has_sphere() ? Shape(Sphere{shape.sphere().radius()})
                                        : Cuboid{FromWire(shape.box().size())},
                     {FromWire(obstacle.pose().position()),
                      RotationOf(obstacle.pose()).value_or(Rotation())}};
}

void ToWire(const MoveObstacle& move, v1::MoveObstacleRequest& out) {
  out.set_name(move.name);
  ToWire(move.position, *out.mutable_pose()->mutable_position());
  if (move.rotation) {
    ToWire(*move.rotation, *out.mutable_pose()->mutable_rotation());
  }
}

absl::StatusOr<MoveObstacle> FromWire(const v1::MoveObstacleRequest& move) {
  if (!move.pose().has_position()) return Missing("pose.position");
  return MoveObstacle{move.name(), FromWire(move.pose().position()),
                      RotationOf(move.pose())};
}

void ToWire(const PathRequest& request, v1::PathQuery& out) {
  ToWire(request.start, *out.mutable_start());
  ToWire(request.goal, *out.mutable_goal());
  if (request.radius) out.set_radius(*request.radius);
  out.set_snap_distance(request.snap_distance);
  out.set_goal_tolerance(request.goal_tolerance);
  out.set_max_expansions(request.max_expansions);
  out.set_allow_partial(request.allow_partial);
}

absl::StatusOr<PathRequest> FromWire(const v1::PathQuery& query) {
  if (!query.has_start()) return Missing("start");
  if (!query.has_goal()) return Missing("goal");
  return PathRequest{.start = FromWire(query.start()),
                     .goal = FromWire(query.goal()),
                     .radius = query.has_radius()
                                   ? std::optional(query.radius())
                                   : std::nullopt,
                     .snap_distance = query.snap_distance(),
                     .goal_tolerance = query.goal_tolerance(),
                     .max_expansions = query.max_expansions(),
                     .allow_partial = query.allow_partial()};
}

void ToWire(const Path& path, v1::Path& out) {
  out.set_status(kWireStatuses[static_cast<size_t>(path.status)]);
  out.mutable_points()->Reserve(static_cast<int>(path.points.size()));
  for (const Vec3& point : path.points) ToWire(point, *out.add_points());
  out.set_length(path.length);
  out.set_start_snapped(path.start_snapped);
  out.set_goal_snapped(path.goal_snapped);
  if (!path.message.empty()) out.set_message(path.message);
  out.set_expansions(path.expansions);
  ToWire(path.search_time, *out.mutable_search_time());
}

Path FromWire(const v1::Path& path, const v1::Revision& revision) {
  Path out{.length = path.length(),
           .start_snapped = path.start_snapped(),
           .goal_snapped = path.goal_snapped(),
           .message = path.message(),
           .expansions = path.expansions(),
           .revision = revision.number(),
           .search_time = FromWire(path.search_time())};
  // A status from a newer server reads as kInvalid, never as success.
  const auto* known =
      std::find(kWireStatuses.begin(), kWireStatuses.end(), path.status());
  if (known != kWireStatuses.end()) {
    out.status = static_cast<PathStatus>(known - kWireStatuses.begin());
  }
  out.points.reserve(static_cast<size_t>(path.points_size()));
  for (const v1::Vec3& point : path.points()) {
    out.points.push_back(FromWire(point));
  }
  return out;
}

}  // namespace airlane
