#include "proto/wire_surfaces.h"

#include "proto/wire_access.h"

namespace airlane {
namespace {

// So the enums convert by value, the second with an offset.
static_assert(static_cast<int>(Locomotion::kWalk) == v1::LOCOMOTION_WALK &&
              static_cast<int>(Locomotion::kMixed) == v1::LOCOMOTION_MIXED);
static_assert(
    static_cast<int>(PathLeg::Kind::kFly) + 1 == v1::PathLeg::KIND_FLY &&
    static_cast<int>(PathLeg::Kind::kLand) + 1 == v1::PathLeg::KIND_LAND &&
    static_cast<int>(PathLeg::Kind::kWalk) + 1 == v1::PathLeg::KIND_WALK &&
    static_cast<int>(PathLeg::Kind::kTakeOff) + 1 ==
        v1::PathLeg::KIND_TAKE_OFF);

template <typename Message>
void WriteChoice(const WalkerChoice& choice, Message& message) {
  if (choice == WalkerChoice()) return;
  v1::WalkerChoice& out = *message.mutable_walker();
  out.set_radius(choice.radius);
  out.set_height(choice.height);
  if (choice.step) out.set_step(*choice.step);
  if (choice.max_slope) out.set_max_slope(*choice.max_slope);
}

WalkerChoice ReadChoice(const v1::WalkerChoice& choice) {
  return {choice.radius(), choice.height(),
          IfPresent(choice.has_step(), choice.step()),
          IfPresent(choice.has_max_slope(), choice.max_slope())};
}

}  // namespace

void ToWire(std::span<const Walker> walkers, WireWalkers& out) {
  for (const Walker& walker : walkers) {
    v1::Walker& each = *out.Add();
    each.set_radius(walker.radius);
    each.set_height(walker.height);
    each.set_step(walker.step);
    each.set_max_slope(walker.max_slope);
  }
}

std::vector<Walker> FromWire(const WireWalkers& walkers) {
  std::vector<Walker> out;
  for (const v1::Walker& each : walkers) {
    out.push_back({each.radius(), each.height(), each.step(),
                   each.has_max_slope() ? each.max_slope() : kDefaultSlope});
  }
  return out;
}

void WriteWalking(const PathRequest& request, v1::PathQuery& out) {
  out.set_locomotion(static_cast<v1::Locomotion>(request.locomotion));
  WriteChoice(request.walker, out);
  if (request.mixed_costs == MixedCosts()) return;
  v1::MixedCosts& costs = *out.mutable_mixed_costs();
  costs.set_fly(request.mixed_costs.fly);
  costs.set_walk(request.mixed_costs.walk);
  costs.set_take_off(request.mixed_costs.take_off);
}

absl::Status ReadWalking(const v1::PathQuery& query, PathRequest& out) {
  if (!v1::Locomotion_IsValid(query.locomotion())) {
    return Missing("a locomotion that this server knows");
  }
  out.locomotion = static_cast<Locomotion>(query.locomotion());
  out.walker = ReadChoice(query.walker());
  const v1::MixedCosts& costs = query.mixed_costs();
  out.mixed_costs = {costs.has_fly() ? costs.fly() : 1,
                     costs.has_walk() ? costs.walk() : 1, costs.take_off()};
  return absl::OkStatus();
}

void WriteLegs(const Path& path, v1::Path& out) {
  for (const PathLeg& leg : path.legs) {
    v1::PathLeg& each = *out.add_legs();
    each.set_kind(
        static_cast<v1::PathLeg::Kind>(static_cast<int>(leg.kind) + 1));
    each.set_first(leg.first);
    each.set_last(leg.last);
  }
}

void ReadLegs(const v1::Path& path, Path& out) {
  for (const v1::PathLeg& leg : path.legs()) {
    if (leg.kind() < v1::PathLeg::KIND_FLY ||
        leg.kind() > v1::PathLeg::KIND_TAKE_OFF) {
      out = {.message = "the path has a kind of leg that needs a newer client"};
      return;
    }
    out.legs.push_back(
        {static_cast<PathLeg::Kind>(leg.kind() - 1), leg.first(), leg.last()});
  }
}

void Write(const NearestFootholds& nearest, v1::SpatialQuery& query) {
  v1::NearestFootholds& out = *query.mutable_nearest_footholds();
  ToWire(nearest.point, *out.mutable_point());
  out.set_count(nearest.count);
  if (nearest.max_distance) out.set_max_distance(*nearest.max_distance);
  if (nearest.max_slope) out.set_max_slope(*nearest.max_slope);
  if (!nearest.ignore.empty()) ToWire(nearest.ignore, *out.mutable_ignore());
}

absl::StatusOr<NearestFootholds> Read(const v1::NearestFootholds& message) {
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

absl::StatusOr<LandingPlaces> Read(const v1::LandingPlaces& message) {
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

absl::StatusOr<DistanceField> Read(const v1::DistanceField& message) {
  if (!message.has_goal()) return Missing("goal");
  DistanceField field{FromWire(message.goal()), FromWire(message.positions()),
                      ReadSnap(message), ReadChoice(message.walker())};
  ReadAccess(message, field);
  return field;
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

}  // namespace airlane
