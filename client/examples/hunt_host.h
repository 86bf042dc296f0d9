// Connects the demo's game to a server and to the viewer's controls.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <string>

#include "client/examples/hunt.h"

namespace airlane {

// Keeps a hunt and its city on a server, and handles commands from the viewer.
// Thread-safe. The destructor deletes its world and map from the server.
class HuntHost {
 public:
  static constexpr const char* kWorld = "airlane-hunt";

  explicit HuntHost(Client& client) : client_(client) {}
  ~HuntHost();

  absl::Status Open() { return Rebuild(/*new_city=*/false, /*voxel_size=*/1); }
  absl::Status Tick(double seconds);
  Hunt::Score score() const;

  // Handles a command: {"steer": [x, y, z]}, which lasts for 0.6 s, or
  // {"voxel_size": n, "new_city": bool}. Returns the score and the allowed
  // voxel sizes, as JSON.
  absl::StatusOr<std::string> Answer(const std::string& json);

 private:
  // The hunt goes on in the old city until the new one is baked.
  absl::Status Rebuild(bool new_city, double voxel_size);
  void Clear();  // The caller must hold mutex_.

  Client& client_;

  std::mutex rebuild_mutex_;  // Locked before mutex_. Guards seed_ and bakes_.
  uint32_t seed_ = 1;
  int bakes_ = 0;

  mutable std::mutex mutex_;  // Guards the rest.
  std::string map_;
  std::unique_ptr<Hunt> hunt_;
  Vec3 steering_{0};
  std::chrono::steady_clock::time_point steered_;
};

}  // namespace airlane
