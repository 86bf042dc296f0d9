#include "server/tls.h"

#include <openssl/pem.h>

#include "engine/base/status_macros.h"
#include "engine/format/file.h"
#include "server/log.h"

namespace airlane {
namespace {

template <typename Item>
using Owned = std::unique_ptr<Item, void (*)(Item*)>;

// Null if the text has none. It asks for no passphrase.
template <typename Item>
Owned<Item> FirstIn(const std::string& pem,
                    Item* (*read)(BIO*, Item**, pem_password_cb*, void*),
                    void (*free)(Item*)) {
  const Owned<BIO> text(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_vfree);
  return {read(
              text.get(), nullptr, [](char*, int, int, void*) { return -1; },
              nullptr),
          free};
}

absl::StatusOr<std::string> ReadCertificates(const char* flag,
                                             const std::string& path) {
  AIRLANE_ASSIGN_OR_RETURN(std::string pem, InContext(flag, ReadFile(path)));
  if (const auto first = FirstIn(pem, PEM_read_bio_X509, X509_free)) {
    if (X509_cmp_current_time(X509_get0_notAfter(first.get())) < 0) {
      LogWarning(absl::StrCat(flag, ": ", path, " has expired"));
    }
    return pem;
  }
  return absl::InvalidArgumentError(
      absl::StrCat(flag, ": ", path, " has no PEM certificate"));
}

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> ReadCredentials(
    const TlsFiles& files) {
  if (files.certificate.empty() && files.key.empty() &&
      files.client_authority.empty()) {
    return grpc::InsecureServerCredentials();
  }
  if (files.certificate.empty() || files.key.empty()) {
    return absl::InvalidArgumentError(
        "TLS needs both --tls-cert and --tls-key");
  }
  AIRLANE_ASSIGN_OR_RETURN(const std::string chain,
                           ReadCertificates("--tls-cert", files.certificate));
  AIRLANE_ASSIGN_OR_RETURN(const std::string key,
                           InContext("--tls-key", ReadFile(files.key)));
  const auto secret = FirstIn(key, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (secret == nullptr ||
      X509_check_private_key(FirstIn(chain, PEM_read_bio_X509, X509_free).get(),
                             secret.get()) != 1) {
    return absl::InvalidArgumentError(
        absl::StrCat("--tls-key: ", files.key,
                     " is not the unencrypted PEM key of ", files.certificate));
  }
  grpc::SslServerCredentialsOptions options(
      files.client_authority.empty()
          ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
          : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  options.pem_key_cert_pairs.push_back({key, chain});
  if (!files.client_authority.empty()) {
    AIRLANE_ASSIGN_OR_RETURN(
        options.pem_root_certs,
        ReadCertificates("--tls-client-ca", files.client_authority));
  }
  return grpc::SslServerCredentials(options);
}

}  // namespace airlane
