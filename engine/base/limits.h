// Every fixed limit in Airlane. docs/limits.md explains them to users.
#pragma once

#include <cstddef>
#include <cstdint>

namespace airlane::limits {

// A Morton key holds three coordinates of this many bits.
inline constexpr int kAxisBits = 21;
inline constexpr int64_t kVoxelsPerAxis = int64_t{1} << kAxisBits;

// No coordinate or length may be larger, in world units. Squares and cross
// products of such numbers are far from overflow.
inline constexpr double kMagnitude = 1e12;
inline constexpr double kSmallestVoxel = 1e-6;

// How far a map may lie from the origin, in voxels. Within it, the rounding of
// a double is a thousandth of the clearance that paths keep.
inline constexpr double kVoxelsFromOrigin = 4294967296.0;

inline constexpr size_t kLayers = 16;
inline constexpr size_t kNameLength = 128;
inline constexpr size_t kObstaclesPerWorld = 100'000;

// Chunks of one layer that the surface of one obstacle may cross.
inline constexpr size_t kChunksPerObstacle = 100'000;

// Free boxes that one snap may consider before it gives up.
inline constexpr int kSnapCandidates = 4096;

inline constexpr size_t kPathsPerBatch = 4096;
inline constexpr size_t kObstaclesPerPage = 10'000;
inline constexpr size_t kMapFileBytes = size_t{2} << 30;
inline constexpr int kThreads = 1024;

}  // namespace airlane::limits
