#include "client/examples/hunt_host.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

constexpr int kBlocks = 5;
constexpr std::array kVoxelSizes = {0.5, 1.0, 2.0};

// Steering expires, so that the craft stops if the page closes while a key is
// down.
constexpr std::chrono::milliseconds kSteeringHolds(600);

}  // namespace

HuntHost::~HuntHost() {
  const std::lock_guard lock(mutex_);
  Clear();
}

void HuntHost::Clear() {
  if (hunt_ != nullptr) client_.DeleteWorld(kWorld).IgnoreError();
  hunt_ = nullptr;
  if (!map_.empty()) client_.DeleteMap(map_).IgnoreError();
}

absl::Status HuntHost::Rebuild(bool new_city,
                               std::optional<double> voxel_size) {
  const std::lock_guard rebuilding(rebuild_mutex_);
  if (new_city) ++seed_;
  voxel_size_ = voxel_size.value_or(voxel_size_);
  const City city(kBlocks,
                  {.seed = seed_, .tallest = 52, .widest = 18, .walled = true});
  const std::string map = absl::StrCat(kWorld, "-", ++bakes_);
  const BakeOptions options{
      .voxel_size = voxel_size_,
      .radii = {Hunt::kSmallRadius, Hunt::kLargeRadius},
      .walkers = {{.radius = 0.5, .height = 2, .step = 0.5}},
      .bounds = city.bounds()};
  AIRLANE_RETURN_IF_ERROR(client_.BakeMap(map, city.Build(), options).status());

  const std::lock_guard lock(mutex_);
  Clear();
  map_ = map;
  AIRLANE_RETURN_IF_ERROR(
      client_.CreateWorld(kWorld, map, /*ephemeral=*/true).status());
  hunt_ = std::make_unique<Hunt>(client_, kWorld, city);
  return absl::OkStatus();
}

absl::Status HuntHost::Tick(double seconds) {
  absl::Status status = Play(seconds);
  if (absl::IsNotFound(status)) status = Open();
  const bool is_away =
      absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status);
  return is_away ? absl::OkStatus() : status;
}

absl::Status HuntHost::Play(double seconds) {
  const std::lock_guard lock(mutex_);
  if (hunt_ == nullptr) return absl::NotFoundError("the city has no world");
  const bool holds =
      std::chrono::steady_clock::now() < steered_ + kSteeringHolds;
  return hunt_->Tick(holds ? steering_ : Vec3(0), seconds);
}

Hunt::Score HuntHost::score() const {
  const std::lock_guard lock(mutex_);
  return hunt_ == nullptr ? Hunt::Score() : hunt_->score();
}

absl::StatusOr<std::string> HuntHost::Answer(const std::string& json) try {
  const auto command = nlohmann::json::parse(json);
  const bool new_city = command.value("new_city", false);
  const auto [x, y, z] = command.value("steer", std::array<double, 3>{});
  if (command.contains("voxel_size")) {
    const double voxel_size = command["voxel_size"];
    if (std::ranges::count(kVoxelSizes, voxel_size) == 0) {
      return absl::InvalidArgumentError(absl::StrCat(
          "voxel_size must be one of ", absl::StrJoin(kVoxelSizes, ", ")));
    }
    AIRLANE_RETURN_IF_ERROR(Rebuild(new_city, voxel_size));
  }
  if (command.contains("steer")) {
    const Vec3 direction = glm::clamp(Vec3(x, y, z), -1.0, 1.0);
    const std::lock_guard lock(mutex_);
    steering_ = direction / std::max(1.0, glm::length(direction));
    steered_ = std::chrono::steady_clock::now();
  }
  const Hunt::Score now = score();
  return nlohmann::json{{"small", now.small},
                        {"large", now.large},
                        {"caught", now.caught},
                        {"chasing", now.chasing},
                        {"voxel_sizes", kVoxelSizes}}
      .dump();
} catch (const nlohmann::json::exception& error) {
  return absl::InvalidArgumentError(error.what());
}

}  // namespace airlane
