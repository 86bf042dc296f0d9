#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "engine/base/machine.h"

namespace airlane {

struct ServerOptions {
  std::string listen = "127.0.0.1:50051";
  std::string metrics_listen = "127.0.0.1:9464";
  std::string data_dir;  // Empty keeps maps in memory only.
  int workers = UsableCores();
  size_t max_queue = 16'384;  // In searches.
  size_t max_worlds = 10'000;
  size_t map_memory_mib = UsableMemoryBytes() / 2 >> 20;
  int drain_seconds = 10;
};

// The whole service, listening.
class Server {
 public:
  static absl::StatusOr<std::unique_ptr<Server>> Start(
      const ServerOptions& options);

  // Fails health checks, refuses new calls, gives running ones `drain_seconds`
  // to end, and cancels the rest.
  ~Server();

 private:
  struct Parts;
  explicit Server(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace airlane
