// Every fixed limit in Airlane. docs/limits.md explains them to users.
#pragma once

#include <chrono>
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
inline constexpr double kSlowest = 1e-9;  // A speed, acceleration or time step.

// How far a map may lie from the origin, in voxels. Within it, the rounding of
// a double is a thousandth of the clearance that paths keep.
inline constexpr double kVoxelsFromOrigin = 4294967296.0;

inline constexpr size_t kLayers = 16;
inline constexpr size_t kVolumes = 256;         // That a bake is given.
inline constexpr size_t kChosenVolumes = 4096;  // That it chooses itself.
inline constexpr size_t kSeeds = 4096;

inline constexpr size_t kWalkers = 8;
inline constexpr int kWalkerRadius = 32;  // These two are in voxels.
inline constexpr int kWalkerHeight = 4096;
inline constexpr double kSlope = 85;  // In degrees.

// A map's coarsest voxel is at most 2 to this power times its finest.
inline constexpr int kCoarsening = 12;

// Of a level, with every instance counted.
inline constexpr size_t kLevelTriangles = 100'000'000;
inline constexpr size_t kLevelObjects = 2'000'000;
inline constexpr size_t kNesting = 200;  // Nodes within nodes, in a file.

// Bakes that a server receives, queues or runs at once.
inline constexpr size_t kBakes = 8;

inline constexpr size_t kNameLength = 128;
inline constexpr size_t kObstaclesPerWorld = 100'000;
inline constexpr size_t kBodiesPerWorld = 100'000;
inline constexpr size_t kZonesPerWorld = 10'000;
inline constexpr size_t kShapesPerWorld = 10'000;
inline constexpr size_t kHullPoints = 1024;
inline constexpr size_t kMeshTriangles = 50'000;
inline constexpr size_t kTags = 16;      // Of one obstacle, body or zone.
inline constexpr size_t kIgnored = 256;  // Names and tags in one request.
inline constexpr size_t kPointsPerRoute = 65'536;

// Of a time to live, or a lease.
inline constexpr std::chrono::hours kLongestLife(24 * 365);

// How many of its latest batches a world knows again when they are retried.
inline constexpr size_t kRememberedBatches = 4096;

// How many senders a world keeps the batches of in order.
inline constexpr size_t kRememberedSenders = 4096;

// Refused updates that a tick lists, and that a retry of it lists again.
inline constexpr size_t kListedRefusals = 4096;
inline constexpr size_t kRememberedRefusals = 16;

// Changes of writer that a shared world remembers, to notice a lost update.
inline constexpr size_t kRememberedTerms = 4096;

// Chunks of one layer that the surface of one obstacle may cross.
inline constexpr size_t kChunksPerObstacle = 100'000;

// Tiles of walkable ground that one obstacle may be over.
inline constexpr size_t kTilesPerObstacle = 16'384;

// Footholds that a map, or one revision's obstacles, keep ready.
inline constexpr size_t kCachedHolds = 1'000'000;

// Free boxes that one snap may consider before it gives up.
inline constexpr int kSnapCandidates = 4096;

// Searches that one request may make for a route through few enough volumes.
inline constexpr size_t kVolumeSearches = 16;

// Of one request.
inline constexpr size_t kZoneRules = 64;  // Tags with a cost, or forbidden.
inline constexpr size_t kGoals = 256;
inline constexpr size_t kViaPoints = 256;
inline constexpr size_t kEarlierPoints = 4096;
inline constexpr size_t kTracedCells = 65'536;
inline constexpr size_t kRandomPoints = 4096;
inline constexpr size_t kFootholds = 256;
inline constexpr size_t kLandings = 256;
inline constexpr size_t kFieldWalkers = 32'768;
inline constexpr double kMultiplier = 1e6;  // Of a zone, a weight or a bias.

// Of one request, unless its Pathfinder has a limit of its own.
inline constexpr uint32_t kExpansions = 1'000'000;

// Of one avoidance step.
inline constexpr size_t kSwarmAgents = 32'768;
inline constexpr size_t kNeighbours = 64;  // That one agent plans around.

// A page of an inspection ends once it has looked at this many cells, triangles
// or points. A list of things, flights or neighbours ends at the second figure.
inline constexpr size_t kInspectedPerPage = 32'768;
inline constexpr size_t kInspectedItems = 4096;

// Traces, curves and random points can make a reply far larger than its call.
inline constexpr size_t kReplyBytes = size_t{128} << 20;

inline constexpr size_t kPathsPerBatch = 4096;
inline constexpr size_t kItemsPerPage = 10'000;
inline constexpr size_t kMessageBytes = size_t{4} << 20;  // gRPC's default.

// A call that names a revision still to come waits this long, with at most so
// many others of its world.
inline constexpr std::chrono::seconds kRevisionWait(2);
inline constexpr size_t kRevisionWaiters = 256;

// Path requests, tracked paths, positions and so on in one tick's message.
inline constexpr size_t kItemsPerTick = 65'536;
inline constexpr size_t kTrackedPerStream = 100'000;

// Replies that may wait for a stream's reader before the server stops reading.
inline constexpr size_t kStreamOutboxBytes = size_t{4} << 20;
inline constexpr size_t kMapFileBytes = size_t{2} << 30;
inline constexpr int kThreads = 1024;

// A server's, or those of all the replicas together.
inline constexpr size_t kMaps = 10'000;
inline constexpr size_t kSharedWorlds = 1'000'000;

// Calls that wait at once for a world to be fetched from the store.
inline constexpr int kStoreLookups = 128;

inline constexpr size_t kTokens = 1024;
inline constexpr int kCallsPerConnection = 32'768;

}  // namespace airlane::limits
