#include "proto/wire_spatial.h"

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"
#include "proto/wire_access.h"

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

void Write(const NearestFootholds& nearest, v1::SpatialQuery& query) {
  v1::NearestFootholds& out = *query.mutable_nearest_footholds();
  ToWire(nearest.point, *out.mutable_point());
  out.set_count(nearest.count);
  if (nearest.max_distance) out.set_max_distance(*nearest.max_distance);
  if (nearest.max_slope) out.set_max_slope(*nearest.max_slope);
  if (!nearest.ignore.empty()) ToWire(nearest.ignore, *out.mutable_ignore());
}

absl::StatusOr<SpatialQuery> Read(const v1::NearestFootholds& message) {
  if (!message.has_point()) return Missing("point");
  return NearestFootholds{
      FromWire(message.point()), message.count(),
      IfPresent(message.has_max_distance(), message.max_distance()),
      IfPresent(message.has_max_slope(), message.max_slope()),
      FromWire(message.ignore())};
}

void Write(const LandingPlaces& places, v1::SpatialQuery& query) {
  v1::LandingPlaces& out = *query.mutable_landing_places();
  ToWire(places.point, *out.mutable_point());
  out.set_max_distance(places.max_distance);
  out.set_count(places.count);
  if (places.spacing) out.set_spacing(*places.spacing);
  if (places.from) ToWire(*places.from, *out.mutable_from());
  WriteChoice(places.walker, out);
  WriteAccess(places, out);
}

absl::StatusOr<SpatialQuery> Read(const v1::LandingPlaces& message) {
  if (!message.has_point()) return Missing("point");
  LandingPlaces places{FromWire(message.point()), message.max_distance(),
                       message.count(),
                       IfPresent(message.has_spacing(), message.spacing())};
  if (message.has_from()) places.from = FromWire(message.from());
  places.walker = ReadChoice(message.walker());
  ReadAccess(message, places);
  return places;
}

void Write(const DistanceField& field, v1::SpatialQuery& query) {
  v1::DistanceField& out = *query.mutable_distance_field();
  ToWire(field.goal, *out.mutable_goal());
  ToWire(field.positions, *out.mutable_positions());
  WriteSnap(field.snap_distance, out);
  WriteChoice(field.walker, out);
  WriteAccess(field, out);
}

absl::StatusOr<SpatialQuery> Read(const v1::DistanceField& message) {
  if (!message.has_goal()) return Missing("goal");
  DistanceField field{FromWire(message.goal()), FromWire(message.positions()),
                      ReadSnap(message), ReadChoice(message.walker())};
  ReadAccess(message, field);
  return field;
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

void ToWire(const Swarm& swarm, v1::Swarm& out) {
  for (const SwarmAgent& agent : swarm.agents) {
    v1::SwarmAgent& each = *out.add_agents();
    ToWire(agent.position, *each.mutable_position());
    ToWire(agent.velocity, *each.mutable_velocity());
    ToWire(agent.preferred_velocity, *each.mutable_preferred_velocity());
    each.set_radius(agent.radius);
    each.set_max_speed(agent.max_speed);
    each.set_body(EscapeName(agent.body));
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
