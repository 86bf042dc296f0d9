// Converts between the engine's types and the messages of airlane.v1, for both
// the server and the SDK. Reading checks only that required fields are there:
// the engine checks their values.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "airlane/v1/ticks.pb.h"
#include "engine/runtime/ticks/tick_request.h"

namespace airlane {

// wire_geometry.cc

using WirePoints = google::protobuf::RepeatedPtrField<v1::Vec3>;

// Returns the INVALID_ARGUMENT error for a required field that is absent.
absl::Status Missing(absl::string_view field);

inline std::optional<double> IfPresent(bool present, double value) {
  return present ? std::optional(value) : std::nullopt;
}

// Protocol Buffers cannot carry a string that is not UTF-8, and would fail the
// whole message without saying why. These two escape any name that is not
// ASCII, so that the server refuses it like any other invalid name.
std::string EscapeName(const std::string& name);
void ToWire(std::span<const std::string> names,
            google::protobuf::RepeatedPtrField<std::string>& out);

void ToWire(const Vec3& point, v1::Vec3& out);
Vec3 FromWire(const v1::Vec3& point);

void ToWire(std::span<const Vec3> points, WirePoints& out);
std::vector<Vec3> FromWire(const WirePoints& points);

void ToWire(const Aabb& box, v1::Bounds& out);
Aabb FromWire(const v1::Bounds& box);

// FromWire() clamps the duration to about 136 years.
void ToWire(std::chrono::nanoseconds time, google::protobuf::Duration& out);
std::chrono::nanoseconds FromWire(const google::protobuf::Duration& time);

void ToWire(const Revision& revision, v1::Revision& out);
Revision FromWire(const v1::Revision& revision);

absl::StatusOr<Mesh> FromWire(const v1::Mesh& mesh);

void ToWire(const Shape& shape, v1::Shape& out);
absl::StatusOr<Shape> FromWire(const v1::Shape& shape);

void ToWire(const Pose& pose, v1::Pose& out);
absl::StatusOr<Pose> FromWire(const v1::Pose& pose);

// wire_edits.cc

void ToWire(const AddObstacle& obstacle, v1::Obstacle& out);
absl::StatusOr<AddObstacle> FromWire(const v1::Obstacle& obstacle);

void ToWire(const MoveObstacle& move, v1::MoveObstacleRequest& out);
absl::StatusOr<MoveObstacle> FromWire(const v1::MoveObstacleRequest& move);

void ToWire(const SetBody& body, v1::Body& out);
absl::StatusOr<SetBody> FromWire(const v1::Body& body);

void ToWire(const AddZone& zone, v1::Zone& out);
absl::StatusOr<AddZone> FromWire(const v1::Zone& zone);

void ToWire(const MoveZone& move, v1::MoveZoneRequest& out);
absl::StatusOr<MoveZone> FromWire(const v1::MoveZoneRequest& move);

void ToWire(const RegisterShape& shape, v1::NamedShape& out);
absl::StatusOr<RegisterShape> FromWire(const v1::NamedShape& shape);

void ToWire(const Edit& edit, v1::Update& out);
absl::StatusOr<Edit> FromWire(const v1::Update& update);
absl::StatusOr<std::vector<Edit>> FromWire(const v1::Batch& batch);

// Returns the key by which a world recognises a batch that is sent again, or 0
// if the batch has no id. The key hashes the updates too, so two clients that
// choose the same id do not suppress each other's batches.
uint64_t KeyOf(const v1::Batch& batch);

// wire_flight.cc

void ToWire(const AltitudeBand& band, v1::AltitudeBand& out);
AltitudeBand FromWire(const v1::AltitudeBand& band);

void ToWire(const CurveRequest& request, v1::CurveRequest& out);
CurveRequest FromWire(const v1::CurveRequest& request);

void ToWire(const Curve& curve, v1::Curve& out);
Curve FromWire(const v1::Curve& curve);

void ToWire(const SearchOptions& options, v1::SearchOptions& out);
absl::StatusOr<SearchOptions> FromWire(const v1::SearchOptions& options);

void ToWire(const Trace& trace, v1::Trace& out);
Trace FromWire(const v1::Trace& trace);

// wire_paths.cc

void ToWire(const Ignore& ignore, v1::Ignore& out);
Ignore FromWire(const v1::Ignore& ignore);

// An unknown status, from a newer server, is read as kInvalid, never as
// success.
v1::PathStatus ToWire(PathStatus status);
PathStatus FromWire(v1::PathStatus status);

void ToWire(const PathRequest& request, v1::PathQuery& out);
absl::StatusOr<PathRequest> FromWire(const v1::PathQuery& query);

void ToWire(const GroupRequest& group, v1::FindGroupPathsRequest& out);
absl::StatusOr<GroupRequest> FromWire(const v1::FindGroupPathsRequest& request);

// v1::Path has no revision, so FromWire() takes that of the enclosing message.
void ToWire(const Path& path, v1::Path& out);
Path FromWire(const v1::Path& path, const v1::Revision& revision);

void ToWire(const Route& route, v1::Route& out);
Route FromWire(const v1::Route& route);

void ToWire(const Blockage& blockage, v1::Blockage& out);
Blockage FromWire(const v1::Blockage& blockage);

// wire_ticks.cc

// FromWire() fills in as much as it can even if it fails, so that the error can
// be sent back with the request's id.
void ToWire(const PathAsk& ask, v1::PathAsk& out);
absl::Status FromWire(const v1::PathAsk& ask, PathAsk& out);

// FromWire() fails only if the message has too many items. `sender` identifies
// the stream that the message came on.
void ToWire(const Tick& tick, v1::TickRequest& out);
absl::StatusOr<Tick> FromWire(const v1::TickRequest& message, uint64_t sender);

// FromWire() returns nullopt for an unknown kind of event, from a newer server.
void ToWire(const TickEvent& event, v1::TickEvent& out);
std::optional<TickEvent> FromWire(const v1::TickEvent& event);

}  // namespace airlane
