#include <algorithm>
#include <array>

#include "proto/wire.h"

namespace airlane {
namespace {

// In the order of PathStatus.
constexpr std::array<v1::PathStatus, kPathStatusCount> kWireStatuses = {
    v1::PATH_STATUS_COMPLETE,      v1::PATH_STATUS_PARTIAL,
    v1::PATH_STATUS_UNREACHABLE,   v1::PATH_STATUS_BUDGET_EXHAUSTED,
    v1::PATH_STATUS_START_BLOCKED, v1::PATH_STATUS_GOAL_BLOCKED,
    v1::PATH_STATUS_OUT_OF_BOUNDS, v1::PATH_STATUS_SUPERSEDED,
    v1::PATH_STATUS_INVALID};

// Queries and routes say alike who flies.
template <typename Flight, typename Message>
void WriteAgent(const Flight& flight, Message& out) {
  if (flight.radius) out.set_radius(*flight.radius);
  const Ignore& ignore = flight.ignore;
  if (ignore.empty()) return;
  ToWire(ignore.names, *out.mutable_ignore()->mutable_names());
  ToWire(ignore.tags, *out.mutable_ignore()->mutable_tags());
}

template <typename Message, typename Flight>
void ReadAgent(const Message& message, Flight& out) {
  if (message.has_radius()) out.radius = message.radius();
  const v1::Ignore& ignore = message.ignore();
  out.ignore = {{ignore.names().begin(), ignore.names().end()},
                {ignore.tags().begin(), ignore.tags().end()}};
}

}  // namespace

void ToWire(const PathRequest& request, v1::PathQuery& out) {
  ToWire(request.start, *out.mutable_start());
  ToWire(request.goal, *out.mutable_goal());
  WriteAgent(request, out);
  out.set_snap_distance(request.snap_distance);
  out.set_goal_tolerance(request.goal_tolerance);
  out.set_max_expansions(request.max_expansions);
  out.set_allow_partial(request.allow_partial);
  out.set_max_volumes(request.max_volumes);
}

absl::StatusOr<PathRequest> FromWire(const v1::PathQuery& query) {
  if (!query.has_start()) return Missing("start");
  if (!query.has_goal()) return Missing("goal");
  PathRequest request{.start = FromWire(query.start()),
                      .goal = FromWire(query.goal()),
                      .snap_distance = query.snap_distance(),
                      .goal_tolerance = query.goal_tolerance(),
                      .max_expansions = query.max_expansions(),
                      .allow_partial = query.allow_partial(),
                      .max_volumes = query.max_volumes()};
  ReadAgent(query, request);
  return request;
}

void ToWire(const Path& path, v1::Path& out) {
  out.set_status(kWireStatuses[static_cast<size_t>(path.status)]);
  ToWire(path.points, *out.mutable_points());
  out.set_length(path.length);
  out.set_start_snapped(path.start_snapped);
  out.set_goal_snapped(path.goal_snapped);
  if (!path.message.empty()) out.set_message(path.message);
  out.set_expansions(path.expansions);
  ToWire(path.search_time, *out.mutable_search_time());
}

Path FromWire(const v1::Path& path, const v1::Revision& revision) {
  Path out{.points = FromWire(path.points()),
           .length = path.length(),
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
  return out;
}

void ToWire(const Route& route, v1::Route& out) {
  ToWire(route.points, *out.mutable_points());
  WriteAgent(route, out);
}

Route FromWire(const v1::Route& route) {
  Route out{FromWire(route.points())};
  ReadAgent(route, out);
  return out;
}

void ToWire(const Blockage& blockage, v1::Blockage& out) {
  out.set_segment(static_cast<uint32_t>(blockage.segment));
  out.set_obstacle(blockage.obstacle);
}

Blockage FromWire(const v1::Blockage& blockage) {
  return {blockage.segment(), blockage.obstacle()};
}

}  // namespace airlane
