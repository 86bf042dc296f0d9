#include "client/load/destinations.h"

#include <algorithm>
#include <random>

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

constexpr size_t kSamples = 2048;
constexpr size_t kProbesInACall = 64;  // Small enough for a busy server.
constexpr size_t kHubsTried = 8;

// Requests a path to each of `goals`, and returns those that are complete. With
// no `start`, each path starts at its own goal, which just snaps that goal to
// free space.
absl::StatusOr<std::vector<Path>> FindCompletePaths(
    Client& client, const std::string& world, PathRequest query,
    std::optional<Vec3> start, std::span<const Vec3> goals) {
  std::vector<Path> paths;
  std::vector<PathRequest> requests;
  for (const Vec3& goal : goals) {
    query.start = start.value_or(goal);
    query.goal = goal;
    requests.push_back(query);
    if (requests.size() < kProbesInACall && &goal != &goals.back()) continue;
    AIRLANE_ASSIGN_OR_RETURN(
        auto reply, client.FindPaths(world, std::exchange(requests, {})));
    for (Path& path : reply.value) {
      if (path.status == PathStatus::kInvalid) {
        return absl::InvalidArgumentError(path.message);
      }
      if (path.status == PathStatus::kComplete) {
        paths.push_back(std::move(path));
      }
    }
  }
  return paths;
}

}  // namespace

absl::StatusOr<std::vector<Vec3>> FindDestinations(
    Client& client, const WorldInfo& world, const PathRequest& query,
    std::span<const Vec3> hints) {
  std::mt19937 random;  // Default seed: every test gets the same points.
  std::vector<Vec3> samples;
  std::sample(hints.begin(), hints.end(), std::back_inserter(samples), kSamples,
              random);
  if (hints.empty()) {
    const RandomPoints in_the_game{
        .count = kSamples,
        .access = {query.radius, query.ignore, query.forbidden_zones,
                   query.altitude}};
    AIRLANE_ASSIGN_OR_RETURN(auto drawn, client.Query(world.id, in_the_game));
    samples = std::move(drawn.value.points);
  }

  const PathRequest plain{.radius = query.radius,
                          .snap_distance = query.snap_distance,
                          .ignore = query.ignore,
                          .forbidden_zones = query.forbidden_zones,
                          .altitude = query.altitude};
  const auto paths_from = [&](std::optional<Vec3> start) {
    return FindCompletePaths(client, world.id, plain, start, samples);
  };
  AIRLANE_ASSIGN_OR_RETURN(const auto snapped, paths_from(std::nullopt));
  samples.clear();
  for (const Path& path : snapped) samples.push_back(path.points.back());

  std::vector<Path> best;
  for (size_t hub = 0; hub < std::min(kHubsTried, samples.size()) &&
                       best.size() <= samples.size() / 2;
       ++hub) {
    AIRLANE_ASSIGN_OR_RETURN(auto paths, paths_from(samples[hub]));
    if (paths.size() > best.size()) best = std::move(paths);
  }
  if (best.size() < 2) {
    return absl::FailedPreconditionError(
        absl::StrCat("found no room to fly in world \"", world.id,
                     "\"; give --queries whose ends are free"));
  }
  samples.clear();
  for (const Path& path : best) samples.push_back(path.points.back());
  if (!hints.empty()) return samples;

  // Random points mostly see each other, which would make the test too easy.
  std::vector<Vec3> corners;
  for (size_t hub = 0;
       hub < std::min(kHubsTried, samples.size()) && corners.size() < kSamples;
       ++hub) {
    AIRLANE_ASSIGN_OR_RETURN(const auto paths, paths_from(samples[hub]));
    for (const Path& path : paths) {
      corners.insert(corners.end(), path.points.begin() + 1,
                     path.points.end() - 1);
    }
  }
  return corners.size() < kProbesInACall ? samples : corners;
}

}  // namespace airlane
