#pragma once

#include <grpcpp/security/server_credentials.h>

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/access/reloaded.h"

namespace airlane {

// Paths of PEM files. With none there is no TLS.
struct TlsFiles {
  std::string certificate;
  std::string key;
  std::string client_authority;  // Requires clients to have a certificate.
};

// Their PEM text.
struct Certificates {
  std::string chain;  // Empty if there is no TLS.
  std::string key;
  std::string client_authority;
};

// gRPC would report a wrong file only as a failure to listen. This names it.
absl::StatusOr<std::unique_ptr<Reloaded<Certificates>>> ReadCertificates(
    const TlsFiles& files);

// Each new connection gets the latest. They must outlive the gRPC server.
std::shared_ptr<grpc::ServerCredentials> CredentialsFor(
    const Reloaded<Certificates>& certificates);

}  // namespace airlane
