#include "proto/wire_spatial.h"

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"
#include "proto/wire_access.h"
#include "proto/wire_surfaces.h"

namespace airlane {
namespace {

template <typename Query, typename Message>
void WriteEnds(const Query& query, Message& out) {
  ToWire(query.from, *out.mutable_from());
  ToWire(query.to, *out.mutable_to());
}

template <typename Query, typename Message>
absl::StatusOr<Query> ReadEnds(const Message& message) {
  if (!message.has_from()) return Missing("from");
  if (!message.has_to()) return Missing("to");
  return Query{FromWire(message.from()), FromWire(message.to())};
}

template <typename Query, typename Message>
void WritePoint(const Query& query, Message& out) {
  ToWire(query.point, *out.mutable_point());
  WriteAccess(query.access, *out.mutable_access());
}

template <typename Query, typename Message>
absl::StatusOr<Query> ReadPoint(const Message& message) {
  if (!message.has_point()) return Missing("point");
  Query query{FromWire(message.point())};
  ReadAccess(message.access(), query.access);
  return query;
}

void Write(const Cast& cast, v1::SpatialQuery& query) {
  v1::Cast& out = *query.mutable_cast();
  WriteEnds(cast, out);
  out.set_radius(cast.radius);
  if (!cast.ignore.empty()) ToWire(cast.ignore, *out.mutable_ignore());
  out.set_ignore_bodies(cast.ignore_bodies);
}

absl::StatusOr<SpatialQuery> Read(const v1::Cast& message) {
  AIRLANE_ASSIGN_OR_RETURN(Cast cast, ReadEnds<Cast>(message));
  cast.radius = message.radius();
  cast.ignore = FromWire(message.ignore());
  cast.ignore_bodies = message.ignore_bodies();
  return cast;
}

void Write(const IsFree& test, v1::SpatialQuery& query) {
  WritePoint(test, *query.mutable_is_free());
}

void Write(const NearestFree& nearest, v1::SpatialQuery& query) {
  v1::NearestFree& out = *query.mutable_nearest_free();
  WritePoint(nearest, out);
  if (nearest.max_distance) out.set_max_distance(*nearest.max_distance);
  out.set_same_side(nearest.same_side);
}

absl::StatusOr<SpatialQuery> Read(const v1::NearestFree& message) {
  AIRLANE_ASSIGN_OR_RETURN(NearestFree nearest,
                           ReadPoint<NearestFree>(message));
  nearest.max_distance =
      IfPresent(message.has_max_distance(), message.max_distance());
  nearest.same_side = message.same_side();
  return nearest;
}

void Write(const CanReach& reach, v1::SpatialQuery& query) {
  v1::CanReach& out = *query.mutable_can_reach();
  WriteEnds(reach, out);
  WriteSnap(reach.snap_distance, out);
  WriteAccess(reach.access, *out.mutable_access());
}

absl::StatusOr<SpatialQuery> Read(const v1::CanReach& message) {
  AIRLANE_ASSIGN_OR_RETURN(CanReach reach, ReadEnds<CanReach>(message));
  reach.snap_distance = ReadSnap(message);
  ReadAccess(message.access(), reach.access);
  return reach;
}

void Write(const PathLength& length, v1::SpatialQuery& query) {
  ToWire(length.request, *query.mutable_path_length()->mutable_query());
}

absl::StatusOr<SpatialQuery> Read(const v1::PathLength& message) {
  AIRLANE_ASSIGN_OR_RETURN(PathRequest request, FromWire(message.query()));
  return PathLength{std::move(request)};
}

void Write(const RandomPoints& random, v1::SpatialQuery& query) {
  v1::RandomPoints& out = *query.mutable_random_points();
  out.set_seed(random.seed);
  out.set_count(random.count);
  out.set_anywhere(random.anywhere);
  if (random.within) ToWire(*random.within, *out.mutable_within());
  if (random.reach) {
    ToWire(random.reach->center, *out.mutable_reach()->mutable_center());
    out.mutable_reach()->set_distance(random.reach->distance);
  }
  WriteAccess(random.access, *out.mutable_access());
}

absl::StatusOr<SpatialQuery> Read(const v1::RandomPoints& message) {
  RandomPoints random{message.seed(), message.count()};
  if (message.has_within()) random.within = FromWire(message.within());
  if (message.has_reach()) {
    if (!message.reach().has_center()) return Missing("center");
    random.reach = {FromWire(message.reach().center()),
                    message.reach().distance()};
  }
  ReadAccess(message.access(), random.access);
  random.anywhere = message.anywhere();
  return random;
}

void Write(const Cast::Answer& cast, v1::SpatialAnswer& answer) {
  v1::Cast::Answer& reply = *answer.mutable_cast();
  if (!cast.hit) return;
  const Hit& hit = *cast.hit;
  v1::Hit& out = *reply.mutable_hit();
  out.set_distance(hit.distance);
  ToWire(hit.center, *out.mutable_center());
  ToWire(hit.point, *out.mutable_point());
  ToWire(hit.normal, *out.mutable_normal());
  if (hit.kind == Hit::Kind::kObstacle) out.set_obstacle(hit.name);
  if (hit.kind == Hit::Kind::kBody) out.set_body(hit.name);
}

Cast::Answer Read(const v1::Cast::Answer& answer) {
  if (!answer.has_hit()) return {};
  const v1::Hit& message = answer.hit();
  Hit hit{message.distance(), FromWire(message.center()),
          FromWire(message.point()), FromWire(message.normal())};
  if (message.has_obstacle()) hit.kind = Hit::Kind::kObstacle;
  if (message.has_body()) hit.kind = Hit::Kind::kBody;
  hit.name = message.has_body() ? message.body() : message.obstacle();
  return {hit};
}

void Write(const IsFree::Answer& test, v1::SpatialAnswer& answer) {
  answer.mutable_is_free()->set_free(test.free);
}

void Write(const NearestFree::Answer& nearest, v1::SpatialAnswer& answer) {
  v1::NearestFree::Answer& out = *answer.mutable_nearest_free();
  if (nearest.point) ToWire(*nearest.point, *out.mutable_point());
}

NearestFree::Answer Read(const v1::NearestFree::Answer& answer) {
  if (!answer.has_point()) return {};
  return {FromWire(answer.point())};
}

void Write(const CanReach::Answer& reach, v1::SpatialAnswer& answer) {
  answer.mutable_can_reach()->set_reachable(reach.reachable());
  answer.mutable_can_reach()->set_status(ToWire(reach.status));
}

void Write(const PathLength::Answer& length, v1::SpatialAnswer& answer) {
  v1::PathLength::Answer& out = *answer.mutable_path_length();
  out.set_status(ToWire(length.status));
  out.set_length(length.length);
  out.set_cost(length.cost);
  out.set_goal_index(length.goal_index);
}

PathLength::Answer Read(const v1::PathLength::Answer& answer) {
  return {FromWire(answer.status()), answer.length(), answer.cost(),
          answer.goal_index()};
}

void Write(const RandomPoints::Answer& random, v1::SpatialAnswer& answer) {
  ToWire(random.points, *answer.mutable_random_points()->mutable_points());
}

}  // namespace

void ToWire(const SpatialQuery& query, v1::SpatialQuery& out) {
  std::visit([&](const auto& kind) { Write(kind, out); }, query);
}

absl::StatusOr<SpatialQuery> FromWire(const v1::SpatialQuery& query) {
  if (query.has_cast()) return Read(query.cast());
  if (query.has_is_free()) return ReadPoint<IsFree>(query.is_free());
  if (query.has_nearest_free()) return Read(query.nearest_free());
  if (query.has_can_reach()) return Read(query.can_reach());
  if (query.has_path_length()) return Read(query.path_length());
  if (query.has_random_points()) return Read(query.random_points());
  if (query.has_nearest_footholds()) return Read(query.nearest_footholds());
  if (query.has_landing_places()) return Read(query.landing_places());
  if (query.has_distance_field()) return Read(query.distance_field());
  return Missing("a kind of query that this server knows");
}

void ToWire(const SpatialAnswer& answer, v1::SpatialAnswer& out) {
  std::visit([&](const auto& kind) { Write(kind, out); }, answer);
}

absl::StatusOr<SpatialAnswer> FromWire(const v1::SpatialAnswer& answer) {
  if (answer.has_cast()) return Read(answer.cast());
  if (answer.has_is_free()) return IsFree::Answer{answer.is_free().free()};
  if (answer.has_nearest_free()) return Read(answer.nearest_free());
  if (answer.has_can_reach()) {
    return CanReach::Answer{FromWire(answer.can_reach().status())};
  }
  if (answer.has_path_length()) return Read(answer.path_length());
  if (answer.has_random_points()) {
    return RandomPoints::Answer{FromWire(answer.random_points().points())};
  }
  if (answer.has_nearest_footholds()) return Read(answer.nearest_footholds());
  if (answer.has_landing_places()) return Read(answer.landing_places());
  if (answer.has_distance_field()) return Read(answer.distance_field());
  return absl::InvalidArgumentError(answer.invalid());
}

void ToWire(const Swarm& swarm, v1::Swarm& out) {
  for (const SwarmAgent& agent : swarm.agents) {
    v1::SwarmAgent& each = *out.add_agents();
    ToWire(agent.position, *each.mutable_position());
    ToWire(agent.velocity, *each.mutable_velocity());
    ToWire(agent.preferred_velocity, *each.mutable_preferred_velocity());
    each.set_radius(agent.radius);
    each.set_max_speed(agent.max_speed);
    each.set_body(Sendable(agent.body));
  }
  out.set_time_step(swarm.time_step);
  out.set_horizon(swarm.horizon);
  out.set_neighbours(swarm.neighbours);
  WriteAccess(swarm, out);
}

absl::StatusOr<Swarm> FromWire(const v1::Swarm& swarm) {
  Swarm out{{}, swarm.time_step(), swarm.horizon(), swarm.neighbours()};
  for (const v1::SwarmAgent& agent : swarm.agents()) {
    if (!agent.has_position()) {
      return InContext(absl::StrCat("agent ", out.agents.size()),
                       Missing("position"));
    }
    out.agents.push_back({FromWire(agent.position()),
                          FromWire(agent.velocity()),
                          FromWire(agent.preferred_velocity()), agent.radius(),
                          agent.max_speed(), agent.body()});
  }
  ReadAccess(swarm, out);
  return out;
}

}  // namespace airlane
