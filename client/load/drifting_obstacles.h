// The moving obstacles of a load test that replays queries.
#pragma once

#include <random>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "client/sdk/client.h"
#include "engine/base/invariant.h"
#include "engine/base/status_macros.h"

namespace airlane {

// Spheres that start near the queries' starts and goals, and drift one voxel
// with each move.
class DriftingObstacles {
 public:
  static constexpr size_t kCount = 100;

  // `client` and `world` must outlive this object.
  DriftingObstacles(Client& client, const WorldInfo& world)
      : client_(client), world_(world) {}

  absl::Status Add(std::span<const PathRequest> requests) {
    const double voxel = world_.map.voxel_size;
    // Names are random, because two tests may share a world.
    const std::string prefix =
        absl::StrCat("load-", absl::Hex(std::random_device()()), "-");
    std::vector<Edit> edits;
    for (size_t i = 0; i < kCount; ++i) {
      const PathRequest& request = requests[i * requests.size() / kCount];
      const Vec3 home =
          (i % 2 == 0 ? request.start : request.goal) +
          RandomDirection() * (kHomeDistance * voxel + world_.map.radii.back());
      const Drifter& obstacle = obstacles_.emplace_back(
          Drifter{absl::StrCat(prefix, i), home, home, RandomDirection()});
      edits.emplace_back(
          AddObstacle{obstacle.name, Sphere{kRadius * voxel}, {home}});
    }
    return client_.ApplyBatch(world_.id, edits).status();
  }

  // Sends `count` moves in one batch, taking the obstacles in turn.
  absl::Status Move(size_t count) {
    AIRLANE_ASSERT(!obstacles_.empty());
    const double voxel = world_.map.voxel_size;
    std::vector<Edit> edits;
    while (edits.size() < count) {
      Drifter& obstacle = obstacles_[next_++ % obstacles_.size()];
      if (glm::distance(obstacle.position, obstacle.home) > kRange * voxel) {
        obstacle.heading =
            glm::normalize(glm::normalize(obstacle.home - obstacle.position) +
                           RandomDirection() * 0.5);
      }
      obstacle.position += obstacle.heading * voxel;
      edits.emplace_back(MoveObstacle{obstacle.name, obstacle.position});
    }
    return client_.ApplyBatch(world_.id, edits).status();
  }

  // Removes the obstacles. Call it even if Add() failed, since they may have
  // been added all the same.
  absl::Status Remove() {
    if (obstacles_.empty()) return absl::OkStatus();
    std::vector<Edit> edits;
    edits.reserve(obstacles_.size());
    for (const Drifter& obstacle : obstacles_) {
      edits.emplace_back(RemoveObstacle{obstacle.name});
    }
    const absl::Status status = client_.ApplyBatch(world_.id, edits).status();
    // NOT_FOUND means that the world has been deleted.
    if (absl::IsNotFound(status)) return absl::OkStatus();
    return InContext(absl::StrCat("obstacle ", obstacles_.back().name,
                                  " and others may be left in the world"),
                     status);
  }

 private:
  // In voxels. Each obstacle's home is kHomeDistance from a query's start or
  // goal, so that the obstacle does not block it at first. It turns back once
  // it is kRange from home.
  static constexpr double kRadius = 2;
  static constexpr double kHomeDistance = 8;
  static constexpr double kRange = 24;

  struct Drifter {
    std::string name;
    Vec3 home;
    Vec3 position;
    Vec3 heading;
  };

  Vec3 RandomDirection() {
    std::normal_distribution<double> normal;
    return glm::normalize(
        Vec3{normal(random_), normal(random_), normal(random_)});
  }

  Client& client_;
  const WorldInfo& world_;
  std::vector<Drifter> obstacles_;
  size_t next_ = 0;
  std::mt19937 random_;  // Default seed: every test makes the same moves.
};

}  // namespace airlane
