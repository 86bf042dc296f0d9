#include "client/c/paths.h"

namespace airlane::c_api {

static_assert(AIRLANE_PATH_OUT_OF_BOUNDS ==
              static_cast<int>(PathStatus::kOutOfBounds));
static_assert(AIRLANE_PATH_INVALID == static_cast<int>(PathStatus::kInvalid));

AltitudeBand BandOf(double lowest, double highest) {
  AltitudeBand band;
  if (lowest == 0 && highest == 0) return band;
  if (lowest != -kInfinity) band.lowest = lowest;
  if (highest != kInfinity) band.highest = highest;
  return band;
}

absl::StatusOr<PathRequest> ReadPathOptions(
    const airlane_path_options* options) {
  AIRLANE_ASSIGN_OR_RETURN(const auto given, ReadOptions(options));
  PathRequest request{
      .radius = UnlessZero(given.radius),
      .snap_distance =
          given.snap_distance < 0
              ? 0
              : UnlessZero(given.snap_distance).value_or(kDefaultSnap),
      .goal_tolerance = given.goal_tolerance,
      .max_expansions = given.max_expansions,
      .allow_partial = given.allow_partial != 0,
      .margin = given.margin,
      .locomotion = given.walk != 0 ? Locomotion::kWalk : Locomotion::kFly};
  AIRLANE_ASSIGN_OR_RETURN(request.ignore.names,
                           ReadNames("ignored_names", given.ignored_names));
  AIRLANE_ASSIGN_OR_RETURN(request.ignore.tags,
                           ReadNames("ignored_tags", given.ignored_tags));
  AIRLANE_ASSIGN_OR_RETURN(request.forbidden_zones,
                           ReadNames("forbidden_zones", given.forbidden_zones));
  request.links = given.links != 0;
  AIRLANE_ASSIGN_OR_RETURN(request.forbidden_links,
                           ReadNames("forbidden_links", given.forbidden_links));
  AIRLANE_ASSIGN_OR_RETURN(request.via,
                           ReadPoints("via", given.via, given.via_count));
  AIRLANE_ASSIGN_OR_RETURN(
      const auto costs,
      ReadArray("zone_costs", given.zone_costs, given.zone_cost_count));
  for (const airlane_zone_cost& cost : costs) {
    AIRLANE_ASSIGN_OR_RETURN(std::string tag,
                             ReadName("a zone cost's tag", cost.tag));
    request.zone_costs.push_back({std::move(tag), cost.multiplier});
  }
  request.altitude = BandOf(given.lowest, given.highest);
  const airlane_aircraft& aircraft = given.aircraft;
  const Vec3 heading = FromC(given.arrive_heading);
  const CurveRequest curve{
      .max_speed = UnlessZero(given.max_speed),
      .max_acceleration = UnlessZero(given.max_acceleration),
      .turn_radius = UnlessZero(given.turn_radius),
      .min_speed = aircraft.min_speed,
      .velocity = FromC(given.velocity),
      .climb_angle = PitchLimitOf(aircraft.climb_angle),
      .dive_angle = PitchLimitOf(aircraft.dive_angle),
      .arrive_heading =
          heading == Vec3(0) ? std::nullopt : std::optional(heading),
      .gravity = UnlessZero(given.gravity)};
  if (curve.max_speed || curve.max_acceleration || curve.turn_radius ||
      curve.min_speed != 0 || curve.climb_angle || curve.dive_angle ||
      curve.arrive_heading || curve.gravity) {
    request.curve = curve;
  }
  if (given.timed != 0) {
    request.departure = {given.depart, given.speed, given.body_margin,
                         given.time_margin};
  }
  return request;
}

void PathList::Add(const Path& path, uint64_t agent) {
  const std::string& message =
      path.message.empty() && path.curve ? path.curve->breach : path.message;
  const auto keep = [&](const std::string& text) {
    return text.empty() ? "" : texts_.emplace_back(text).c_str();
  };
  for (const PathLink& link : path.links) {
    links_.push_back({keep(link.name), link.index});
  }
  const double* times = nullptr;
  if (path.curve || !path.times.empty()) {
    times =
        numbers_
            .emplace_back(path.times.empty() ? path.curve->times : path.times)
            .data();
  }
  if (path.curve) {
    headings_.emplace_back();
    for (const Vec3& heading : path.curve->headings) {
      headings_.back().push_back(ToC(heading));
    }
  }
  items_.push_back(
      {.status = static_cast<int32_t>(path.status),
       .point_count = static_cast<uint32_t>(path.points.size()),
       .points = nullptr,
       .times = times,
       .length = path.length,
       .cost = path.cost,
       .message = keep(message),
       .agent = agent,
       .links = nullptr,
       .link_count = path.links.size(),
       .tile = path.failure && path.failure->cause == Failure::Cause::kTile
                   ? keep(path.failure->name)
                   : "",
       .headings = path.curve ? headings_.back().data() : nullptr,
       .banks = path.curve ? numbers_.emplace_back(path.curve->banks).data()
                           : nullptr});
  for (const Vec3& point : path.points) points_.push_back(ToC(point));
}

const airlane_paths* PathList::Lend(std::shared_ptr<PathList> list) {
  const airlane_vec3* next = list->points_.data();
  const airlane_path_link* link = list->links_.data();
  for (airlane_path& path : list->items_) {
    path.links = std::exchange(link, link + path.link_count);
    path.points = std::exchange(next, next + path.point_count);
  }
  list->view_ = {list->items_.data(), list->items_.size(), list->points_.data(),
                 list->points_.size()};
  const airlane_paths* view = &list->view_;
  Handles<PathList>::All().Add(std::move(list),
                               reinterpret_cast<uintptr_t>(view));
  return view;
}

extern "C" AIRLANE_API airlane_error
airlane_free_paths(const airlane_paths* paths) {
  return Guard([&] {
    return Handles<PathList>::All().Remove(reinterpret_cast<uintptr_t>(paths));
  });
}

}  // namespace airlane::c_api
