// Ways to run the one A*, for those who study or tune it. The defaults are the
// fastest, and every combination gives flyable paths.
#pragma once

#include <cstdint>
#include <optional>

namespace airlane {

enum class Algorithm : uint8_t {
  kAStar,
  kGreedy,    // Goes by the estimate alone.
  kDijkstra,  // Goes by the cost so far alone.
};

enum class Heuristic : uint8_t {
  kLandmarks,  // The larger of the straight distance and the landmarks'.
  kEuclidean,
  kManhattan,
};

// What the search's cells are.
enum class Graph : uint8_t { kBoxes, kLeaves, kVoxels };

// Where the search measures from, and where an unsmoothed path turns.
enum class Waypoints : uint8_t { kFaces, kCenters };

enum class Smoothing : uint8_t {
  kFull,
  kStringPulling,  // Only leaves out the waypoints that sight allows.
  kNone,
};

struct SearchOptions {
  Algorithm algorithm = Algorithm::kAStar;
  Heuristic heuristic = Heuristic::kLandmarks;

  // Multiplies the estimate. Absent means 1, but for kLandmarks, whose weights
  // are then those of SearchCost.
  std::optional<double> weight{};

  // Each step costs one voxel, however long it is.
  bool unit_cost = false;

  // The step into a cell, and the estimate from it, are multiplied by 1 plus
  // this over the cell's mean side in voxels.
  double large_cell_bias = 0;

  Graph graph = Graph::kBoxes;
  Waypoints waypoints = Waypoints::kFaces;
  Smoothing smoothing = Smoothing::kFull;

  bool operator==(const SearchOptions&) const = default;
};

}  // namespace airlane
