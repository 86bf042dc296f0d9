// The printer for --json.

#include <iostream>

#include "absl/strings/str_format.h"
#include "client/cli/answers_json.h"
#include "client/cli/printer.h"
#include "client/load/ramp.h"
#include "engine/base/overloaded.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

using airlane::ToJson;

Json ToJson(const Rotation& r) { return {r.x, r.y, r.z, r.w}; }

Json Named(const std::string& name, const Shape& shape) {
  const ShapeOutput output = OutputOf(shape);
  return {{"name", name}, {output.kind, output.json}};
}

template <typename Item>
Json Placed(const Item& item) {
  Json json = Named(item.name, item.shape);
  json["at"] = ToJson(item.pose.position);
  json["rotation"] = ToJson(item.pose.rotation);
  json["tags"] = item.tags;
  return json;
}

Json ToJson(const SwarmCounts& swarm) {
  return {{"agents", swarm.agents},     {"worlds", swarm.worlds},
          {"ticks", swarm.ticks},       {"late_ticks", swarm.late_ticks},
          {"blocked", swarm.blocked},   {"repaths", swarm.repaths},
          {"arrivals", swarm.arrivals}, {"disconnects", swarm.disconnects},
          {"verified", swarm.verified}, {"unsafe", swarm.unsafe}};
}

Json ToJson(const std::vector<RampStep>& ramp) {
  Json steps = Json::array();
  for (const RampStep& step : ramp) {
    steps.push_back(
        {{"rate", step.rate}, {"p99_ms", step.p99_ms}, {"held", step.held}});
  }
  return {{"highest_rate", HighestRateHeld(ramp)}, {"steps", steps}};
}

const char* NameOf(UpAxis up) { return up == UpAxis::kZ ? "z" : "y"; }

Json ToJson(const Volume& volume) {
  return {{"name", volume.name},
          {"bounds", ToJson(volume.bounds)},
          {"voxel_size", volume.voxel_size}};
}

Json ToJson(const VolumePlan& plan) {
  Json json = {{"volumes", Json::array()}};
  for (const Volume& volume : plan.volumes) {
    json["volumes"].push_back(ToJson(volume));
  }
  if (plan.volumes.empty()) return json;
  json["gap"] = plan.gap == Gap::kFree ? "free" : "blocked";
  json["gap_voxel_size"] = plan.gap_voxel_size;
  return json;
}

Json ToJson(const Walker& walker) {
  return {{"radius", walker.radius},
          {"height", walker.height},
          {"step", walker.step},
          {"max_slope", walker.max_slope}};
}

Json ToJson(const Map& map) {
  size_t nodes = 0;
  size_t boxes = 0;
  Json radii = Json::array();
  for (const Layer& layer : map.layers()) {
    nodes += layer.node_count();
    boxes += layer.graph().size();
    radii.push_back(layer.radius());
  }
  Json json = {{"triangles", map.level().triangles.size()},
               {"shapes", map.level().solids.size()},
               {"octree_nodes", nodes},
               {"boxes", boxes},
               {"memory_bytes", map.MemoryBytes()},
               {"bounds", ToJson(map.grid().bounds())},
               {"voxel_size", map.grid().voxel_size()},
               {"radii", radii},
               {"up", NameOf(map.level().up)},
               {"engine", map.level().engine}};
  json.update(ToJson(map.grid().plan()));
  for (size_t i = 0; i < map.walkers().size(); ++i) {
    const Ground::Totals& totals = map.surfaces()->ground(i).totals();
    Json walker = ToJson(map.walkers()[i]);
    walker["surface_cells"] = totals.cells;
    walker["merged_cells"] = totals.slabs;
    json["walkers"].push_back(walker);
  }
  return json;
}

Json ToJson(const LayerSummary& layer, size_t most_regions) {
  Json levels = Json::array();
  for (const LevelCounts& level : layer.levels) {
    levels.push_back({{"side", level.side},
                      {"branches", level.branches},
                      {"open", level.open},
                      {"chunks", level.chunks},
                      {"blocked", level.blocked}});
  }
  Json regions = Json::array();
  for (const RegionSummary& region : layer.regions) {
    if (regions.size() == most_regions) break;
    regions.push_back({{"volume", region.volume},
                       {"boxes", region.boxes},
                       {"bounds", ToJson(region.bounds)},
                       {"point", ToJson(region.point)}});
  }
  return {{"radius", layer.radius},
          {"nodes_by_level", levels},
          {"boxes", layer.boxes},
          {"portals", layer.portals},
          {"region_count", layer.regions.size()},
          {"regions", regions},
          {"memory_bytes", layer.memory_bytes},
          {"full_octree_bytes", layer.full_octree_bytes},
          {"uniform_grid_bytes", layer.uniform_grid_bytes}};
}

void Print(const Json& json) {
  std::cout << json.dump(-1, ' ', false, Json::error_handler_t::replace)
            << '\n';
}

void PrintStamped(Json json, const Revision& revision) {
  json["revision"] = revision.number;
  json["epoch"] = revision.epoch;
  Print(json);
}

class JsonPrinter final : public Printer {
 public:
  void Say(const std::string& /*text*/, const Json& json) const override {
    Print(json);
  }

  void Show(const PartReport& part) const override {
    Print({{"file", part.file},
           {"node", part.node},
           {"material", part.material},
           {"layers", part.layers},
           {"triangles", part.triangles},
           {"use", part.use},
           {"reason", part.reason}});
  }

  void Show(const BakeReport& bake) const override {
    Json json = ToJson(bake.map);
    json["triangles"] =
        bake.map.level().triangles.size() + bake.degenerate_triangles;
    json["degenerate_triangles"] = bake.degenerate_triangles;
    json["file_bytes"] = bake.file_bytes;
    json["bake_seconds"] = bake.time.count();
    json["warnings"] = bake.warnings;
    Print(json);
  }

  void Show(const Inspection& inspection) const override {
    Json json = ToJson(inspection.map);
    for (const LayerSummary& layer : inspection.layers) {
      json["layers"].push_back(ToJson(layer, inspection.most_regions));
    }
    Print(json);
  }

  void Show(const Volume& volume) const override { Print(ToJson(volume)); }

  void Show(const MapInfo& map) const override {
    constexpr const char* kStates[] = {"ready", "baking", "failed"};
    Json json = {{"name", map.name},
                 {"content_hash", map.content_hash},
                 {"memory_bytes", map.memory_bytes},
                 {"bounds", ToJson(map.bounds)},
                 {"voxel_size", map.voxel_size},
                 {"radii", map.radii},
                 {"up", NameOf(map.up)},
                 {"state", kStates[static_cast<size_t>(map.bake.state)]}};
    json.update(ToJson(map.plan));
    for (const Walker& walker : map.walkers) {
      json["walkers"].push_back(ToJson(walker));
    }
    for (const TileInfo& tile : map.tiles) {
      json["tiles"].push_back({{"name", tile.name},
                               {"bounds", ToJson(tile.bounds)},
                               {"content_hash", tile.content_hash},
                               {"memory_bytes", tile.memory_bytes}});
    }
    if (map.bake.state == MapState::kBaking) {
      json["bake_progress"] = map.bake.progress;
    }
    if (map.bake.state == MapState::kFailed) {
      json["bake_failure"] = map.bake.failure;
    }
    Print(json);
  }

  void Show(const WorldInfo& world) const override {
    PrintStamped({{"id", world.id},
                  {"map", world.map.name},
                  {"map_hash", world.map.content_hash},
                  {"obstacles", world.obstacle_count},
                  {"bodies", world.body_count},
                  {"zones", world.zone_count},
                  {"ephemeral", world.ephemeral},
                  {"lease", Seconds(world.lease).count()}},
                 world.revision);
  }

  void Show(const Stamped<EditResult>& edit) const override {
    PrintStamped({{"rebuilt_chunks", edit.value.rebuilt_chunks},
                  {"micros", Micros(edit.value.rebuild_time)}},
                 edit.revision);
  }

  void Show(const AddObstacle& obstacle,
            const Revision& revision) const override {
    Json json = Placed(obstacle);
    json["enabled"] = obstacle.enabled;
    json["ttl"] = Seconds(obstacle.time_to_live).count();
    json["threshold"] = obstacle.movement_threshold;
    const Pose baked = obstacle.baked_pose.value_or(obstacle.pose);
    json["baked_at"] = ToJson(baked.position);
    json["baked_rotation"] = ToJson(baked.rotation);
    if (obstacle.velocity != Vec3(0)) {
      json["velocity"] = ToJson(obstacle.velocity);
    }
    PrintStamped(json, revision);
  }

  void Show(const SetBody& body, const Revision& revision) const override {
    Json json = Placed(body);
    json["velocity"] = ToJson(body.velocity);
    for (const auto& [time, pose] : body.schedule.keys) {
      const Rotation& turn = pose.rotation;
      json["keys"].push_back({{"time", time},
                              {"at", ToJson(pose.position)},
                              {"rotation", {turn.x, turn.y, turn.z, turn.w}}});
      json["loop"] = body.schedule.loop;
    }
    PrintStamped(json, revision);
  }

  void Show(const AddZone& zone, const Revision& revision) const override {
    PrintStamped(Placed(zone), revision);
  }

  void Show(const RegisterShape& shape,
            const Revision& revision) const override {
    PrintStamped(Named(shape.name, shape.shape), revision);
  }

  void Show(const std::optional<Blockage>& blockage,
            const Revision& revision) const override {
    Json json = {{"free", !blockage}};
    if (blockage) {
      json.update({{"segment", blockage->segment},
                   {"obstacle", blockage->obstacle},
                   {"zone", blockage->zone},
                   {"body", blockage->body}});
    }
    PrintStamped(json, revision);
  }

  void Show(const Path& path) const override { ShowRow(0, path); }

  void ShowRow(size_t row, const Path& path) const override {
    Json json = {{"row", row}};
    json.update(ToJson(path));
    Print(json);
  }

  void Show(const AnsweredQuery& answered) const override {
    Print(ToJson(answered));
  }

  void Show(const std::vector<SettingResult>& comparison) const override {
    for (const SettingResult& result : comparison) Print(ToJson(result));
  }

  void Show(const LoadReport& report) const override {
    Json statuses = Json::object();
    for (size_t i = 0; i < kPathStatusCount; ++i) {
      statuses[std::string(ToString(static_cast<PathStatus>(i)))] =
          report.statuses[i];
    }
    Json errors = Json::object();
    for (const auto& [code, count] : report.errors) {
      errors[absl::StatusCodeToString(code)] = count;
    }
    const auto millis = [&](double share) {
      return report.latency.Percentile(share).count();
    };
    Json json = {{"sent", report.sent},
                 {"completed", report.completed},
                 {"failed", report.failed},
                 {"seconds", report.seconds},
                 {"paths_per_second", report.paths_per_second()},
                 {"latency_ms",
                  {{"p50", millis(0.5)},
                   {"p99", millis(0.99)},
                   {"p999", millis(0.999)},
                   {"max", millis(1)}}},
                 {"statuses", statuses},
                 {"errors", errors},
                 {"expansions", report.expansions},
                 {"moves", report.moves},
                 {"failed_moves", report.failed_moves}};
    if (report.swarm) json["swarm"] = ToJson(*report.swarm);
    if (!report.ramp.empty()) json["ramp"] = ToJson(report.ramp);
    Print(json);
  }
};

}  // namespace

ShapeOutput OutputOf(const Shape& shape) {
  using absl::StrFormat;
  return std::visit(
      Overloaded{
          [](const Sphere& sphere) -> ShapeOutput {
            return {"sphere", StrFormat("%.15g", sphere.radius), sphere.radius};
          },
          [](const Cuboid& cuboid) -> ShapeOutput {
            return {"box", ToString(cuboid.size), ToJson(cuboid.size)};
          },
          [](const Capsule& capsule) -> ShapeOutput {
            const auto [radius, length] = capsule;
            return {"capsule",
                    StrFormat("%.15g,%.15g", radius, length),
                    {radius, length}};
          },
          [](const Hull& hull) -> ShapeOutput {
            return {"hull", StrFormat("of %d points", hull.points.size()),
                    ToJson(hull.points)};
          },
          [](const Mesh& mesh) -> ShapeOutput {
            return {"mesh",
                    StrFormat("of %d triangles", mesh.triangles.size()),
                    {{"vertices", ToJson(mesh.vertices)},
                     {"triangles", mesh.triangles}}};
          },
          [](const ShapeName& named) -> ShapeOutput {
            return {"shape", named.name, named.name};
          }},
      shape);
}

std::unique_ptr<Printer> MakeJsonPrinter() {
  return std::make_unique<JsonPrinter>();
}

}  // namespace airlane
