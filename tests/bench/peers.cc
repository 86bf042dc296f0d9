#include "tests/bench/peers.h"

#include <cmath>
#include <string>

#include "engine/search/pathfinder.h"
#include "tests/bench/grid_astar.h"
#include "tests/bench/ompl_peer.h"
#include "tests/bench/timing.h"

namespace airlane {
namespace {

// Grid A* is so slow that the sample is only about this large.
constexpr size_t kSampleSize = 50;

struct Pick {
  size_t index;
  GridPoint start;
  GridPoint goal;
  double grid_length = 0;  // In voxels.
};

// It leaves out the queries that have no route.
std::vector<Pick> SampleOf(const Trial& trial) {
  const Grid& grid = trial.map->grid();
  const std::vector<Query>& queries = trial.subject.queries;
  std::vector<Pick> sample;
  for (size_t i = 0; i < queries.size();
       i += std::max<size_t>(1, queries.size() / kSampleSize)) {
    const Pick pick{i, grid.ToGrid(queries[i].start),
                    grid.ToGrid(queries[i].goal)};
    if (trial.paths[i].status == PathStatus::kComplete &&
        Voxel(pick.start) != Voxel(pick.goal)) {
      sample.push_back(pick);
    }
  }
  return sample;
}

}  // namespace

void MeasurePeers(const Trial& trial) {
  std::vector<Pick> sample = SampleOf(trial);
  // `solve` gives a length in voxels, which is infinite for a failure.
  const auto measure = [&](const std::string& name, const auto& solve) {
    Mean micros;
    Mean length;
    for (Pick& pick : sample) {
      double found = 0;
      micros.Add(MicrosOf([&] { found = solve(pick); }));
      if (std::isfinite(found)) length.Add(found / pick.grid_length);
    }
    trial.figures[name + "_us"] = micros.value();
    trial.figures[name + "_solved"] = length.count / micros.count;
    if (length.count > 0) trial.figures[name + "_length"] = length.value();
  };

  const Octree& tree = trial.map->layers()[0].tree();
  GridAStar grid(tree);
  measure("grid", [&](Pick& pick) {
    return pick.grid_length =
               grid.ShortestLength(Voxel(pick.start), Voxel(pick.goal));
  });
  OmplPeer ompl(tree);
  measure("ompl",
          [&](const Pick& pick) { return ompl.Length(pick.start, pick.goal); });

  const Snapshot snapshot(trial.map);
  Pathfinder pathfinder;
  for (const auto& [name, graph] : {std::pair("voxels", Graph::kVoxels),
                                    {"leaves", Graph::kLeaves},
                                    {"boxes", Graph::kBoxes}}) {
    const SearchOptions options{.graph = graph};
    measure(name, [&](const Pick& pick) {
      const Query& query = trial.subject.queries[pick.index];
      const Path path = pathfinder.Find(
          snapshot,
          {.start = query.start, .goal = query.goal, .search = options});
      return path.status == PathStatus::kComplete
                 ? path.length / trial.map->grid().voxel_size()
                 : kInfinity;
    });
  }
}

}  // namespace airlane
