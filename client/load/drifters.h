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

// The obstacles that a load test moves: spheres two voxels in radius, which
// start near the ends of its queries and drift one voxel a move.
class Drifters {
 public:
  static constexpr size_t kCount = 100;

  // Both must outlive this.
  Drifters(Client& client, const WorldInfo& world)
      : client_(client), world_(world) {}

  absl::Status Add(std::span<const PathRequest> requests) {
    const double voxel = world_.map.voxel_size;
    // Two tests may share a world.
    const std::string prefix =
        absl::StrCat("load-", absl::Hex(std::random_device()()), "-");
    std::vector<Edit> edits;
    for (size_t i = 0; i < kCount; ++i) {
      const PathRequest& request = requests[i * requests.size() / kCount];
      const Vec3 home =
          (i % 2 == 0 ? request.start : request.goal) +
          RandomDirection() * (kHomeDistance * voxel + world_.map.radii.back());
      const Drifter& drifter = drifters_.emplace_back(
          Drifter{absl::StrCat(prefix, i), home, home, RandomDirection()});
      edits.emplace_back(
          AddObstacle{drifter.name, Sphere{kRadius * voxel}, {home}});
    }
    return client_.ApplyBatch(world_.id, edits).status();
  }

  // Makes that many moves in one batch, of each drifter in turn.
  absl::Status Move(size_t count) {
    AIRLANE_ASSERT(!drifters_.empty());
    const double voxel = world_.map.voxel_size;
    std::vector<Edit> edits;
    while (edits.size() < count) {
      Drifter& drifter = drifters_[next_++ % drifters_.size()];
      if (glm::distance(drifter.position, drifter.home) > kRange * voxel) {
        drifter.heading =
            glm::normalize(glm::normalize(drifter.home - drifter.position) +
                           RandomDirection() * 0.5);
      }
      drifter.position += drifter.heading * voxel;
      edits.emplace_back(MoveObstacle{drifter.name, drifter.position});
    }
    return client_.ApplyBatch(world_.id, edits).status();
  }

  // Removes those that Add() may have added, even if it failed.
  absl::Status Remove() {
    if (drifters_.empty()) return absl::OkStatus();
    std::vector<Edit> edits;
    edits.reserve(drifters_.size());
    for (const Drifter& drifter : drifters_) {
      edits.emplace_back(RemoveObstacle{drifter.name});
    }
    const absl::Status status = client_.ApplyBatch(world_.id, edits).status();
    // NOT_FOUND means that the world has been deleted.
    if (absl::IsNotFound(status)) return absl::OkStatus();
    return InContext(absl::StrCat("obstacle ", drifters_.back().name,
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
  std::vector<Drifter> drifters_;
  size_t next_ = 0;
  std::mt19937 random_;  // Unseeded, so that every test makes the same moves.
};

}  // namespace airlane
