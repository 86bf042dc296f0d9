#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/printer.h"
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
    absl::PrintF("map %s: bounds %s, voxel size %g, radius %s, %s\n", map.name,
                 Span(map.bounds), map.voxel_size,
                 absl::StrJoin(map.radii, " and "), Bytes(map.memory_bytes));
  }

  void DeletedMap(const std::string& name) const override {
    absl::PrintF("deleted map %s\n", name);
  }

  void Show(const WorldInfo& world) const override {
    absl::PrintF("world %s: map %s, revision %d, obstacles %d%s\n", world.id,
                 world.map.name, world.revision.number, world.obstacle_count,
                 world.ephemeral ? ", ephemeral" : "");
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
    absl::PrintF("%s: ", obstacle.name);
    if (const auto* sphere = std::get_if<Sphere>(&obstacle.shape)) {
      absl::PrintF("sphere %g", sphere->radius);
    } else {
      absl::PrintF("box %s", ToString(std::get<Cuboid>(obstacle.shape).size));
    }
    absl::PrintF(" at %s", ToString(obstacle.pose.position));
    if (const Rotation& r = obstacle.pose.rotation; r != Rotation()) {
      absl::PrintF(", rotation %g,%g,%g,%g", r.x, r.y, r.z, r.w);
    }
    absl::PrintF("\n");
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
        static_cast<double>(report.completed) / report.seconds, report.failed);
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
      absl::PrintF("  failed with %s: %d\n", absl::StatusCodeToString(code),
                   count);
    }
    if (report.moves + report.failed_moves > 0) {
      absl::PrintF("obstacle moves: %d made, %d failed\n", report.moves,
                   report.failed_moves);
    }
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
