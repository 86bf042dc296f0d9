// Connects the demo's game to a server and to the viewer's controls.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "client/examples/demo/game.h"

namespace airlane {

// Keeps a game and its maps on a server, and handles commands from the viewer.
// Thread-safe. The destructor deletes its world and maps from the server.
class GameHost {
 public:
  static constexpr const char* kWorld = "airlane-hunt";

  explicit GameHost(Client& client) : client_(client) {}
  ~GameHost();

  absl::Status Open() { return Rebuild(/*new_city=*/false, std::nullopt); }

  // The game pauses while the server is away, and starts again in the same city
  // if the server has lost the world.
  absl::Status Tick(double seconds);
  std::vector<Sight> Describe() const;

  // Handles a command: {"steer": [x, y, z]}, which lasts for 0.6 s, {"fire":
  // true}, or
  // {"voxel_size": n, "new_city": bool}. Returns the sights and the allowed
  // voxel sizes, as JSON.
  absl::StatusOr<std::string> Answer(const std::string& json);

 private:
  // The game goes on in the old city until the new one is baked.
  // With no voxel size, it keeps the last.
  absl::Status Rebuild(bool new_city, std::optional<double> voxel_size);
  absl::Status Play(double seconds);
  void Clear();  // The caller must hold mutex_.

  Client& client_;

  std::mutex rebuild_mutex_;  // Locked before mutex_. Guards the next three.
  uint32_t seed_ = 1;
  double voxel_size_ = 1;
  int bakes_ = 0;

  mutable std::mutex mutex_;  // Guards the rest.
  std::vector<std::string> maps_;
  std::unique_ptr<Game> game_;
  Game::Input input_;
  std::chrono::steady_clock::time_point steered_;
};

}  // namespace airlane
