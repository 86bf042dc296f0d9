// The settings of the Redis store.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace airlane {

// Paths of PEM files, which are read anew for each connection.
struct RedisTlsFiles {
  std::string authority;  // If empty, the system's authorities are trusted.
  std::string certificate;
  std::string key;
};

struct RedisOptions {
  std::string url;
  RedisTlsFiles tls;
  bool accept_loss = false;

  // How long worlds are kept past their leases while a replica that had loaded
  // them is unreachable.
  int lease_grace_seconds = 24 * 60 * 60;
};

struct RedisAddress {
  // Takes redis[s]://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE].
  static absl::StatusOr<RedisAddress> Parse(absl::string_view url);

  std::string host;
  int port = 6379;
  int database = 0;
  std::string user{};
  std::string password{};
  bool has_tls = false;
};

}  // namespace airlane
