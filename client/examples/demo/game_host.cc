#include "client/examples/demo/game_host.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/examples/demo/acts.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

constexpr int kBlocks = 5;
constexpr std::array kVoxelSizes = {0.5, 1.0, 2.0};

// Steering expires, so that the craft stops if the page closes while a key is
// down.
constexpr std::chrono::milliseconds kSteeringHolds(600);

}  // namespace

GameHost::~GameHost() {
  const std::lock_guard lock(mutex_);
  Clear();
}

void GameHost::Clear() {
  if (game_ != nullptr) client_.DeleteWorld(kWorld).IgnoreError();
  game_ = nullptr;
  for (const std::string& map : std::exchange(maps_, {})) {
    client_.DeleteMap(map).IgnoreError();
  }
}

absl::Status GameHost::Rebuild(bool new_city,
                               std::optional<double> voxel_size) {
  const std::lock_guard rebuilding(rebuild_mutex_);
  if (new_city) ++seed_;
  voxel_size_ = voxel_size.value_or(voxel_size_);
  const City city(kBlocks,
                  {.seed = seed_, .tallest = 52, .widest = 18, .walled = true});
  const std::string map = absl::StrCat(kWorld, "-", ++bakes_);
  AIRLANE_RETURN_IF_ERROR(client_
                              .BakeMap(map, Game::BuildLevel(city),
                                       Game::BakeOptionsFor(city, voxel_size_))
                              .status());
  AIRLANE_ASSIGN_OR_RETURN(
      const MapInfo pens,
      client_.BakeMap(map + "-pens", Game::BuildPens(), {.voxel_size = 1}));
  AIRLANE_ASSIGN_OR_RETURN(
      const MapInfo ship,
      client_.BakeMap(map + "-ship", BuildShip(), {.voxel_size = 0.5}));

  const std::lock_guard lock(mutex_);
  Clear();
  // The server keeps a copy of each map that has been a part.
  maps_ = {map, pens.name, ship.name, PartMapName(pens.content_hash),
           PartMapName(ship.content_hash)};
  AIRLANE_RETURN_IF_ERROR(
      client_.CreateWorld(kWorld, map, /*ephemeral=*/true).status());
  game_ = std::make_unique<Game>(client_, kWorld, city,
                                 Game::PartMaps{pens.name, ship.name});
  return absl::OkStatus();
}

absl::Status GameHost::Tick(double seconds) {
  absl::Status status = Play(seconds);
  if (absl::IsNotFound(status)) status = Open();
  const bool is_away =
      absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status);
  return is_away ? absl::OkStatus() : status;
}

absl::Status GameHost::Play(double seconds) {
  const std::lock_guard lock(mutex_);
  if (game_ == nullptr) return absl::NotFoundError("the city has no world");
  if (std::chrono::steady_clock::now() >= steered_ + kSteeringHolds) {
    input_.steering = Vec3(0);
  }
  return game_->Tick(std::exchange(input_, {input_.steering}), seconds);
}

std::vector<Sight> GameHost::Describe() const {
  const std::lock_guard lock(mutex_);
  return game_ == nullptr ? std::vector<Sight>() : game_->Describe();
}

absl::StatusOr<std::string> GameHost::Answer(const std::string& json) try {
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
    input_.steering = direction / std::max(1.0, glm::length(direction));
    steered_ = std::chrono::steady_clock::now();
  }
  if (command.value("fire", false)) {
    const std::lock_guard lock(mutex_);
    input_.fires = true;
  }
  auto sights = nlohmann::json::array();
  for (const auto& [title, caption, status, focus, distance] : Describe()) {
    sights.push_back(
        {{"title", title},
         {"caption", caption},
         {"status", status},
         {"focus", {{"x", focus.x}, {"y", focus.y}, {"z", focus.z}}},
         {"distance", distance}});
  }
  return nlohmann::json{{"sights", sights}, {"voxel_sizes", kVoxelSizes}}
      .dump();
} catch (const nlohmann::json::exception& error) {
  return absl::InvalidArgumentError(error.what());
}

}  // namespace airlane
