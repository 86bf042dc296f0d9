#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "engine/runtime/runtime.h"
#include "server/access/tls.h"
#include "server/store/redis_options.h"

namespace airlane {

struct ServerOptions {
  std::string listen = "127.0.0.1:50051";
  std::string metrics_listen = "127.0.0.1:9464";
  std::string data_dir;  // With neither this nor a URL, nothing is stored.
  RedisOptions store;
  RuntimeOptions runtime;
  size_t max_streams = 20'000;
  int max_rate = 1'000'000;  // For each token.
  int unready_seconds = 0;
  int drain_seconds = 10;

  TlsFiles tls;
  std::string tokens_file;
  bool allow_unauthenticated = false;
  bool behind_tls_proxy = false;
};

// The whole service, listening.
class Server {
 public:
  static absl::StatusOr<std::unique_ptr<Server>> Start(
      const ServerOptions& options);

  // Call a few times a second, from one thread. It takes in new tokens and
  // certificates, and makes the server ready once it has reached its store. It
  // fails if that store turns out to be unusable.
  absl::Status Tend();

  // Fails health checks, serves on for `unready_seconds`, refuses new calls,
  // gives running ones `drain_seconds` to end, and cancels the rest.
  ~Server();

 private:
  struct Parts;
  explicit Server(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace airlane
