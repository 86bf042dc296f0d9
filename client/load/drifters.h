#pragma once

#include <random>
#include <span>
#include <string>
#include <vector>

#include "client/sdk/client.h"

namespace airlane {

// The obstacles that a load test moves: spheres two voxels in radius, which
// start near the ends of its queries and drift one voxel a move.
class Drifters {
 public:
  static constexpr size_t kCount = 100;

  // Both must outlive this.
  Drifters(Client& client, const WorldInfo& world)
      : client_(client), world_(world) {}

  absl::Status Add(std::span<const PathRequest> requests);

  // Makes that many moves in one batch, of each drifter in turn.
  absl::Status Move(size_t count);

  // Removes those that Add() may have added, even if it failed.
  absl::Status Remove();

 private:
  struct Drifter {
    std::string name;
    Vec3 home;
    Vec3 position;
    Vec3 heading;
  };

  Vec3 RandomDirection();

  Client& client_;
  const WorldInfo& world_;
  std::vector<Drifter> drifters_;
  size_t next_ = 0;
  std::mt19937 random_;  // Unseeded, so that every test makes the same moves.
};

}  // namespace airlane
