// Parses and checks the addresses on which a program listens.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace airlane {

struct ListenAddress {
  std::string host;          // An IPv6 address keeps its brackets.
  int port = 0;              // 0 lets the system choose.
  bool is_loopback = false;  // Whether all of the host's addresses are.

  std::string ToString() const;
  std::string bare_host() const;  // Without brackets.
};

// Parses HOST:PORT, and checks that it can be bound. The error gives the cause,
// which the libraries that listen do not report.
absl::StatusOr<ListenAddress> CheckListenAddress(absl::string_view text);

}  // namespace airlane
