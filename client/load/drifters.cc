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
  for (size_t i = 0; i < kCount; ++i) {
    const PathRequest& request = requests[i * requests.size() / kCount];
    const Vec3 home =
        (i % 2 == 0 ? request.start : request.goal) +
        RandomDirection() * (kHomeDistance * voxel + world_.map.radii.back());
    const Drifter& drifter = drifters_.emplace_back(
        Drifter{absl::StrCat(prefix, i), home, home, RandomDirection()});
    AIRLANE_RETURN_IF_ERROR(
        client_
            .Apply(world_.id,
                   AddObstacle{drifter.name, Sphere{kRadius * voxel}, {home}})
            .status());
  }
  return absl::OkStatus();
}

absl::Status Drifters::MoveNext() {
  const double voxel = world_.map.voxel_size;
  Drifter& drifter = drifters_[next_++ % drifters_.size()];
  if (glm::distance(drifter.position, drifter.home) > kRange * voxel) {
    drifter.heading =
        glm::normalize(glm::normalize(drifter.home - drifter.position) +
                       RandomDirection() * 0.5);
  }
  drifter.position += drifter.heading * voxel;
  return client_.Apply(world_.id, MoveObstacle{drifter.name, drifter.position})
      .status();
}

absl::Status Drifters::Remove() {
  for (; !drifters_.empty(); drifters_.pop_back()) {
    const std::string& name = drifters_.back().name;
    const absl::Status status =
        client_.Apply(world_.id, RemoveObstacle{name}).status();
    if (status.ok() || absl::IsNotFound(status)) continue;
    return InContext(
        absl::StrCat("obstacle ", name, " and others may be left in the world"),
        status);
  }
  return absl::OkStatus();
}

}  // namespace airlane
