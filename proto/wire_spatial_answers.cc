// Converts the answers to spatial queries. wire_spatial.cc has the queries.

#include "proto/wire_spatial.h"

namespace airlane {
namespace {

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

void Write(const NearestFootholds::Answer& nearest, v1::SpatialAnswer& answer) {
  v1::NearestFootholds::Answer& out = *answer.mutable_nearest_footholds();
  out.set_measured(nearest.measured);
  for (const Foothold& foothold : nearest.footholds) {
    v1::NearestFootholds::Foothold& each = *out.add_footholds();
    ToWire(foothold.point, *each.mutable_point());
    ToWire(foothold.normal, *each.mutable_normal());
    each.set_distance(foothold.distance);
  }
}

NearestFootholds::Answer Read(const v1::NearestFootholds::Answer& answer) {
  NearestFootholds::Answer out{.measured = answer.measured()};
  for (const auto& each : answer.footholds()) {
    out.footholds.push_back(
        {FromWire(each.point()), FromWire(each.normal()), each.distance()});
  }
  return out;
}

void Write(const LandingPlaces::Answer& places, v1::SpatialAnswer& answer) {
  v1::LandingPlaces::Answer& out = *answer.mutable_landing_places();
  for (const Landing& landing : places.landings) {
    v1::LandingPlaces::Landing& each = *out.add_landings();
    ToWire(landing.point, *each.mutable_point());
    ToWire(landing.hover, *each.mutable_hover());
  }
}

LandingPlaces::Answer Read(const v1::LandingPlaces::Answer& answer) {
  LandingPlaces::Answer out;
  for (const auto& each : answer.landings()) {
    out.landings.push_back({FromWire(each.point()), FromWire(each.hover())});
  }
  return out;
}

void Write(const DistanceField::Answer& field, v1::SpatialAnswer& answer) {
  v1::DistanceField::Answer& out = *answer.mutable_distance_field();
  for (const Bearing& bearing : field.bearings) {
    v1::DistanceField::Bearing& each = *out.add_bearings();
    each.set_status(ToWire(bearing.status));
    if (bearing.status != PathStatus::kComplete) continue;
    each.set_distance(bearing.distance);
    ToWire(bearing.next, *each.mutable_next());
    ToWire(bearing.direction, *each.mutable_direction());
  }
}

DistanceField::Answer Read(const v1::DistanceField::Answer& answer) {
  DistanceField::Answer out;
  for (const auto& each : answer.bearings()) {
    out.bearings.push_back({FromWire(each.status()), each.distance(),
                            FromWire(each.next()), FromWire(each.direction())});
  }
  return out;
}

}  // namespace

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

}  // namespace airlane
