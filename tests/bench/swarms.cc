#include "tests/bench/swarms.h"

#include <string>

#include "engine/search/pathfinder.h"
#include "engine/spatial/surveyor.h"
#include "engine/world/snapshot.h"
#include "engine/world/world.h"
#include "tests/bench/timing.h"

namespace airlane {
namespace {

constexpr size_t kGroups = 20;
constexpr uint32_t kMembers = 500;
constexpr double kFlockRadius = 20;  // In voxels.

// Of paths that reuse routes, over those that are searched for alone.
struct Comparison {
  void Add(const Path& reusing, const Path& alone) {
    if (alone.length == 0) return;
    length.Add(reusing.length / alone.length);
    longest = std::max(longest, reusing.length / alone.length);
  }
  void Report(const std::string& name, benchmark::UserCounters& figures) const {
    figures[name + "_time"] = micros / micros_alone;
    figures[name + "_length"] = length.value();
    figures[name + "_longest"] = longest;
  }

  double micros = 0;
  double micros_alone = 0;
  Mean length;
  double longest = 0;
};

// The group goes first, so it is the one to find the cache cold.
void Compare(const Snapshot& snapshot, const GroupRequest& group,
             Pathfinder& pathfinder, Comparison& comparison) {
  std::vector<Path> together;
  std::vector<Path> alone(group.starts.size());
  comparison.micros += MicrosOf(
      [&] { together = pathfinder.FindGroup(snapshot, group).value(); });
  comparison.micros_alone += MicrosOf([&] {
    for (size_t i = 0; i < alone.size(); ++i) {
      alone[i] = pathfinder.Find(snapshot, {group.starts[i], group.each.goal});
    }
  });
  for (size_t i = 0; i < alone.size(); ++i) {
    comparison.Add(together[i], alone[i]);
  }
}

}  // namespace

void MeasureGroups(const Trial& trial) {
  const Snapshot snapshot(trial.map);
  const double voxel = trial.map->grid().voxel_size();
  Pathfinder pathfinder;
  const auto round_about = [&](const Vec3& center, uint32_t count,
                               uint64_t seed) {
    const RandomPoints ask{
        .seed = seed,
        .count = count,
        .reach = RandomPoints::Reach{center, kFlockRadius * voxel}};
    return Surveyor(snapshot, pathfinder).Answer(ask).value().points;
  };
  std::vector<Query> queries;
  for (size_t i = 0; i < trial.paths.size(); ++i) {
    if (trial.paths[i].length > 0) queries.push_back(trial.subject.queries[i]);
  }
  std::vector<Vec3> everywhere;
  everywhere.reserve(kMembers);
  for (size_t i = 0; i < kMembers; ++i) {
    everywhere.push_back(
        round_about(queries[i % queries.size()].start, 1, i).at(0));
  }

  Comparison flock;
  Comparison scattered;
  for (size_t i = 0; i < kGroups; ++i) {
    const Query& query = queries[i * queries.size() / kGroups];
    const PathRequest each{.goal = query.goal};
    Compare(snapshot, {round_about(query.start, kMembers, i), each}, pathfinder,
            flock);
    Compare(snapshot, {everywhere, each}, pathfinder, scattered);
  }
  flock.Report("flock", trial.figures);
  scattered.Report("scattered", trial.figures);
}

// An agent has flown part of its first segment when a sphere lands on a later
// one.
void MeasureRepaths(const Trial& trial) {
  const double voxel = trial.map->grid().voxel_size();
  Pathfinder pathfinder;
  Comparison comparison;
  for (const Path& path : trial.paths) {
    const std::vector<Vec3>& points = path.points;
    if (points.size() < 3) continue;
    const size_t middle = points.size() / 2;
    // Each has a world of its own, so neither learns from the other.
    const auto find = [&](const std::vector<Vec3>& earlier) {
      World world(trial.map);
      world
          .Apply(AddObstacle{"ball",
                             Sphere{3 * voxel},
                             {(points[middle] + points[middle + 1]) / 2.0}})
          .value();
      return pathfinder.Find(*world.snapshot(),
                             {.start = glm::mix(points[0], points[1], 0.3),
                              .goal = points.back(),
                              .earlier_path = earlier});
    };
    const Path mended = find(points);
    const Path afresh = find({});
    comparison.micros += MicrosOf(mended);
    comparison.micros_alone += MicrosOf(afresh);
    comparison.Add(mended, afresh);
  }
  comparison.Report("repath", trial.figures);
}

}  // namespace airlane
