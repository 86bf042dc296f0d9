#include "server/access/tls.h"

#include <grpc/grpc_security.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include "engine/base/status_macros.h"
#include "server/ops/log.h"

namespace airlane {
namespace {

template <typename Item>
using Owned = std::unique_ptr<Item, void (*)(Item*)>;

// Returns the first item of its type in `pem`, or null. Never asks for a
// passphrase.
template <typename Item>
Owned<Item> ReadFirstPem(const std::string& pem,
                         Item* (*read)(BIO*, Item**, pem_password_cb*, void*),
                         void (*free)(Item*)) {
  const Owned<BIO> text(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_vfree);
  return {read(
              text.get(), nullptr, [](char*, int, int, void*) { return -1; },
              nullptr),
          free};
}

absl::Status CheckCertificate(const char* flag, const std::string& path,
                              const std::string& pem, bool is_ours) {
  const auto first = ReadFirstPem(pem, PEM_read_bio_X509, X509_free);
  if (first == nullptr) {
    return absl::InvalidArgumentError(
        absl::StrCat(flag, ": ", path, " has no PEM certificate"));
  }
  // Check the whole chain here, since gRPC would accept a bad one and then fail
  // every handshake.
  const Owned<BIO> text(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_vfree);
  const Owned<SSL_CTX> trial(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  ERR_clear_error();
  while (const Owned<X509> next{
      PEM_read_bio_X509(text.get(), nullptr, nullptr, nullptr), X509_free}) {
    if (is_ours && SSL_CTX_use_certificate(trial.get(), next.get()) != 1) break;
  }
  if (const auto error = ERR_peek_last_error();
      ERR_GET_REASON(error) != PEM_R_NO_START_LINE) {
    return absl::InvalidArgumentError(absl::StrCat(
        flag, ": ", path, " has a certificate that cannot be used: ",
        absl::NullSafeStringView(ERR_reason_error_string(error))));
  }
  if (X509_cmp_current_time(X509_get0_notAfter(first.get())) < 0) {
    Log(Severity::kWarning, absl::StrCat(flag, ": ", path, " has expired"));
  }
  return absl::OkStatus();
}

absl::Status CheckCertificates(const TlsFiles& files, const Certificates& pem) {
  if (files.certificate.empty() && files.key.empty() &&
      files.client_authority.empty()) {
    return absl::OkStatus();
  }
  if (files.certificate.empty() || files.key.empty()) {
    return absl::InvalidArgumentError(
        "TLS needs both --tls-cert and --tls-key");
  }
  AIRLANE_RETURN_IF_ERROR(CheckCertificate("--tls-cert", files.certificate,
                                           pem.chain, /*is_ours=*/true));
  const auto secret =
      ReadFirstPem(pem.key, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (secret == nullptr ||
      X509_check_private_key(
          ReadFirstPem(pem.chain, PEM_read_bio_X509, X509_free).get(),
          secret.get()) != 1) {
    return absl::InvalidArgumentError(
        absl::StrCat("--tls-key: ", files.key,
                     " is not the unencrypted PEM key of ", files.certificate));
  }
  return files.client_authority.empty()
             ? absl::OkStatus()
             : CheckCertificate("--tls-client-ca", files.client_authority,
                                pem.client_authority, /*is_ours=*/false);
}

// gRPC's own file watcher is experimental, and takes files unchecked. Its C
// core can instead ask for the certificates before each handshake.
class ReloadedCredentials final : public grpc::ServerCredentials {
 public:
  explicit ReloadedCredentials(const Reloaded<Certificates>& certificates)
      : certificates_(certificates) {}

  // Tokens are checked by each method instead.
  void SetAuthMetadataProcessor(
      const std::shared_ptr<grpc::AuthMetadataProcessor>& /*unused*/) override {
  }

 private:
  int AddPortToServer(const std::string& address,
                      grpc_server* server) override {
    const Owned<grpc_server_credentials> credentials(
        grpc_ssl_server_credentials_create_with_options(
            grpc_ssl_server_credentials_create_options_using_config_fetcher(
                certificates_.Get()->client_authority.empty()
                    ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                    : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY,
                Fetch, this)),
        grpc_server_credentials_release);
    return grpc_server_add_http2_port(server, address.c_str(),
                                      credentials.get());
  }

  // gRPC calls it under a lock.
  static grpc_ssl_certificate_config_reload_status Fetch(
      void* credentials, grpc_ssl_server_certificate_config** config) {
    auto& self = *static_cast<ReloadedCredentials*>(credentials);
    const std::shared_ptr<const Certificates> latest = self.certificates_.Get();
    if (std::exchange(self.given_, latest) == latest) {
      return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED;
    }
    const grpc_ssl_pem_key_cert_pair pair{latest->key.c_str(),
                                          latest->chain.c_str()};
    // gRPC insists on an authority, even if it asks no client for a
    // certificate.
    const std::string& authority = latest->client_authority.empty()
                                       ? latest->chain
                                       : latest->client_authority;
    *config =
        grpc_ssl_server_certificate_config_create(authority.c_str(), &pair, 1);
    return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
  }

  const Reloaded<Certificates>& certificates_;
  std::shared_ptr<const Certificates> given_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Reloaded<Certificates>>> ReadCertificates(
    const TlsFiles& files) {
  return Reloaded<Certificates>::Read(
      "certificates",
      {{"--tls-cert", files.certificate},
       {"--tls-key", files.key},
       {"--tls-client-ca", files.client_authority}},
      [files](const std::vector<std::string>& texts)
          -> absl::StatusOr<Certificates> {
        Certificates pem{texts[0], texts[1], texts[2]};
        AIRLANE_RETURN_IF_ERROR(CheckCertificates(files, pem));
        return pem;
      });
}

std::shared_ptr<grpc::ServerCredentials> CredentialsFor(
    const Reloaded<Certificates>& certificates) {
  if (certificates.Get()->chain.empty()) {
    return grpc::InsecureServerCredentials();
  }
  return std::make_shared<ReloadedCredentials>(certificates);
}

}  // namespace airlane
