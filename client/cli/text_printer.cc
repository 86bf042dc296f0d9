#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/printer.h"
#include "client/load/ramp.h"
#include "engine/base/overloaded.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

std::string Bytes(uint64_t bytes) {
  const auto count = static_cast<double>(bytes);
  return count < 1e6 ? absl::StrFormat("%.1f kB", count / 1e3)
                     : absl::StrFormat("%.1f MB", count / 1e6);
}

std::string Span(const Aabb& box) {
  return absl::StrFormat("%s to %s", ToString(box.lo), ToString(box.hi));
}

std::string Describe(const Shape& shape) {
  return std::visit(
      Overloaded{
          [](const Sphere& sphere) {
            return absl::StrFormat("sphere %g", sphere.radius);
          },
          [](const Cuboid& cuboid) { return "box " + ToString(cuboid.size); },
          [](const Capsule& capsule) {
            return absl::StrFormat("capsule %g,%g", capsule.radius,
                                   capsule.length);
          },
          [](const Hull& hull) {
            return absl::StrFormat("hull of %d points", hull.points.size());
          },
          [](const Mesh& mesh) {
            return absl::StrFormat("mesh of %d triangles",
                                   mesh.triangles.size());
          },
          [](const ShapeName& named) { return "shape " + named.name; }},
      shape);
}

template <typename Item>
void PrintPlaced(const Item& item) {
  absl::PrintF("%s: %s at %s", item.name, Describe(item.shape),
               ToString(item.pose.position));
  if (const Rotation& r = item.pose.rotation; r != Rotation()) {
    absl::PrintF(", rotation %g,%g,%g,%g", r.x, r.y, r.z, r.w);
  }
  if (!item.tags.empty()) {
    absl::PrintF(", tags %s", absl::StrJoin(item.tags, " "));
  }
}

void PrintSwarm(const SwarmCounts& swarm) {
  absl::PrintF(
      "swarm: %d agents in %d world%s, %d ticks (%d late), %d disconnects\n",
      swarm.agents, swarm.worlds, swarm.worlds == 1 ? "" : "s", swarm.ticks,
      swarm.late_ticks, swarm.disconnects);
  absl::PrintF("tracked paths: %d blocked, %d repaths\n", swarm.blocked,
               swarm.repaths);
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

class TextPrinter final : public Printer {
 public:
  void Baked(const Map& map, std::chrono::duration<double> time,
             const std::string& file, size_t file_bytes) const override {
    absl::PrintF("baked %s in %.2f s: %s on disk, %s loaded\n", file,
                 time.count(), Bytes(file_bytes), Bytes(map.MemoryBytes()));
    absl::PrintF("  bounds %s, voxel size %g, %d triangles\n",
                 Span(map.grid().bounds()), map.grid().voxel_size(),
                 map.level().triangles.size());
    for (const Layer& layer : map.layers()) {
      absl::PrintF("  radius %g: %d octree nodes, %d boxes\n", layer.radius(),
                   layer.node_count(), layer.graph().size());
    }
  }

  void Show(const MapInfo& map) const override {
    absl::PrintF(
        "map %s: bounds %s, voxel size %g, radius %s, %s\n", map.name,
        Span(map.bounds), map.voxel_size, absl::StrJoin(map.radii, " and "),
        map.memory_bytes == 0 ? "not loaded" : Bytes(map.memory_bytes));
  }

  void DeletedMap(const std::string& name) const override {
    absl::PrintF("deleted map %s\n", name);
  }

  void Show(const WorldInfo& world) const override {
    absl::PrintF(
        "world %s: map %s, revision %d, obstacles %d%s%s\n", world.id,
        world.map.name, world.revision.number, world.obstacle_count,
        world.ephemeral ? ", ephemeral" : "",
        world.lease.count() == 0
            ? ""
            : absl::StrFormat(", lease %g s", Seconds(world.lease).count()));
  }

  void DeletedWorld(const std::string& id,
                    const Revision& revision) const override {
    absl::PrintF("deleted world %s at revision %d\n", id, revision.number);
  }

  void Show(const Stamped<EditResult>& edit) const override {
    absl::PrintF("revision %d: rebuilt %d chunk%s in %.0f µs\n",
                 edit.revision.number, edit.value.rebuilt_chunks,
                 edit.value.rebuilt_chunks == 1 ? "" : "s",
                 Micros(edit.value.rebuild_time));
  }

  void Show(const AddObstacle& obstacle,
            const Revision& /*revision*/) const override {
    PrintPlaced(obstacle);
    if (obstacle.movement_threshold > 0) {
      absl::PrintF(", threshold %g", obstacle.movement_threshold);
    }
    if (obstacle.time_to_live.count() > 0) {
      absl::PrintF(", %.1f s to live", Seconds(obstacle.time_to_live).count());
    }
    absl::PrintF("%s\n", obstacle.enabled ? "" : ", disabled");
  }

  void Show(const SetBody& body, const Revision& /*revision*/) const override {
    PrintPlaced(body);
    absl::PrintF(", velocity %s\n", ToString(body.velocity));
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
    absl::PrintF("segment %d is blocked by %s at revision %d\n",
                 blockage->segment,
                 blockage->obstacle.empty() ? "the level or its bounds"
                                            : blockage->obstacle,
                 revision.number);
  }

  void Show(const Path& path) const override {
    Summarize(path);
    for (const Vec3& point : path.points) {
      absl::PrintF("  %.3f,%.3f,%.3f\n", point.x, point.y, point.z);
    }
  }

  void ShowRow(size_t row, const Path& path) const override {
    absl::PrintF("row %d: ", row);
    Summarize(path);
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

 private:
  static void Summarize(const Path& path) {
    absl::PrintF("%s", ToString(path.status));
    if (!path.message.empty()) absl::PrintF(" (%s)", path.message);
    absl::PrintF(": ");
    if (!path.points.empty()) absl::PrintF("length %.2f, ", path.length);
    absl::PrintF("%s%s%d expansions, %.0f µs, revision %d\n",
                 path.start_snapped ? "start snapped, " : "",
                 path.goal_snapped ? "goal snapped, " : "", path.expansions,
                 Micros(path.search_time), path.revision);
  }
};

}  // namespace

std::unique_ptr<Printer> MakeTextPrinter() {
  return std::make_unique<TextPrinter>();
}

}  // namespace airlane
