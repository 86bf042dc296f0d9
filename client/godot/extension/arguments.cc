#include "client/godot/extension/arguments.h"

// Copies the number that `given` has under that field's name.
#define AIRLANE_READ(field) out.field = given[#field].As<decltype(out.field)>()

namespace airlane::godot {
namespace {

airlane_aircraft AircraftOf(const Variant& given) {
  airlane_aircraft out{};
  AIRLANE_READ(min_speed);
  AIRLANE_READ(climb_angle);
  AIRLANE_READ(dive_angle);
  return out;
}

}  // namespace

template <typename Item, typename Convert>
void Arguments::ReadList(const Variant& array, const Item*& items,
                         size_t& count, Convert convert) {
  auto& list = Keep(std::vector<Item>(count = array.size()));
  for (size_t i = 0; i < count; ++i) list[i] = convert(array[i]);
  items = list.data();
}

void Arguments::ReadPoints(const Variant& array, const airlane_vec3*& points,
                           size_t& count) {
  const auto& list = Keep(array.AsPoints());
  points = list.data();
  count = list.size();
}

airlane_names Arguments::Names(const Variant& array) {
  const char* const* items = nullptr;
  size_t count = 0;
  ReadList(array, items, count,
           [this](const Variant& name) { return Text(name); });
  return {items, count};
}

airlane_shape Arguments::Shape(const Variant& given) {
  auto& out = New<airlane_shape>();
  AIRLANE_READ(kind);
  AIRLANE_READ(radius);
  AIRLANE_READ(length);
  AIRLANE_READ(columns);
  out.position = given["position"].AsVector();
  out.rotation = given["rotation"].AsRotation();
  out.scale = given["scale"].AsVector();
  out.size = given["size"].AsVector();
  out.name = Text(given["name"]);
  ReadPoints(given["points"], out.points, out.point_count);
  if (out.columns > 0) {
    const auto heights =
        Keep(given["heights"]).Items<const float>(Type::kFloat32s);
    out.heights = heights.data();
    out.rows = heights.size() / out.columns;
  }
  return out;
}

const airlane_bake_options* Arguments::BakeOptions(const Variant& given,
                                                   const Variant& progress) {
  auto& out = New<airlane_bake_options>();
  AIRLANE_READ(voxel_size);
  AIRLANE_READ(padding);
  AIRLANE_READ(threads);
  out.bounds = given["bounds"].AsBox();
  ReadList(given["radii"], out.radii, out.radius_count,
           [](const Variant& radius) { return radius.As<double>(); });
  ReadList(given["walkers"], out.walkers, out.walker_count,
           [](const Variant& walker) {
             const airlane_vec3 sizes = walker.AsVector();
             return airlane_walker{sizes.x, sizes.y, sizes.z, 0};
           });
  out.user = &Keep(progress);
  out.progress = [](void* callable, double done) {
    return static_cast<const Variant*>(callable)
        ->Call("call", done)
        .As<int32_t>();
  };
  return &out;
}

const airlane_world_options* Arguments::WorldOptions(const Variant& given) {
  auto& out = New<airlane_world_options>();
  AIRLANE_READ(agent_delay);
  AIRLANE_READ(tls);
  AIRLANE_READ(timeout);
  out.server = Text(given["server"]);
  out.token = Text(given["token"]);
  out.tls_authority = Text(given["tls_authority"]);
  out.tls_certificate = Text(given["tls_certificate"]);
  out.tls_key = Text(given["tls_key"]);
  return &out;
}

const airlane_thing_options* Arguments::ThingOptions(const Variant& given) {
  auto& out = New<airlane_thing_options>();
  AIRLANE_READ(movement_threshold);
  AIRLANE_READ(loop);
  ReadList(given["keys"], out.keys, out.key_count, [](const Variant& key) {
    return airlane_key{key["time"].As<double>(), key["position"].AsVector(),
                       key["rotation"].AsRotation()};
  });
  out.tags = Names(given["tags"]);
  return &out;
}

const airlane_link_options* Arguments::LinkOptions(const Variant& given) {
  auto& out = New<airlane_link_options>();
  AIRLANE_READ(two_way);
  AIRLANE_READ(cost);
  out.tags = Names(given["tags"]);
  return &out;
}

const airlane_path_options* Arguments::PathOptions(const Variant& given) {
  auto& out = New<airlane_path_options>();
  AIRLANE_READ(walk);
  AIRLANE_READ(radius);
  AIRLANE_READ(snap_distance);
  AIRLANE_READ(goal_tolerance);
  AIRLANE_READ(margin);
  AIRLANE_READ(allow_partial);
  AIRLANE_READ(links);
  AIRLANE_READ(max_speed);
  AIRLANE_READ(max_acceleration);
  AIRLANE_READ(turn_radius);
  AIRLANE_READ(timed);
  AIRLANE_READ(depart);
  AIRLANE_READ(speed);
  AIRLANE_READ(body_margin);
  AIRLANE_READ(time_margin);
  out.aircraft = AircraftOf(given);
  out.velocity = given["velocity"].AsVector();
  out.arrive_heading = given["arrive_heading"].AsVector();
  out.forbidden_links = Names(given["forbidden_links"]);
  out.ignored_tags = Names(given["ignored_tags"]);
  out.forbidden_zones = Names(given["forbidden_zones"]);
  const Variant costs = given["zone_costs"];
  ReadList(costs.Call("keys"), out.zone_costs, out.zone_cost_count,
           [&](const Variant& tag) {
             return airlane_zone_cost{Text(tag), costs[tag].As<double>()};
           });
  return &out;
}

const airlane_agent_options* Arguments::AgentOptions(const Variant& given) {
  auto& out = New<airlane_agent_options>();
  AIRLANE_READ(walk);
  AIRLANE_READ(radius);
  AIRLANE_READ(max_speed);
  AIRLANE_READ(max_acceleration);
  AIRLANE_READ(priority);
  AIRLANE_READ(groups);
  AIRLANE_READ(ignored_groups);
  AIRLANE_READ(links);
  AIRLANE_READ(turn_radius);
  out.aircraft = AircraftOf(given);
  out.velocity = given["velocity"].AsVector();
  return &out;
}

const airlane_order* Arguments::Order(const Variant& given) {
  auto& out = New<airlane_order>();
  AIRLANE_READ(kind);
  AIRLANE_READ(distance);
  AIRLANE_READ(agent);
  AIRLANE_READ(min_range);
  AIRLANE_READ(max_range);
  AIRLANE_READ(min_height);
  AIRLANE_READ(max_height);
  out.bodies = Names(given["bodies"]);
  out.point = given["point"].AsVector();
  out.part = Text(given["part"]);
  out.body = Text(given["body"]);
  ReadPoints(given["points"], out.points, out.point_count);
  return &out;
}

const airlane_tactic* Arguments::Tactic(const Variant& given) {
  auto& out = New<airlane_tactic>();
  AIRLANE_READ(distance);
  AIRLANE_READ(min_range);
  AIRLANE_READ(max_range);
  AIRLANE_READ(min_height);
  AIRLANE_READ(max_height);
  out.at = given["at"].AsVector();
  out.target = given["target"].AsVector();
  ReadPoints(given["threats"], out.threats, out.threat_count);
  return &out;
}

const airlane_node_options* Arguments::NodeOptions(const Variant& given) {
  auto& out = New<airlane_node_options>();
  AIRLANE_READ(free_space);
  AIRLANE_READ(finest_level);
  out.within = given["within"].AsBox();
  return &out;
}

}  // namespace airlane::godot

#undef AIRLANE_READ
