// The options that say how a command connects to its server.
#pragma once

#include <CLI/App.hpp>
#include <string>

#include "absl/status/statusor.h"
#include "client/sdk/client.h"

namespace airlane {

// The server's address, and the timeout, token and TLS settings. Environment
// variables give the defaults.
class ServerChoice {
 public:
  ServerChoice();

  void Declare(CLI::App& command);

  const std::string& address() const { return address_; }

  // Reads the files that the options name.
  absl::StatusOr<ClientOptions> ReadOptions() const;

 private:
  std::string address_;
  double timeout_seconds_ = 30;
  std::string token_file_;
  bool tls_ = false;
  bool behind_tls_proxy_ = false;
  TlsOptions tls_files_;  // With paths in place of the PEM text.
};

}  // namespace airlane
