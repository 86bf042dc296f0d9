// Loads the server's TLS certificates, and passes them to gRPC.
#pragma once

#include <grpcpp/security/server_credentials.h>

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/access/reloaded.h"

namespace airlane {

// Paths of PEM files. If all are empty, there is no TLS.
struct TlsFiles {
  std::string certificate;
  std::string key;
  std::string client_authority;  // Requires clients to have a certificate.
};

// The contents of those files.
struct Certificates {
  std::string chain;  // Empty if there is no TLS.
  std::string key;
  std::string client_authority;
};

// Reads and checks the files. Errors name the file at fault, whereas gRPC would
// only report that it cannot listen.
absl::StatusOr<std::unique_ptr<Reloaded<Certificates>>> ReadCertificates(
    const TlsFiles& files);

// Each new connection uses the latest certificates, which must outlive the gRPC
// server.
std::shared_ptr<grpc::ServerCredentials> CredentialsFor(
    const Reloaded<Certificates>& certificates);

}  // namespace airlane
