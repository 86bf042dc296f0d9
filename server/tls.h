#pragma once

#include <grpcpp/security/server_credentials.h>

#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace airlane {

// Paths of PEM files. With none there is no TLS.
struct TlsFiles {
  std::string certificate;
  std::string key;
  std::string client_authority;  // Requires clients to have a certificate.
};

// gRPC would report a wrong file only as a failure to listen. This names it.
absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> ReadCredentials(
    const TlsFiles& files);

}  // namespace airlane
