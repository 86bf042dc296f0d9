// Settings of the A* search, for those who study or tune it. Most games need
// none of them: the defaults are the fastest.
//
//   // For one request:
//   request.search = {.algorithm = Algorithm::kDijkstra};
//   // For all the searches of a pathfinder:
//   Pathfinder pathfinder(SearchCost{.straight_weight = 1.05F});
//
// Every combination gives paths that are safe to fly; only their length and the
// search time change. These types are plain values, which any thread may copy.
#pragma once

#include <cstdint>
#include <optional>

namespace airlane {

enum class Algorithm : uint8_t {
  kAStar,
  kGreedy,    // Orders cells by the heuristic alone.
  kDijkstra,  // Orders cells by the cost so far alone.
};

enum class Heuristic : uint8_t {
  kLandmarks,  // The larger of the Euclidean and the landmark (ALT) estimate.
  kEuclidean,
  kManhattan,
};

// The cells that the search runs on: merged boxes of free space, the octree's
// leaves, or single voxels.
enum class Graph : uint8_t { kBoxes, kLeaves, kVoxels };

// The points between which the search measures costs, and at which an
// unsmoothed path turns: on the faces between cells, or at their centres.
enum class Waypoints : uint8_t { kFaces, kCenters };

enum class Smoothing : uint8_t {
  kFull,
  kStringPulling,  // Only skips waypoints, where line of sight allows.
  kNone,
};

struct SearchOptions {
  Algorithm algorithm = Algorithm::kAStar;
  Heuristic heuristic = Heuristic::kLandmarks;

  // Multiplies the heuristic. If absent, kLandmarks uses the weights in
  // SearchCost, and the other heuristics use 1.
  std::optional<double> weight{};

  // Each step costs one voxel, however long it is.
  bool unit_cost = false;

  // Makes the search prefer large cells. The cost of a step into a cell, and
  // the heuristic from it, are multiplied by 1 + large_cell_bias / (the cell's
  // mean side in voxels).
  double large_cell_bias = 0;

  Graph graph = Graph::kBoxes;
  Waypoints waypoints = Waypoints::kFaces;
  Smoothing smoothing = Smoothing::kFull;

  bool operator==(const SearchOptions&) const = default;
};

// The weights of the weighted A*, which trade path length for speed. Each
// multiplies an estimate of the remaining distance. With all of them at 1, the
// search looks for the shortest corridor of boxes.
struct SearchCost {
  float straight_weight = 1.1F;
  float landmark_weight = 1.1F;  // Short routes do not use landmarks.

  // Replaces `landmark_weight` when the landmarks show at the start that the
  // route must wind around walls. Such routes have few alternatives to compare.
  float winding_weight = 1.3F;

  // An extra weight for tiny boxes (under 8 voxels), which line slanted
  // surfaces. It makes the search try the open air beside a surface first.
  // String pulling later brings the path back to the surface.
  float tiny_box_weight = 1.1F;

  // A search that runs long is usually exploring a surface of tiny boxes that
  // all cost about the same, so its weights are raised in steps. After
  // `raise_weights_after` expansions, and each time that count quadruples, they
  // are multiplied by `weight_growth`, up to `max_weight_growth` times their
  // first values. On a route that must wind, the first step comes after a
  // quarter as many expansions. If `raise_weights_after` is 0, the weights stay
  // fixed.
  uint32_t raise_weights_after = 256;
  float weight_growth = 1.25F;
  float max_weight_growth = 2;

  // Once the weights have been raised, this replaces `tiny_box_weight`, and
  // applies to every box of under 216 voxels.
  float small_box_weight = 1.6F;

  // Whether `tiny_box_weight` and `small_box_weight` apply at all.
  bool prefers_large_boxes = true;

  // Multiplies the cost so far. At 0 the search is greedy.
  float travelled_weight = 1;
};

}  // namespace airlane
