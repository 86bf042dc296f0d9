// Every fixed limit in Airlane. Each is a maximum unless its comment says
// otherwise. docs/limits.md says what happens beyond each one.
//
//   if (hull.points.size() > limits::kHullPoints) Simplify(hull);
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace airlane::limits {

// A Morton key holds three coordinates of this many bits.
inline constexpr int kAxisBits = 21;
inline constexpr int64_t kVoxelsPerAxis = int64_t{1} << kAxisBits;

// The largest coordinate or length, in world units. Squares and cross products
// of such numbers are far from overflow.
inline constexpr double kMagnitude = 1e12;
inline constexpr double kSmallestVoxel = 1e-6;  // A minimum, in world units.

// The minimum for a speed, an acceleration or a time step.
inline constexpr double kMinRate = 1e-9;

// How far a map may lie from the origin, in voxels. Within that distance, a
// double's rounding error is a thousandth of the clearance that paths keep.
inline constexpr double kVoxelsFromOrigin = 4294967296.0;

// Per map.
inline constexpr size_t kLayers = 16;
inline constexpr size_t kVolumes = 256;         // Given to a bake.
inline constexpr size_t kChosenVolumes = 4096;  // Chosen by the bake itself.
inline constexpr size_t kSeeds = 4096;
inline constexpr int64_t kTiles = 4096;

inline constexpr size_t kWalkers = 8;       // Walker sizes per map.
inline constexpr int kWalkerRadius = 32;    // In voxels.
inline constexpr int kWalkerHeight = 4096;  // In voxels.
inline constexpr double kSlope = 85;        // In degrees.

// A map's coarsest voxel is at most 2 to this power times its finest.
inline constexpr int kCoarsening = 12;

// Per level, with every instance of a mesh counted.
inline constexpr size_t kLevelTriangles = 100'000'000;
inline constexpr size_t kLevelObjects = 2'000'000;
inline constexpr size_t kNesting = 200;  // Depth of a file's scene graph.

// Bakes that a server receives, queues or runs at once.
inline constexpr size_t kBakes = 8;

inline constexpr size_t kNameLength = 128;
inline constexpr size_t kObstaclesPerWorld = 100'000;
inline constexpr size_t kBodiesPerWorld = 100'000;
inline constexpr size_t kSchedulesPerWorld = 10'000;
inline constexpr size_t kKeysPerSchedule = 4096;
inline constexpr size_t kZonesPerWorld = 10'000;
inline constexpr size_t kShapesPerWorld = 10'000;
inline constexpr size_t kPartsPerWorld = 20'000;  // Tiles included.
inline constexpr size_t kHolesPerWorld = 10'000;
inline constexpr size_t kLinksPerWorld = 2048;
inline constexpr size_t kHullPoints = 1024;
inline constexpr size_t kMeshTriangles = 50'000;
inline constexpr size_t kTags = 16;      // Per obstacle, body or zone.
inline constexpr size_t kIgnored = 256;  // Names and tags a request ignores.
inline constexpr size_t kPointsPerRoute = 65'536;

// The most seconds by which a timed path may allow for bodies being early or
// late.
inline constexpr double kTimeMargin = 1;

// The longest time to live or lease.
inline constexpr std::chrono::hours kMaxLifetime(24 * 365);

// How many recent update batches a world remembers, to recognise retries.
inline constexpr size_t kRememberedBatches = 4096;

// How many senders a world remembers, to keep each one's batches in order.
inline constexpr size_t kRememberedSenders = 4096;

// How many refused updates a tick's reply lists, and how many of those are
// remembered for the reply to a retry.
inline constexpr size_t kListedRefusals = 4096;
inline constexpr size_t kRememberedRefusals = 16;

// How many changes of writer a shared world remembers, to detect lost updates.
inline constexpr size_t kRememberedTerms = 4096;

// Chunks of one layer that the surface of one obstacle may cross.
inline constexpr size_t kChunksPerObstacle = 100'000;

// Chunks of one layer that a hole may touch, and that a part's surfaces may
// cross.
inline constexpr size_t kChunksPerHole = 100'000;
inline constexpr size_t kChunksPerPart = 1'000'000;

// Tiles of walkable ground that one obstacle may cover.
inline constexpr size_t kTilesPerObstacle = 16'384;

// Footholds cached for a map, or for one revision's obstacles.
inline constexpr size_t kCachedHolds = 1'000'000;

// Free boxes that are tried when a start or goal is snapped to free space.
inline constexpr int kSnapCandidates = 4096;

// Searches that one request may run to meet its limit on volumes crossed.
inline constexpr size_t kVolumeSearches = 16;

// Per request.
inline constexpr size_t kZoneRules = 64;  // Tags with a cost, or forbidden.
inline constexpr size_t kGoals = 256;
inline constexpr size_t kViaPoints = 256;
inline constexpr size_t kEarlierPoints = 4096;  // Of a path to reuse.
inline constexpr size_t kTracedCells = 65'536;
inline constexpr size_t kRandomPoints = 4096;
inline constexpr size_t kFootholds = 256;
inline constexpr size_t kLandings = 256;
inline constexpr size_t kTacticalPlaces = 64;  // Of cover or vantage.
inline constexpr size_t kThreats = 64;
inline constexpr size_t kTakenPlaces = 4096;
inline constexpr size_t kFieldWalkers = 32'768;  // In a distance field.
inline constexpr double kMultiplier = 1e6;       // A zone cost, weight or bias.

// A* expansions per request, unless its Pathfinder has a limit of its own.
inline constexpr uint32_t kExpansions = 1'000'000;

// Per avoidance step.
inline constexpr size_t kSwarmAgents = 32'768;
inline constexpr size_t kNeighbours = 64;  // Neighbours that one agent avoids.

// Agents of one tick stream, and how many ticks late a game may apply their
// steps.
inline constexpr size_t kAgentsPerStream = 100'000;
inline constexpr uint32_t kAgentDelay = 3;

// A page of an inspection ends once it has looked at this many cells, triangles
// or points.
inline constexpr size_t kInspectedPerPage = 32'768;
// Entries in an inspection's list of world objects, flights or neighbours.
inline constexpr size_t kInspectedItems = 4096;

// Traces, curves and random points can make a reply far larger than its
// request.
inline constexpr size_t kReplyBytes = size_t{128} << 20;

inline constexpr size_t kPathsPerBatch = 4096;
inline constexpr size_t kItemsPerPage = 10'000;
inline constexpr size_t kMessageBytes = size_t{4} << 20;  // gRPC's default.

// How long a call waits for a revision that its world has not reached yet, and
// how many calls may wait in one world.
inline constexpr std::chrono::seconds kRevisionWait(2);
inline constexpr size_t kRevisionWaiters = 256;

// Path requests, tracked paths, positions and so on in one tick's message.
inline constexpr size_t kItemsPerTick = 65'536;
inline constexpr size_t kTrackedPerStream = 100'000;

// Replies that may wait for a stream's reader before the server stops reading.
inline constexpr size_t kStreamOutboxBytes = size_t{4} << 20;
inline constexpr size_t kMapFileBytes = size_t{2} << 30;
inline constexpr int kThreads = 1024;

// Per server, or for all replicas together when they share a store.
inline constexpr size_t kMaps = 10'000;
inline constexpr size_t kSharedWorlds = 1'000'000;

// Calls that wait at once for a world to be fetched from the store.
inline constexpr int kStoreLookups = 128;

inline constexpr size_t kTokens = 1024;
inline constexpr int kCallsPerConnection = 32'768;

}  // namespace airlane::limits
