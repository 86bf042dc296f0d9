// A single connection to Redis, with or without TLS.
#pragma once

#include <openssl/bio.h>

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "server/store/redis_options.h"

// NOLINTNEXTLINE(readability-identifier-naming)
struct redisContext;

namespace airlane {

using RedisWords = std::vector<absl::string_view>;

// A reply from Redis. Integers are converted to text, and nil is empty text.
struct RedisReply {
  uint64_t number() const;

  // Returns an empty reply if there is no such item.
  const RedisReply& operator[](size_t index) const;

  std::string text{};
  std::vector<RedisReply> items{};
  bool is_error = false;
};

// hiredis connects and handles the protocol, but OpenSSL reads and writes the
// socket, since Debian's hiredis has no TLS. Use it from one thread at a time.
//
// Methods fail with DEADLINE_EXCEEDED if Redis does not answer,
// FAILED_PRECONDITION if TLS is misconfigured, and otherwise UNAVAILABLE. After
// a failure, the link must be discarded.
class RedisLink {
 public:
  static absl::StatusOr<std::unique_ptr<RedisLink>> Open(
      const RedisAddress& address, const RedisTlsFiles& files);

  RedisLink(const RedisLink&) = delete;
  RedisLink& operator=(const RedisLink&) = delete;
  ~RedisLink();

  absl::StatusOr<RedisReply> Exchange(const RedisWords& words);
  bool is_broken() const { return is_broken_; }

 private:
  RedisLink() = default;

  absl::Status StartTls(const std::string& host, const RedisTlsFiles& files);
  absl::Status Send(const RedisWords& words);

  redisContext* context_ = nullptr;
  BIO* bytes_ = nullptr;
  bool is_broken_ = false;
};

}  // namespace airlane
