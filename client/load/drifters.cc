#include "client/load/drifters.h"

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

// In voxels.
constexpr double kRadius = 2;
constexpr double kHomeDistance = 8;  // From an endpoint, which then stays free.
constexpr double kRange = 24;        // From home.

}  // namespace

Vec3 Drifters::RandomDirection() {
  std::normal_distribution<double> normal;
  return glm::normalize(
      Vec3{normal(random_), normal(random_), normal(random_)});
}

absl::Status Drifters::Add(std::span<const PathRequest> requests) {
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

absl::Status Drifters::Move(size_t count) {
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

absl::Status Drifters::Remove() {
  if (drifters_.empty()) return absl::OkStatus();
  std::vector<Edit> edits;
  edits.reserve(drifters_.size());
  for (const Drifter& drifter : drifters_) {
    edits.emplace_back(RemoveObstacle{drifter.name});
  }
  const absl::Status status = client_.ApplyBatch(world_.id, edits).status();
  if (absl::IsNotFound(status)) return absl::OkStatus();  // The world is gone.
  return InContext(absl::StrCat("obstacle ", drifters_.back().name,
                                " and others may be left in the world"),
                   status);
}

}  // namespace airlane
