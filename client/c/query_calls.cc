// The C API's calls that read a world: paths, spatial queries and debug
// geometry.

#include "client/c/held_world.h"
#include "client/c/paths.h"
#include "engine/base/limits.h"
#include "engine/geometry/checks.h"

namespace airlane::c_api {
namespace {

// What a query needs besides its own inputs.
struct Reading {
  Client& client;
  const std::string& world;
  Revision revision;
  PathRequest options;

  Access access() const {
    return {options.radius, options.ignore, options.forbidden_zones,
            options.altitude};
  }
};

airlane_error Read(airlane_world world, const airlane_path_options* options,
                   absl::FunctionRef<absl::Status(const Reading&)> body) {
  return InWorld(world, [&](HeldWorld& held) {
    AIRLANE_ASSIGN_OR_RETURN(PathRequest request, ReadPathOptions(options));
    AIRLANE_ASSIGN_OR_RETURN(const Revision revision, held.Commit());
    return body({held.client(), held.name(), revision, std::move(request)});
  });
}

// Each item repeats the options, so long lists in those make the batches
// smaller.
template <typename Input, typename Visit>
absl::Status ForEachBatch(const Reading& reading, std::span<Input> inputs,
                          Visit visit) {
  const PathRequest& options = reading.options;
  const size_t names =
      options.ignore.names.size() + options.ignore.tags.size() +
      options.forbidden_zones.size() + options.zone_costs.size();
  const size_t bytes =
      512 + 32 * options.via.size() + (limits::kNameLength + 16) * names;
  const size_t most = std::clamp<size_t>(limits::kMessageBytes / bytes, 1,
                                         limits::kPathsPerBatch);
  for (size_t first = 0; first < inputs.size(); first += most) {
    AIRLANE_RETURN_IF_ERROR(
        visit(inputs.subspan(first, std::min(most, inputs.size() - first))));
  }
  return absl::OkStatus();
}

// Answers one spatial query for each input. `ask` makes the query, and `tell`
// converts its answer.
template <typename Input, typename Output, typename Ask, typename Tell>
airlane_error QueryEach(airlane_world world,
                        const airlane_path_options* options,
                        const Input* inputs, size_t count, Output* outputs,
                        Ask ask, Tell tell) {
  return Read(world, options, [&](const Reading& reading) {
    using Answer = decltype(ask(reading, *inputs))::Answer;
    AIRLANE_ASSIGN_OR_RETURN(const auto all,
                             ReadArray("the inputs", inputs, count));
    AIRLANE_RETURN_IF_ERROR(
        ReadArray("the array for the answers", outputs, count).status());
    size_t index = 0;
    return ForEachBatch(reading, all, [&](std::span<const Input> batch) {
      std::vector<SpatialQuery> queries;
      queries.reserve(batch.size());
      for (const Input& input : batch) {
        queries.emplace_back(ask(reading, input));
      }
      AIRLANE_ASSIGN_OR_RETURN(
          const auto answers,
          reading.client.QueryBatch(reading.world, queries, reading.revision));
      for (const auto& answer : answers.value) {
        if (!answer.ok()) {
          return InContext(absl::StrCat("query ", index), answer.status());
        }
        outputs[index++] = tell(std::get<Answer>(*answer));
      }
      return absl::OkStatus();
    });
  });
}

// `ask` makes the query, less the fields that both kinds have.
template <typename Query>
airlane_error FindPlaces(airlane_world world, const airlane_tactic* tactic,
                         const airlane_path_options* options,
                         airlane_vec3* points, size_t* count,
                         absl::StatusOr<Query> (*ask)(const airlane_tactic&)) {
  return Read(world, options, [&](const Reading& reading) {
    AIRLANE_RETURN_IF_ERROR(CheckPointer("tactic", tactic));
    AIRLANE_RETURN_IF_ERROR(CheckPointer("count", count));
    AIRLANE_RETURN_IF_ERROR(
        CheckCount("count", *count, limits::kTacticalPlaces));
    AIRLANE_RETURN_IF_ERROR(CheckPointer("points", points));
    AIRLANE_ASSIGN_OR_RETURN(const auto given, ReadOptions(tactic, "tactic"));
    AIRLANE_ASSIGN_OR_RETURN(Query query, ask(given));
    query.at = FromC(given.at);
    query.count = static_cast<uint32_t>(*count);
    query.access = reading.access();
    AIRLANE_ASSIGN_OR_RETURN(
        query.taken, ReadPoints("taken", given.taken, given.taken_count));
    AIRLANE_ASSIGN_OR_RETURN(
        const auto found,
        reading.client.Query(reading.world, query, reading.revision));
    *count = std::min(*count, found.value.points.size());
    for (size_t i = 0; i < *count; ++i) points[i] = ToC(found.value.points[i]);
    return absl::OkStatus();
  });
}

absl::StatusOr<Cover> CoverOf(const airlane_tactic& given) {
  AIRLANE_ASSIGN_OR_RETURN(
      auto threats, ReadPoints("threats", given.threats, given.threat_count));
  return Cover{.threats = std::move(threats), .distance = given.distance};
}

absl::StatusOr<Vantage> VantageOf(const airlane_tactic& given) {
  return Vantage{.target = FromC(given.target),
                 .min_range = given.min_range,
                 .max_range = given.max_range,
                 .height = BandOf(given.min_height, given.max_height),
                 .distance = UnlessZero(given.distance)};
}

airlane_hit HitOf(const Cast::Answer& answer) {
  static_assert(sizeof(airlane_hit::name) > limits::kNameLength);
  if (!answer.hit) return {};
  const Hit& hit = *answer.hit;
  airlane_hit out{hit.distance, ToC(hit.point), ToC(hit.normal),
                  AIRLANE_HIT_LEVEL + static_cast<int32_t>(hit.kind), ""};
  hit.name.copy(out.name, limits::kNameLength);
  return out;
}

}  // namespace

extern "C" {

AIRLANE_API airlane_error airlane_find_paths(
    airlane_world world, const airlane_segment* trips, size_t count,
    const airlane_path_options* options, const airlane_paths** paths) {
  return Read(world, options, [&](const Reading& reading) {
    AIRLANE_RETURN_IF_ERROR(
        CheckPointer("paths", static_cast<const void*>(paths)));
    AIRLANE_ASSIGN_OR_RETURN(const auto all, ReadArray("trips", trips, count));
    auto list = std::make_shared<PathList>();
    AIRLANE_RETURN_IF_ERROR(
        ForEachBatch(reading, all, [&](std::span<const airlane_segment> batch) {
          std::vector<PathRequest> requests(batch.size(), reading.options);
          for (size_t i = 0; i < batch.size(); ++i) {
            requests[i].start = FromC(batch[i].from);
            requests[i].goal = FromC(batch[i].to);
          }
          AIRLANE_ASSIGN_OR_RETURN(
              const auto found, reading.client.FindPaths(
                                    reading.world, requests, reading.revision));
          for (const Path& path : found.value) list->Add(path);
          return absl::OkStatus();
        }));
    *paths = PathList::Lend(std::move(list));
    return absl::OkStatus();
  });
}

AIRLANE_API airlane_error airlane_cast(airlane_world world,
                                       const airlane_segment* rays,
                                       size_t count,
                                       const airlane_path_options* options,
                                       airlane_hit* hits) {
  const auto ask = [](const Reading& reading, const airlane_segment& ray) {
    return Cast{FromC(ray.from), FromC(ray.to),
                reading.options.radius.value_or(0), reading.options.ignore};
  };
  return QueryEach(world, options, rays, count, hits, ask, HitOf);
}

AIRLANE_API airlane_error airlane_nearest_free(
    airlane_world world, const airlane_vec3* points, size_t count,
    const airlane_path_options* options, airlane_vec3* nearest) {
  const auto ask = [](const Reading& reading, const airlane_vec3& point) {
    return NearestFree{.point = FromC(point), .access = reading.access()};
  };
  const auto tell = [](const NearestFree::Answer& answer) {
    return ToC(
        answer.point.value_or(Vec3(std::numeric_limits<double>::quiet_NaN())));
  };
  return QueryEach(world, options, points, count, nearest, ask, tell);
}

AIRLANE_API airlane_error airlane_can_reach(airlane_world world,
                                            const airlane_segment* trips,
                                            size_t count,
                                            const airlane_path_options* options,
                                            int32_t* statuses) {
  const auto ask = [](const Reading& reading, const airlane_segment& trip) {
    return CanReach{FromC(trip.from), FromC(trip.to),
                    reading.options.snap_distance, reading.access()};
  };
  const auto tell = [](const CanReach::Answer& answer) {
    return static_cast<int32_t>(answer.status);
  };
  return QueryEach(world, options, trips, count, statuses, ask, tell);
}

AIRLANE_API airlane_error airlane_random_points(
    airlane_world world, uint64_t seed, const airlane_box* within,
    const airlane_path_options* options, airlane_vec3* points, size_t* count) {
  return Read(world, options, [&](const Reading& reading) {
    AIRLANE_RETURN_IF_ERROR(CheckPointer("count", count));
    AIRLANE_RETURN_IF_ERROR(CheckCount("count", *count, limits::kRandomPoints));
    AIRLANE_RETURN_IF_ERROR(CheckPointer("points", points));
    const RandomPoints query{
        .seed = seed,
        .count = static_cast<uint32_t>(*count),
        .within = within == nullptr ? std::nullopt : UnlessZero(*within),
        .access = reading.access()};
    AIRLANE_ASSIGN_OR_RETURN(
        const auto found,
        reading.client.Query(reading.world, query, reading.revision));
    *count = std::min(*count, found.value.points.size());
    for (size_t i = 0; i < *count; ++i) points[i] = ToC(found.value.points[i]);
    return absl::OkStatus();
  });
}

AIRLANE_API airlane_error airlane_find_cover(
    airlane_world world, const airlane_tactic* tactic,
    const airlane_path_options* options, airlane_vec3* points, size_t* count) {
  return FindPlaces(world, tactic, options, points, count, CoverOf);
}

AIRLANE_API airlane_error airlane_find_vantage(
    airlane_world world, const airlane_tactic* tactic,
    const airlane_path_options* options, airlane_vec3* points, size_t* count) {
  return FindPlaces(world, tactic, options, points, count, VantageOf);
}

AIRLANE_API airlane_error
airlane_list_nodes(airlane_world world, const airlane_node_options* options,
                   airlane_node* nodes, size_t* count) {
  return Read(world, nullptr, [&](const Reading& reading) {
    AIRLANE_RETURN_IF_ERROR(CheckPointer("count", count));
    AIRLANE_RETURN_IF_ERROR(ReadArray("nodes", nodes, *count).status());
    AIRLANE_ASSIGN_OR_RETURN(const auto given, ReadOptions(options));
    const NodeQuery query{given.free_space != 0, given.layer,
                          given.finest_level, UnlessZero(given.within), *count};
    AIRLANE_ASSIGN_OR_RETURN(const auto found,
                             reading.client.ListNodes(reading.world, query));
    *count = 0;
    for (const DebugNode& node : found) {
      nodes[(*count)++] = {ToC(node.box), node.level};
    }
    return absl::OkStatus();
  });
}

AIRLANE_API airlane_error
airlane_list_agent_paths(airlane_world world, const airlane_paths** paths) {
  return InWorld(world, [&](HeldWorld& held) {
    AIRLANE_RETURN_IF_ERROR(
        CheckPointer("paths", static_cast<const void*>(paths)));
    AIRLANE_ASSIGN_OR_RETURN(auto found,
                             held.client().ListAgentPaths(held.name()));
    auto list = std::make_shared<PathList>();
    for (AgentPath& each : found) {
      const double length = LengthOf(each.points);
      list->Add({.status = PathStatus::kComplete,
                 .points = std::move(each.points),
                 .length = length,
                 .cost = length},
                each.agent);
    }
    *paths = PathList::Lend(std::move(list));
    return absl::OkStatus();
  });
}

}  // extern "C"
}  // namespace airlane::c_api
