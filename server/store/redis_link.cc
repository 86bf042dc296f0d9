#include "server/store/redis_link.h"

#include <hiredis/hiredis.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

constexpr timeval kTimeout{.tv_sec = 3, .tv_usec = 0};

RedisReply Convert(const redisReply& reply) {
  RedisReply converted{.is_error = reply.type == REDIS_REPLY_ERROR};
  if (reply.type == REDIS_REPLY_INTEGER) {
    converted.text = std::to_string(reply.integer);
  }
  if (reply.str != nullptr) converted.text.assign(reply.str, reply.len);
  for (size_t i = 0; i < reply.elements; ++i) {
    converted.items.push_back(Convert(*reply.element[i]));
  }
  return converted;
}

// Makes an OpenSSL call, retries it if a signal interrupts it, and converts any
// failure to a status.
absl::Status Transfer(absl::FunctionRef<bool()> call) {
  do {
    ERR_clear_error();
    errno = 0;
    if (call()) return absl::OkStatus();
  } while (errno == EINTR);
  if (errno == EAGAIN) return absl::DeadlineExceededError("no answer in time");
  const auto error = ERR_peek_error();
  if (ERR_GET_LIB(error) == ERR_LIB_SSL &&
      ERR_GET_REASON(error) != SSL_R_UNEXPECTED_EOF_WHILE_READING) {
    return absl::FailedPreconditionError(absl::StrCat(
        "TLS: ", absl::NullSafeStringView(ERR_reason_error_string(error))));
  }
  return absl::UnavailableError(errno == 0
                                    ? "it closed the connection"
                                    : std::generic_category().message(errno));
}

absl::Status LoadTlsFiles(const RedisTlsFiles& files, SSL_CTX* settings) {
  const auto unusable = [](absl::string_view flag, absl::string_view path,
                           absl::string_view expected) {
    return absl::FailedPreconditionError(
        absl::StrCat(flag, ": cannot read ", path, " as ", expected));
  };
  if (files.authority.empty()) {
    SSL_CTX_set_default_verify_paths(settings);
  } else if (SSL_CTX_load_verify_file(settings, files.authority.c_str()) != 1) {
    return unusable("--store-ca", files.authority, "a PEM certificate");
  }
  if (files.certificate.empty()) return absl::OkStatus();
  if (SSL_CTX_use_certificate_chain_file(settings, files.certificate.c_str()) !=
      1) {
    return unusable("--store-cert", files.certificate, "a PEM certificate");
  }
  SSL_CTX_set_default_passwd_cb(settings,
                                [](char*, int, int, void*) { return -1; });
  if (SSL_CTX_use_PrivateKey_file(settings, files.key.c_str(),
                                  SSL_FILETYPE_PEM) != 1) {
    return unusable("--store-key", files.key,
                    "the unencrypted PEM key of --store-cert");
  }
  return absl::OkStatus();
}

}  // namespace

uint64_t RedisReply::number() const {
  uint64_t value = 0;
  return absl::SimpleAtoi(text, &value) ? value : 0;
}

const RedisReply& RedisReply::operator[](size_t index) const {
  static const RedisReply* const kNone = new RedisReply();
  return index < items.size() ? items[index] : *kNone;
}

absl::StatusOr<std::unique_ptr<RedisLink>> RedisLink::Open(
    const RedisAddress& address, const RedisTlsFiles& files) {
  std::unique_ptr<RedisLink> link(new RedisLink());
  link->context_ =
      redisConnectWithTimeout(address.host.c_str(), address.port, kTimeout);
  if (link->context_ == nullptr) return absl::UnavailableError("out of memory");
  if (link->context_->err != 0) {
    return absl::UnavailableError(link->context_->errstr);
  }
  redisSetTimeout(link->context_, kTimeout);
  redisEnableKeepAlive(link->context_);
  link->bytes_ = BIO_new_socket(link->context_->fd, BIO_NOCLOSE);
  if (address.has_tls) {
    AIRLANE_RETURN_IF_ERROR(link->StartTls(address.host, files));
  }
  return link;
}

RedisLink::~RedisLink() {
  BIO_free_all(bytes_);
  redisFree(context_);
}

absl::Status RedisLink::StartTls(const std::string& host,
                                 const RedisTlsFiles& files) {
  SSL_CTX* const settings = SSL_CTX_new(TLS_client_method());
  const absl::Cleanup release = [settings] { SSL_CTX_free(settings); };
  SSL_CTX_set_verify(settings, SSL_VERIFY_PEER, nullptr);
  AIRLANE_RETURN_IF_ERROR(LoadTlsFiles(files, settings));
  bytes_ = BIO_push(BIO_new_ssl(settings, /*client=*/1), bytes_);

  // OpenSSL's macros for these calls have casts that our warnings forbid.
  SSL* session = nullptr;
  BIO_ctrl(bytes_, BIO_C_GET_SSL, 0, static_cast<void*>(&session));
  std::string name = host;
  SSL_ctrl(session, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name,
           name.data());
  if (SSL_set1_host(session, host.c_str()) != 1) {
    return absl::FailedPreconditionError("TLS cannot check that host's name");
  }
  absl::Status status =
      Transfer([&] { return SSL_do_handshake(session) == 1; });
  const auto verdict = SSL_get_verify_result(session);
  if (verdict == X509_V_OK) return InContext("in the TLS handshake", status);
  return absl::FailedPreconditionError(absl::StrCat(
      "its certificate is refused: ", X509_verify_cert_error_string(verdict),
      "; see --store-ca"));
}

absl::Status RedisLink::Send(const RedisWords& words) {
  std::vector<const char*> starts;
  std::vector<size_t> sizes;
  for (const absl::string_view word : words) {
    starts.push_back(word.empty() ? "" : word.data());
    sizes.push_back(word.size());
  }
  char* command = nullptr;
  const int size = redisFormatCommandArgv(
      &command, static_cast<int>(words.size()), starts.data(), sizes.data());
  if (size < 0) return absl::UnavailableError("out of memory");
  const absl::Cleanup release = [command] { redisFreeCommand(command); };
  for (absl::string_view rest(command, static_cast<size_t>(size));
       !rest.empty();) {
    size_t sent = 0;
    AIRLANE_RETURN_IF_ERROR(Transfer([&] {
      return BIO_write_ex(bytes_, rest.data(), rest.size(), &sent) == 1;
    }));
    rest.remove_prefix(sent);
  }
  return absl::OkStatus();
}

absl::StatusOr<RedisReply> RedisLink::Exchange(const RedisWords& words) {
  is_broken_ = true;  // Until the reply has come.
  AIRLANE_RETURN_IF_ERROR(Send(words));
  void* reply = nullptr;
  while (reply == nullptr) {
    std::array<char, 16 << 10> bytes;
    size_t size = 0;
    AIRLANE_RETURN_IF_ERROR(Transfer([&] {
      return BIO_read_ex(bytes_, bytes.data(), bytes.size(), &size) == 1;
    }));
    if (redisReaderFeed(context_->reader, bytes.data(), size) != REDIS_OK ||
        redisReaderGetReply(context_->reader, &reply) != REDIS_OK) {
      return absl::UnavailableError(context_->reader->errstr);
    }
  }
  is_broken_ = false;
  const absl::Cleanup release = [reply] { freeReplyObject(reply); };
  return Convert(*static_cast<redisReply*>(reply));
}

}  // namespace airlane
