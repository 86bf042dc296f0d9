#include "client/cli/answers_json.h"

namespace airlane {
namespace {

Json Fields(const Cast::Answer& cast) {
  if (!cast.hit) return {{"hit", false}};
  const Hit& hit = *cast.hit;
  Json json = {{"hit", true},
               {"distance", hit.distance},
               {"center", ToJson(hit.center)},
               {"point", ToJson(hit.point)},
               {"normal", ToJson(hit.normal)}};
  if (hit.kind != Hit::Kind::kLevel) {
    json[hit.kind == Hit::Kind::kBody ? "body" : "obstacle"] = hit.name;
  }
  return json;
}

Json Fields(const IsFree::Answer& test) { return {{"free", test.free}}; }

Json Fields(const NearestFree::Answer& nearest) {
  return {{"point", nearest.point ? ToJson(*nearest.point) : Json()}};
}

Json Fields(const CanReach::Answer& reach) {
  return {{"reachable", reach.reachable()},
          {"status", std::string(ToString(reach.status))}};
}

Json Fields(const PathLength::Answer& length) {
  return {{"status", std::string(ToString(length.status))},
          {"length", length.length},
          {"cost", length.cost},
          {"goal_index", length.goal_index}};
}

Json Fields(const RandomPoints::Answer& random) {
  return {{"points", ToJson(random.points)}};
}

Json Fields(const NearestFootholds::Answer& nearest) {
  Json list = Json::array();
  for (const Foothold& foothold : nearest.footholds) {
    list.push_back({{"point", ToJson(foothold.point)},
                    {"normal", ToJson(foothold.normal)},
                    {"distance", foothold.distance}});
  }
  return {{"footholds", list}, {"measured", nearest.measured}};
}

Json Fields(const LandingPlaces::Answer& places) {
  Json list = Json::array();
  for (const Landing& landing : places.landings) {
    list.push_back(
        {{"point", ToJson(landing.point)}, {"hover", ToJson(landing.hover)}});
  }
  return {{"landings", list}};
}

Json Fields(const DistanceField::Answer& field) {
  Json list = Json::array();
  for (const Bearing& bearing : field.bearings) {
    Json json = {{"status", std::string(ToString(bearing.status))}};
    if (bearing.status == PathStatus::kComplete) {
      json["distance"] = bearing.distance;
      json["next"] = ToJson(bearing.next);
      json["direction"] = ToJson(bearing.direction);
    }
    list.push_back(json);
  }
  return {{"bearings", list}};
}

Json Fields(const Places& places) {
  return {{"points", ToJson(places.points)}, {"distances", places.distances}};
}

Json Fields(const Curve& curve) {
  Json json = {{"speeds", curve.speeds},
               {"times", curve.times},
               {"max_speed", curve.limits.max_speed},
               {"max_acceleration", curve.limits.max_acceleration},
               {"turn_radius", curve.limits.turn_radius},
               {"min_speed", curve.limits.min_speed},
               {"climb_angle", curve.limits.climb_angle},
               {"dive_angle", curve.limits.dive_angle},
               {"headings", ToJson(curve.headings)},
               {"banks", curve.banks},
               {"within_limits", curve.breach.empty()}};
  if (!curve.breach.empty()) json["breach"] = curve.breach;
  if (curve.arrival) json["arrival"] = *curve.arrival;
  if (curve.circle) json["circle"] = *curve.circle;
  return json;
}

Json Fields(const Trace& trace) {
  Json cells = Json::array();
  for (const Aabb& cell : trace.cells) cells.push_back(ToJson(cell));
  return {{"cells", cells}, {"raw_points", ToJson(trace.raw_points)}};
}

}  // namespace

Json ToJson(const Vec3& point) { return {point.x, point.y, point.z}; }
Json ToJson(const Aabb& box) { return {ToJson(box.lo), ToJson(box.hi)}; }

Json ToJson(const std::vector<Vec3>& points) {
  Json list = Json::array();
  for (const Vec3& point : points) list.push_back(ToJson(point));
  return list;
}

Json ToJson(const Path& path) {
  Json json = {{"status", std::string(ToString(path.status))},
               {"points", ToJson(path.points)},
               {"length", path.length},
               {"cost", path.cost},
               {"goal_index", path.goal_index},
               {"start_snapped", path.start_snapped},
               {"goal_snapped", path.goal_snapped},
               {"expansions", path.expansions},
               {"micros", Micros(path.search_time)},
               {"revision", path.revision}};
  if (!path.message.empty()) json["message"] = path.message;
  if (const std::optional<Failure>& failure = path.failure) {
    Json& why =
        json["failure"] = {{"end", std::string(ToString(failure->end))},
                           {"cause", std::string(ToString(failure->cause))}};
    if (!failure->name.empty()) why["name"] = failure->name;
    if (!failure->bounds.empty()) why["bounds"] = ToJson(failure->bounds);
  }
  if (!path.times.empty()) json["times"] = path.times;
  if (path.reused) json["reused"] = true;
  if (!path.via_indices.empty()) json["via_indices"] = path.via_indices;
  if (!path.clearances.empty()) json["clearances"] = path.clearances;
  if (path.curve) json["curve"] = Fields(*path.curve);
  if (path.trace) json["trace"] = Fields(*path.trace);
  for (const PathLink& link : path.links) {
    json["links"].push_back({{"name", link.name}, {"index", link.index}});
  }
  for (const PathLeg& leg : path.legs) {
    json["legs"].push_back({{"kind", std::string(ToString(leg.kind))},
                            {"first", leg.first},
                            {"last", leg.last}});
  }
  return json;
}

Json ToJson(const AnsweredQuery& answered) {
  Json json = {{"row", answered.row.value_or(0)}};
  if (answered.answer.ok()) {
    json.update(std::visit([](const auto& kind) { return Fields(kind); },
                           *answered.answer));
  } else {
    json["status"] = std::string(ToString(PathStatus::kInvalid));
    json["message"] = std::string(answered.answer.status().message());
  }
  if (answered.time) json["micros"] = Micros(*answered.time);
  json["revision"] = answered.revision;
  return json;
}

Json ToJson(const SettingResult& result) {
  return {
      {"setting", result.setting},       {"cells", result.cells},
      {"queries", result.queries},       {"complete", result.complete},
      {"expansions", result.expansions}, {"micros", result.micros},
      {"length", result.length},         {"length_ratio", result.length_ratio}};
}

}  // namespace airlane
