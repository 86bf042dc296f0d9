#include "client/godot/extension/methods.h"

#include <algorithm>

namespace airlane::godot {
namespace {

Variant Done(airlane_error error) {
  return error == AIRLANE_OK ? Variant(1) : Variant();
}

Variant BakeShapes(Arguments& in) {
  const Variant given = in[0];
  std::vector<airlane_shape> shapes(given.size());
  for (size_t i = 0; i < shapes.size(); ++i) shapes[i] = in.Shape(given[i]);
  airlane_map map;
  if (airlane_bake(shapes.data(), shapes.size(), in.BakeOptions(in[1], in[2]),
                   &map) != AIRLANE_OK) {
    return {};
  }
  return map.id;
}

Variant DecodeMap(Arguments& in) {
  const Variant file = in[0];
  const auto bytes = file.Items<const char>(Type::kBytes);
  airlane_map map;
  if (airlane_decode_map(bytes.data(), bytes.size(), &map) != AIRLANE_OK) {
    return {};
  }
  return map.id;
}

Variant LoadMap(Arguments& in) {
  airlane_map map;
  return airlane_load_map(in.Text(in[0]), &map) == AIRLANE_OK ? Variant(map.id)
                                                              : Variant();
}

Variant GetMapInfo(Arguments& in) {
  const airlane_map_info* info = nullptr;
  if (airlane_get_map_info(in.map(), &info) != AIRLANE_OK) return {};
  const Variant file = Variant::OfSize(Type::kBytes, info->file_size);
  std::copy_n(static_cast<const char*>(info->file), info->file_size,
              file.Items<char>(Type::kBytes).data());
  return Variant::Dictionary({{"bounds", info->bounds},
                              {"voxel_size", info->voxel_size},
                              {"warnings", info->warnings},
                              {"file", file}});
}

Variant CreateWorld(Arguments& in) {
  airlane_world world;
  if (airlane_create_world(in.map(), in.WorldOptions(in[1]), &world) !=
      AIRLANE_OK) {
    return {};
  }
  return world.id;
}

Variant SetThing(Arguments& in) {
  const airlane_shape shape = in.Shape(in[3]);
  return Done(airlane_set_thing(in.world(), in[1].As<int32_t>(), in.Text(in[2]),
                                &shape, in.ThingOptions(in[4])));
}

// One packed array of that field of every item.
template <typename Out, typename Item, typename Field>
Variant Column(Type type, std::span<const Item> items, Field field) {
  Variant column = Variant::OfSize(type, items.size());
  std::ranges::transform(items, column.Items<Out>(type).begin(), field);
  return column;
}

// What a curve or a timed path has for each point.
Variant TimingOf(const airlane_path& path) {
  const auto numbers = [&](const double* first) {
    return Column<float>(
        Type::kFloat32s,
        std::span(first, first == nullptr ? 0 : path.point_count),
        [](double number) { return static_cast<float>(number); });
  };
  // The clock may be too far on for a float.
  Variant times = Variant::OfSize(Type::kArray, path.point_count);
  for (uint32_t i = 0; i < path.point_count; ++i) times.Set(i, path.times[i]);
  return Variant::Dictionary(
      {{"times", times},
       {"headings",
        Variant::Points(
            {path.headings, path.headings == nullptr ? 0 : path.point_count})},
       {"banks", numbers(path.banks)}});
}

// Their names, by the index of the point before each.
Variant LinksOf(const airlane_path& path) {
  Variant names = Variant::Dictionary({});
  for (const airlane_path_link& link : std::span(path.links, path.link_count)) {
    names.Set(link.index, link.name);
  }
  return names;
}

// `messages` has entries only for the paths that are not complete, `links`
// only for those that take any, and `timings` only for those with times.
Variant TakePaths(const airlane_paths* paths) {
  Variant points = Variant::OfSize(Type::kArray, paths->count);
  Variant messages = Variant::Dictionary({});
  Variant links = Variant::Dictionary({});
  Variant timings = Variant::Dictionary({});
  const Variant statuses = Variant::OfSize(Type::kInt32s, paths->count);
  for (size_t i = 0;
       int32_t & status : statuses.Items<int32_t>(Type::kInt32s)) {
    const airlane_path& path = paths->items[i];
    status = path.status;
    points.Set(i, Variant::Points({path.points, path.point_count}));
    if (status != AIRLANE_PATH_COMPLETE) messages.Set(i, path.message);
    if (path.link_count > 0) links.Set(i, LinksOf(path));
    if (path.times != nullptr) timings.Set(i, TimingOf(path));
    ++i;
  }
  airlane_free_paths(paths);
  return Variant::Dictionary({{"points", points},
                              {"statuses", statuses},
                              {"messages", messages},
                              {"links", links},
                              {"timings", timings}});
}

// It takes the starts and the goals as two arrays.
Variant FindPaths(Arguments& in) {
  const std::vector<airlane_vec3> starts = in[1].AsPoints();
  const std::vector<airlane_vec3> goals = in[2].AsPoints();
  std::vector<airlane_segment> trips(std::min(starts.size(), goals.size()));
  for (size_t i = 0; i < trips.size(); ++i) trips[i] = {starts[i], goals[i]};
  const airlane_paths* paths = nullptr;
  if (airlane_find_paths(in.world(), trips.data(), trips.size(),
                         in.PathOptions(in[3]), &paths) != AIRLANE_OK) {
    return {};
  }
  return TakePaths(paths);
}

Variant ListAgentPaths(Arguments& in) {
  const airlane_paths* paths = nullptr;
  if (airlane_list_agent_paths(in.world(), &paths) != AIRLANE_OK) return {};
  return TakePaths(paths);
}

Variant NearestFree(Arguments& in) {
  const airlane_vec3 point = in[1].AsVector();
  airlane_vec3 nearest;
  if (airlane_nearest_free(in.world(), &point, 1, in.PathOptions(in[2]),
                           &nearest) != AIRLANE_OK) {
    return {};
  }
  return nearest;
}

// It takes a tactic, path options and a count.
Variant FindPlaces(Arguments& in, decltype(airlane_find_cover)* find) {
  auto count = in[3].As<size_t>();
  std::vector<airlane_vec3> points(std::min<size_t>(count, 1024));
  if (find(in.world(), in.Tactic(in[1]), in.PathOptions(in[2]), points.data(),
           &count) != AIRLANE_OK) {
    return {};
  }
  return Variant::Points({points.data(), count});
}

// The add-on's agents have ids of 31 bits.
Variant EndTick(Arguments& in) {
  const airlane_tick* tick = nullptr;
  if (airlane_end_tick(in.world(), in[1].As<double>(), &tick) != AIRLANE_OK) {
    return {};
  }
  Variant events = Variant::OfSize(Type::kArray, tick->event_count);
  for (size_t i = 0; i < tick->event_count; ++i) {
    const airlane_event& event = tick->events[i];
    events.Set(i, Variant::Dictionary({{"agent", event.agent},
                                       {"kind", event.kind},
                                       {"detail", event.detail},
                                       {"message", event.message},
                                       {"point", event.point}}));
  }
  const std::span poses(tick->poses, tick->pose_count);
  const auto vectors = [&](airlane_vec3 airlane_pose::*field) {
    return Column<Vector3>(
        Type::kVector3s, poses,
        [&](const airlane_pose& pose) { return Vector3::From(pose.*field); });
  };
  return Variant::Dictionary(
      {{"agents", Column<int32_t>(Type::kInt32s, poses,
                                  [](const airlane_pose& pose) {
                                    return static_cast<int32_t>(pose.agent);
                                  })},
       {"states", Column<int32_t>(Type::kInt32s, poses, &airlane_pose::state)},
       {"positions", vectors(&airlane_pose::position)},
       {"velocities", vectors(&airlane_pose::velocity)},
       {"facings", vectors(&airlane_pose::facing)},
       {"banks", Column<float>(Type::kFloat32s, poses,
                               [](const airlane_pose& pose) {
                                 return static_cast<float>(pose.bank);
                               })},
       {"events", events}});
}

Variant ListNodes(Arguments& in) {
  auto count = in[2].As<size_t>();
  std::vector<airlane_node> room(count);
  if (airlane_list_nodes(in.world(), in.NodeOptions(in[1]), room.data(),
                         &count) != AIRLANE_OK) {
    return {};
  }
  const std::span<const airlane_node> nodes(room.data(), count);
  return Variant::Dictionary(
      {{"corners", Column<Vector3>(Type::kVector3s, nodes,
                                   [](const airlane_node& node) {
                                     return Vector3::From(node.box.low);
                                   })},
       {"levels",
        Column<int32_t>(Type::kInt32s, nodes, &airlane_node::level)}});
}

constexpr Method kMethods[] = {
    {"last_error", [](Arguments&) { return Variant(airlane_last_error()); }},
    {"bake", BakeShapes},
    {"decode_map", DecodeMap},
    {"load_map", LoadMap},
    {"get_map_info", GetMapInfo},
    {"destroy_map",
     [](Arguments& in) { return Done(airlane_destroy_map(in.map())); }},
    {"create_world", CreateWorld},
    {"destroy_world",
     [](Arguments& in) { return Done(airlane_destroy_world(in.world())); }},
    {"set_thing", SetThing},
    {"move_thing",
     [](Arguments& in) {
       return Done(airlane_move_thing(in.world(), in[1].As<int32_t>(),
                                      in.Text(in[2]), in[3].AsVector(),
                                      in[4].AsRotation()));
     }},
    {"remove_thing",
     [](Arguments& in) {
       return Done(airlane_remove_thing(in.world(), in[1].As<int32_t>(),
                                        in.Text(in[2])));
     }},
    {"set_part",
     [](Arguments& in) {
       return Done(airlane_set_part(in.world(), in.Text(in[1]),
                                    {in[2].As<uint64_t>()}, in[3].AsVector(),
                                    in[4].AsRotation(), in[5].As<int32_t>()));
     }},
    {"hide_object",
     [](Arguments& in) {
       return Done(
           airlane_hide_object(in.world(), in.Text(in[1]), in.Text(in[2])));
     }},
    {"set_link",
     [](Arguments& in) {
       return Done(airlane_set_link(in.world(), in.Text(in[1]),
                                    in[2].AsVector(), in[3].AsVector(),
                                    in.LinkOptions(in[4])));
     }},
    {"find_paths", FindPaths},
    {"nearest_free", NearestFree},
    {"find_cover",
     [](Arguments& in) { return FindPlaces(in, airlane_find_cover); }},
    {"find_vantage",
     [](Arguments& in) { return FindPlaces(in, airlane_find_vantage); }},
    {"set_clock",
     [](Arguments& in) {
       return Done(airlane_set_clock(in.world(), in[1].As<double>()));
     }},
    {"add_agent",
     [](Arguments& in) {
       return Done(airlane_add_agent(in.world(), in[1].As<uint64_t>(),
                                     in[2].AsVector(), in.AgentOptions(in[3])));
     }},
    {"order_agent",
     [](Arguments& in) {
       return Done(airlane_order_agent(in.world(), in[1].As<uint64_t>(),
                                       in.Order(in[2]), in.PathOptions(in[3])));
     }},
    {"remove_agent",
     [](Arguments& in) {
       return Done(airlane_remove_agent(in.world(), in[1].As<uint64_t>()));
     }},
    {"begin_tick",
     [](Arguments& in) {
       return Done(airlane_begin_tick(in.world(), in[1].As<double>()));
     }},
    {"end_tick", EndTick},
    {"list_nodes", ListNodes},
    {"list_agent_paths", ListAgentPaths}};

}  // namespace

std::span<const Method> Methods() { return kMethods; }

}  // namespace airlane::godot
