// The layouts of spatial queries, their answers, and swarms. See wire.h.
#pragma once

#include "airlane/v1/spatial.pb.h"
#include "engine/avoidance/swarm.h"
#include "engine/base/status_macros.h"
#include "engine/spatial/queries.h"
#include "proto/wire_paths.h"

namespace airlane {

constexpr auto LayoutOf(Wire<v1::Access>) {
  return Fields<Access>(WIRE(radius), IgnoreField(), WIRE(forbidden_zones),
                        AltitudeField());
}

constexpr auto LayoutOf(Wire<v1::Cast>) {
  return Fields<Cast>(Required(WIRE(from)), Required(WIRE(to)), WIRE(radius),
                      IgnoreField(), WIRE(ignore_bodies));
}

constexpr auto LayoutOf(Wire<v1::Hit>) {
  const auto read_kind = [](const v1::Hit& in, Hit& it, auto&) {
    if (in.has_obstacle()) it.kind = Hit::Kind::kObstacle;
    if (in.has_body()) it.kind = Hit::Kind::kBody;
  };
  return Fields<Hit>(
      WIRE(distance), WIRE(center), WIRE(point), WIRE(normal),
      WIRE_AS_IF(obstacle, it.name, it.kind == Hit::Kind::kObstacle),
      WIRE_AS_IF(body, it.name, it.kind == Hit::Kind::kBody),
      OnRead(read_kind));
}

constexpr auto LayoutOf(Wire<v1::Cast::Answer>) {
  return Fields<Cast::Answer>(WIRE(hit));
}

constexpr auto LayoutOf(Wire<v1::IsFree>) {
  return Fields<IsFree>(Required(WIRE(point)), WIRE(access));
}

constexpr auto LayoutOf(Wire<v1::IsFree::Answer>) {
  return Fields<IsFree::Answer>(WIRE(free));
}

constexpr auto LayoutOf(Wire<v1::NearestFree>) {
  return Fields<NearestFree>(Required(WIRE(point)), WIRE(max_distance),
                             WIRE(same_side), WIRE(access));
}

constexpr auto LayoutOf(Wire<v1::NearestFree::Answer>) {
  return Fields<NearestFree::Answer>(WIRE(point));
}

constexpr auto LayoutOf(Wire<v1::CanReach>) {
  return Fields<CanReach>(Required(WIRE(from)), Required(WIRE(to)), SnapField(),
                          WIRE(access));
}

constexpr auto LayoutOf(Wire<v1::CanReach::Answer>) {
  return Fields<CanReach::Answer>(WIRE_AS(reachable, it.reachable()),
                                  WIRE(status));
}

constexpr auto LayoutOf(Wire<v1::PathLength>) {
  return Fields<PathLength>(WIRE_AS(query, it.request));
}

constexpr auto LayoutOf(Wire<v1::PathLength::Answer>) {
  return Fields<PathLength::Answer>(WIRE(status), WIRE(length), WIRE(cost),
                                    WIRE(goal_index));
}

constexpr auto LayoutOf(Wire<v1::RandomPoints::Reach>) {
  return Fields<RandomPoints::Reach>(Required(WIRE(center)), WIRE(distance));
}

constexpr auto LayoutOf(Wire<v1::RandomPoints>) {
  return Fields<RandomPoints>(WIRE(seed), WIRE(count), WIRE(within),
                              WIRE(reach), WIRE(access), WIRE(anywhere));
}

constexpr auto LayoutOf(Wire<v1::RandomPoints::Answer>) {
  return Fields<RandomPoints::Answer>(WIRE(points));
}

constexpr auto LayoutOf(Wire<v1::NearestFootholds>) {
  return Fields<NearestFootholds>(Required(WIRE(point)), WIRE(count),
                                  WIRE(max_distance), WIRE(max_slope),
                                  IgnoreField());
}

constexpr auto LayoutOf(Wire<v1::NearestFootholds::Foothold>) {
  return Fields<Foothold>(WIRE(point), WIRE(normal), WIRE(distance));
}

constexpr auto LayoutOf(Wire<v1::NearestFootholds::Answer>) {
  return Fields<NearestFootholds::Answer>(WIRE(footholds), WIRE(measured));
}

constexpr auto LayoutOf(Wire<v1::LandingPlaces>) {
  return Fields<LandingPlaces>(Required(WIRE(point)), WIRE(max_distance),
                               WIRE(count), WIRE(spacing), WIRE(from),
                               WIRE(radius), WalkerField(), IgnoreField(),
                               WIRE(forbidden_zones));
}

constexpr auto LayoutOf(Wire<v1::LandingPlaces::Landing>) {
  return Fields<Landing>(WIRE(point), WIRE(hover));
}

constexpr auto LayoutOf(Wire<v1::LandingPlaces::Answer>) {
  return Fields<LandingPlaces::Answer>(WIRE(landings));
}

constexpr auto LayoutOf(Wire<v1::DistanceField>) {
  return Fields<DistanceField>(Required(WIRE(goal)), WIRE(positions),
                               SnapField(), WalkerField(), IgnoreField(),
                               WIRE(forbidden_zones));
}

constexpr auto LayoutOf(Wire<v1::DistanceField::Bearing>) {
  return Fields<Bearing>(
      WIRE(status), WIRE_IF(distance, it.status == PathStatus::kComplete),
      WIRE_IF(next, it.status == PathStatus::kComplete),
      WIRE_IF(direction, it.status == PathStatus::kComplete));
}

constexpr auto LayoutOf(Wire<v1::DistanceField::Answer>) {
  return Fields<DistanceField::Answer>(WIRE(bearings));
}

constexpr auto LayoutOf(Wire<v1::Cover>) {
  return Fields<Cover>(Required(WIRE(at)), WIRE(threats), WIRE(distance),
                       WIRE(count), WIRE(access), WIRE(taken));
}

constexpr auto LayoutOf(Wire<v1::Cover::Answer>) {
  return Fields<Cover::Answer>(WIRE(points), WIRE(distances));
}

constexpr auto LayoutOf(Wire<v1::Vantage>) {
  return Fields<Vantage>(
      Required(WIRE(at)), Required(WIRE(target)), WIRE(min_range),
      WIRE(max_range), WIRE_IF(height, it.height.is_limited()), WIRE(distance),
      WIRE(count), WIRE(access), WIRE(taken));
}

constexpr auto LayoutOf(Wire<v1::Vantage::Answer>) {
  return Fields<Vantage::Answer>(WIRE(points), WIRE(distances));
}

constexpr auto LayoutOf(Wire<v1::SpatialQuery>) {
  return OneOf<SpatialQuery>(
      "a kind of query that this server knows", WIRE_CASE(cast, Cast),
      WIRE_CASE(is_free, IsFree), WIRE_CASE(nearest_free, NearestFree),
      WIRE_CASE(can_reach, CanReach), WIRE_CASE(path_length, PathLength),
      WIRE_CASE(random_points, RandomPoints),
      WIRE_CASE(nearest_footholds, NearestFootholds),
      WIRE_CASE(landing_places, LandingPlaces),
      WIRE_CASE(distance_field, DistanceField), WIRE_CASE(cover, Cover),
      WIRE_CASE(vantage, Vantage));
}

// An answer that says that the query was invalid is read as INVALID_ARGUMENT.
constexpr auto LayoutOf(Wire<v1::SpatialAnswer>) {
  const auto check = [](const v1::SpatialAnswer& in, auto&,
                        absl::Status& error) {
    if (in.has_invalid()) {
      error.Update(absl::InvalidArgumentError(in.invalid()));
    }
  };
  return Fields<SpatialAnswer>(
      OnRead(check),
      OneOf<SpatialAnswer>(
          "a kind of answer that this client knows",
          WIRE_CASE(cast, Cast::Answer), WIRE_CASE(is_free, IsFree::Answer),
          WIRE_CASE(nearest_free, NearestFree::Answer),
          WIRE_CASE(can_reach, CanReach::Answer),
          WIRE_CASE(path_length, PathLength::Answer),
          WIRE_CASE(random_points, RandomPoints::Answer),
          WIRE_CASE(nearest_footholds, NearestFootholds::Answer),
          WIRE_CASE(landing_places, LandingPlaces::Answer),
          WIRE_CASE(distance_field, DistanceField::Answer),
          WIRE_CASE(cover, Cover::Answer),
          WIRE_CASE(vantage, Vantage::Answer)));
}

constexpr auto LayoutOf(Wire<v1::SwarmAgent>) {
  return Fields<SwarmAgent>(
      WIRE(position), WIRE(velocity), WIRE(preferred_velocity), WIRE(radius),
      WIRE(max_speed), WIRE(body), WIRE(max_acceleration));
}

constexpr auto LayoutOf(Wire<v1::Swarm>) {
  const auto check = [](const v1::Swarm& in, auto&, absl::Status& error) {
    for (int i = 0; i < in.agents_size() && error.ok(); ++i) {
      if (in.agents(i).has_position()) continue;
      error = InContext(absl::StrCat("agent ", i), Missing("position"));
    }
  };
  return Fields<Swarm>(OnRead(check), WIRE(agents), WIRE(time_step),
                       WIRE(horizon), WIRE(neighbours), WIRE(delay),
                       IgnoreField(), WIRE(forbidden_zones), AltitudeField());
}

}  // namespace airlane
