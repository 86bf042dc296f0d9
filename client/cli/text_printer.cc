// The default printer, which writes text.

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/answers_text.h"
#include "client/cli/printer.h"
#include "client/load/ramp.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

std::string Bytes(double count) {
  constexpr absl::string_view kPrefixes = "kMGTPE";
  size_t prefix = 0;
  for (; count >= 1e6 && prefix + 1 < kPrefixes.size(); ++prefix) count /= 1e3;
  return absl::StrFormat("%.1f %cB", count / 1e3, kPrefixes[prefix]);
}

std::string Bytes(uint64_t bytes) { return Bytes(static_cast<double>(bytes)); }

std::string Count(size_t count, absl::string_view noun) {
  return absl::StrFormat("%d %s%s", count, noun, count == 1 ? "" : "s");
}

std::string Span(const Aabb& box) {
  return absl::StrFormat("%s to %s", ToString(box.lo), ToString(box.hi));
}

std::string Describe(const Shape& shape) {
  const ShapeOutput output = OutputOf(shape);
  return absl::StrFormat("%s %s", output.kind, output.text);
}

template <typename Item>
void PrintPlaced(const Item& item) {
  absl::PrintF("%s: %s at %s", item.name, Describe(item.shape),
               ToString(item.pose.position));
  if (const Rotation& r = item.pose.rotation; r != Rotation()) {
    absl::PrintF(", rotation %.15g,%.15g,%.15g,%.15g", r.x, r.y, r.z, r.w);
  }
  if (!item.tags.empty()) {
    absl::PrintF(", tags %s", absl::StrJoin(item.tags, " "));
  }
}

void PrintSwarm(const SwarmCounts& swarm) {
  absl::PrintF("swarm: %d agents in %s, %d ticks (%d late), %d disconnects\n",
               swarm.agents, Count(swarm.worlds, "world"), swarm.ticks,
               swarm.late_ticks, swarm.disconnects);
  absl::PrintF(
      "agents: %d arrivals, %d paths blocked, %d searches of their own\n",
      swarm.arrivals, swarm.blocked, swarm.repaths);
  absl::PrintF("verified %d paths: %d unsafe\n", swarm.verified, swarm.unsafe);
}

void PrintRamp(const std::vector<RampStep>& ramp) {
  absl::PrintF("ramp:\n");
  for (const RampStep& step : ramp) {
    absl::PrintF("  %.0f paths a second: p99 %.2f ms, %s\n", step.rate,
                 step.p99_ms, step.held ? "held" : "broke");
  }
  absl::PrintF("highest rate held: %.0f paths a second\n",
               HighestRateHeld(ramp));
}

void PrintVolume(absl::string_view indent, const Volume& volume) {
  absl::PrintF("%svolume %s: %s, voxel size %.15g\n", indent, volume.name,
               Span(volume.bounds), volume.voxel_size);
}

void PrintPlan(const VolumePlan& plan) {
  if (plan.volumes.empty()) return;
  constexpr size_t kMostListed = 16;
  for (size_t i = 0; i < std::min(kMostListed, plan.volumes.size()); ++i) {
    PrintVolume("  ", plan.volumes[i]);
  }
  if (plan.volumes.size() > kMostListed) {
    absl::PrintF("  and %d more volumes, which --json lists\n",
                 plan.volumes.size() - kMostListed);
  }
  absl::PrintF(
      "  between volumes: %s\n",
      plan.gap == Gap::kFree
          ? absl::StrFormat("free, voxel size %.15g", plan.gap_voxel_size)
          : "blocked");
}

void PrintOutline(const Map& map, size_t degenerate_triangles) {
  const Level& level = map.level();
  absl::PrintF(
      "  bounds %s, voxel size %.15g, %s", Span(map.grid().bounds()),
      map.grid().voxel_size(),
      Count(level.triangles.size() + degenerate_triangles, "triangle"));
  if (degenerate_triangles > 0) {
    absl::PrintF(" (%d with no area)", degenerate_triangles);
  }
  if (!level.solids.empty()) {
    absl::PrintF(", %s", Count(level.solids.size(), "shape"));
  }
  absl::PrintF(", %s up%s%s\n", level.up == UpAxis::kZ ? "z" : "y",
               level.engine.empty() ? "" : ", for ", level.engine);
  PrintPlan(map.grid().plan());
  if (!map.tiling().empty()) {
    absl::PrintF("  its geometry is in %s, each a map of its own\n",
                 Count(map.tiling().tiles().size(), "tile"));
  }
  for (size_t i = 0; i < map.walkers().size(); ++i) {
    const Ground::Totals& totals = map.surfaces()->ground(i).totals();
    absl::PrintF("  walker %s: %s, merged into %d\n",
                 ToString(map.walkers()[i]),
                 Count(totals.cells, "surface cell"), totals.slabs);
  }
}

void PrintLayer(const LayerSummary& layer, size_t most_regions) {
  absl::PrintF("radius %.15g: %d boxes, %d portals, %s\n", layer.radius,
               layer.boxes, layer.portals,
               Count(layer.regions.size(), "connected region"));
  absl::PrintF(
      "  memory %s; a full octree would need %s, and a uniform grid %s\n",
      Bytes(layer.memory_bytes), Bytes(layer.full_octree_bytes),
      Bytes(layer.uniform_grid_bytes));
  absl::PrintF("  %10s %9s %9s %9s %9s\n", "cube side", "branches", "open",
               "chunks", "blocked");
  for (const LevelCounts& level : layer.levels) {
    absl::PrintF("  %10g %9d %9d %9d %9d\n", level.side, level.branches,
                 level.open, level.chunks, level.blocked);
  }
  const size_t listed = std::min(most_regions, layer.regions.size());
  for (size_t i = 0; i < listed; ++i) {
    const RegionSummary& region = layer.regions[i];
    absl::PrintF("  region %d: volume %.15g, round %s, within %s\n", i + 1,
                 region.volume, ToString(region.point), Span(region.bounds));
  }
  if (listed < layer.regions.size()) {
    absl::PrintF("  and %d smaller\n", layer.regions.size() - listed);
  }
}

class TextPrinter final : public Printer {
 public:
  void Say(const std::string& text, const Json& /*json*/) const override {
    absl::PrintF("%s\n", text);
  }

  void Show(const PartReport& part) const override {
    absl::PrintF(
        "%s%s%s", part.file, part.file.empty() || part.node.empty() ? "" : ": ",
        part.file.empty() && part.node.empty() ? "a shape" : part.node);
    if (!part.material.empty()) absl::PrintF(", material %s", part.material);
    if (!part.layers.empty()) {
      absl::PrintF(", layer %s", absl::StrJoin(part.layers, " and "));
    }
    if (part.triangles > 0) {
      absl::PrintF(", %s", Count(part.triangles, "triangle"));
    }
    absl::PrintF(": %s%s\n", part.use,
                 part.reason.empty() ? "" : " (" + part.reason + ")");
  }

  void Show(const BakeReport& bake) const override {
    absl::PrintF("baked %s in %.2f s: %s on disk, %s loaded\n", bake.file,
                 bake.time.count(), Bytes(bake.file_bytes),
                 Bytes(bake.map.MemoryBytes()));
    PrintOutline(bake.map, bake.degenerate_triangles);
    for (const Layer& layer : bake.map.layers()) {
      absl::PrintF("  radius %.15g: %d octree nodes, %d boxes\n",
                   layer.radius(), layer.node_count(), layer.graph().size());
    }
  }

  void Show(const Inspection& inspection) const override {
    absl::PrintF("map: %s loaded\n", Bytes(inspection.map.MemoryBytes()));
    PrintOutline(inspection.map, 0);
    for (const LayerSummary& layer : inspection.layers) {
      PrintLayer(layer, inspection.most_regions);
    }
  }

  void Show(const Volume& volume) const override { PrintVolume("", volume); }

  void Show(const MapInfo& map) const override {
    if (map.bake.state == MapState::kBaking) {
      absl::PrintF("map %s: baking, %.0f%% done\n", map.name,
                   100 * map.bake.progress);
    } else if (map.bake.state == MapState::kFailed) {
      absl::PrintF("map %s: failed to bake: %s\n", map.name, map.bake.failure);
    }
    if (map.content_hash.empty()) return;
    absl::PrintF(
        "%s: bounds %s, voxel size %.15g, radius %s, %s\n",
        map.bake.state == MapState::kReady ? "map " + map.name
                                           : "  still serving",
        Span(map.bounds), map.voxel_size, absl::StrJoin(map.radii, " and "),
        map.memory_bytes == 0 ? "not loaded" : Bytes(map.memory_bytes));
    PrintPlan(map.plan);
    if (!map.tiles.empty()) {
      absl::PrintF("  %s, which --json lists\n",
                   Count(map.tiles.size(), "tile"));
    }
    for (const Walker& walker : map.walkers) {
      absl::PrintF("  walker %s\n", ToString(walker));
    }
  }

  void Show(const WorldInfo& world) const override {
    absl::PrintF(
        "world %s: map %s, revision %d, obstacles %d%s%s\n", world.id,
        world.map.name, world.revision.number, world.obstacle_count,
        world.ephemeral ? ", ephemeral" : "",
        world.lease.count() == 0
            ? ""
            : absl::StrFormat(", lease %.15g s", Seconds(world.lease).count()));
  }

  void Show(const Stamped<EditResult>& edit) const override {
    absl::PrintF("revision %d: rebuilt %s in %.0f µs\n", edit.revision.number,
                 Count(edit.value.rebuilt_chunks, "chunk"),
                 Micros(edit.value.rebuild_time));
  }

  void Show(const AddObstacle& obstacle,
            const Revision& /*revision*/) const override {
    PrintPlaced(obstacle);
    if (obstacle.movement_threshold > 0) {
      absl::PrintF(", threshold %.15g", obstacle.movement_threshold);
    }
    if (obstacle.time_to_live.count() > 0) {
      absl::PrintF(", %.1f s to live", Seconds(obstacle.time_to_live).count());
    }
    absl::PrintF("%s\n", obstacle.enabled ? "" : ", disabled");
  }

  void Show(const SetBody& body, const Revision& /*revision*/) const override {
    PrintPlaced(body);
    absl::PrintF(", velocity %s", ToString(body.velocity));
    if (const std::vector<Keyframe>& keys = body.schedule.keys; !keys.empty()) {
      absl::PrintF(
          ", scheduled from %s to %s s%s", FormatNumber(keys.front().time),
          FormatNumber(keys.back().time), body.schedule.loop ? ", looped" : "");
    }
    absl::PrintF("\n");
  }

  void Show(const AddZone& zone, const Revision& /*revision*/) const override {
    PrintPlaced(zone);
    absl::PrintF("\n");
  }

  void Show(const RegisterShape& shape,
            const Revision& /*revision*/) const override {
    absl::PrintF("%s: %s\n", shape.name, Describe(shape.shape));
  }

  void Show(const std::optional<Blockage>& blockage,
            const Revision& revision) const override {
    if (!blockage) {
      absl::PrintF("free at revision %d\n", revision.number);
      return;
    }
    std::string what =
        blockage->zone.empty() ? blockage->obstacle : "zone " + blockage->zone;
    if (!blockage->body.empty()) what = "body " + blockage->body;
    if (what.empty()) what = "the level or its bounds";
    absl::PrintF("segment %d is blocked by %s at revision %d\n",
                 blockage->segment, what, revision.number);
  }

  void Show(const Path& path) const override { PrintWhole(path); }

  void ShowRow(size_t row, const Path& path) const override {
    absl::PrintF("row %d: ", row);
    PrintSummary(path);
  }

  void Show(const AnsweredQuery& answered) const override {
    PrintAnswer(answered);
  }

  void Show(const std::vector<SettingResult>& comparison) const override {
    PrintComparison(comparison);
  }

  void Show(const LoadReport& report) const override {
    absl::PrintF(
        "sent %d paths in %.1f s: %d completed (%.1f a second), %d failed\n",
        report.sent, report.seconds, report.completed,
        report.paths_per_second(), report.failed);
    const LatencyHistogram& latency = report.latency;
    absl::PrintF(
        "latency: p50 %.2f ms, p99 %.2f ms, p99.9 %.2f ms, max %.2f ms\n",
        latency.Percentile(0.5).count(), latency.Percentile(0.99).count(),
        latency.Percentile(0.999).count(), latency.Percentile(1).count());
    for (size_t i = 0; i < kPathStatusCount; ++i) {
      if (report.statuses[i] == 0) continue;
      absl::PrintF("  %s: %d\n", ToString(static_cast<PathStatus>(i)),
                   report.statuses[i]);
    }
    for (const auto& [code, count] : report.errors) {
      absl::PrintF("  failed with %s: %d (%s)\n",
                   absl::StatusCodeToString(code), count,
                   report.first_messages.at(code));
    }
    if (report.moves + report.failed_moves > 0) {
      absl::PrintF("obstacle moves: %d made, %d failed\n", report.moves,
                   report.failed_moves);
    }
    if (report.swarm) PrintSwarm(*report.swarm);
    if (!report.ramp.empty()) PrintRamp(report.ramp);
  }
};

}  // namespace

std::unique_ptr<Printer> MakeTextPrinter() {
  return std::make_unique<TextPrinter>();
}

}  // namespace airlane
