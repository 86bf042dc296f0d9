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

// How a search trades length for speed. Each weight multiplies an estimate of
// the distance left; with all of them at 1 it looks for the shortest corridor.
struct SearchCost {
  float straight_weight = 1.1F;
  float landmark_weight = 1.1F;  // Short routes go without landmarks.

  // Replaces `landmark_weight` when the landmarks show, from the very start,
  // that the route must wind. Such routes have few alternatives to weigh.
  float winding_weight = 1.3F;

  // Boxes of Bulk::kSpeck also get this weight, so the search tries the open
  // air beside a surface first. Pulling the string brings the path back to it.
  float speck_weight = 1.1F;

  // A search that runs long is combing a surface of tiny boxes that all look
  // alike. After `patience` expansions, and each time that count quadruples,
  // its weights grow by `haste_step`, up to `most_haste` times their first
  // values. A route that must wind gets a quarter of the patience, and a
  // patience of 0 keeps the weights fixed.
  uint32_t patience = 256;
  float haste_step = 1.25F;
  float most_haste = 2;

  // From the first such step, this weight takes the place of `speck_weight`,
  // and applies to Bulk::kSmall too.
  float small_box_weight = 1.6F;

  // Whether the weights for lesser boxes apply at all.
  bool prefers_bulk = true;

  // Multiplies the cost so far. At 0 the search is greedy.
  float travelled_weight = 1;
};

}  // namespace airlane
