// Converts between the engine's types and the messages of airlane.v1, for both
// the server and the SDK. Reading checks only that required fields are there:
// the engine checks their values.
#pragma once

#include <chrono>

#include "absl/status/statusor.h"
#include "airlane/v1/obstacles.pb.h"
#include "airlane/v1/paths.pb.h"
#include "engine/search/path.h"
#include "engine/world/edit.h"

namespace airlane {

void ToWire(const Vec3& point, v1::Vec3& out);
Vec3 FromWire(const v1::Vec3& point);

void ToWire(std::chrono::nanoseconds time, google::protobuf::Duration& out);
std::chrono::nanoseconds FromWire(const google::protobuf::Duration& time);

void ToWire(const AddObstacle& obstacle, v1::Obstacle& out);
absl::StatusOr<AddObstacle> FromWire(const v1::Obstacle& obstacle);

void ToWire(const MoveObstacle& move, v1::MoveObstacleRequest& out);
absl::StatusOr<MoveObstacle> FromWire(const v1::MoveObstacleRequest& move);

void ToWire(const PathRequest& request, v1::PathQuery& out);
absl::StatusOr<PathRequest> FromWire(const v1::PathQuery& query);

// The revision travels beside a path, not in it.
void ToWire(const Path& path, v1::Path& out);
Path FromWire(const v1::Path& path, const v1::Revision& revision);

}  // namespace airlane
