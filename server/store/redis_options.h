#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace airlane {

// Paths of PEM files, which are read anew for each connection.
struct RedisTlsFiles {
  std::string authority;  // Empty trusts the system's.
  std::string certificate;
  std::string key;
};

struct RedisOptions {
  std::string url;
  RedisTlsFiles tls;
  bool accept_loss = false;

  // How long a replica that is out of touch keeps its worlds from lapsing.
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
