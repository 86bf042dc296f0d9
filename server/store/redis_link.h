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

// Numbers come as text, and nil as no text.
struct RedisReply {
  uint64_t number() const;

  // An empty one, if there is no such item.
  const RedisReply& operator[](size_t index) const;

  std::string text{};
  std::vector<RedisReply> items{};
  bool is_error = false;
};

// One connection to Redis. hiredis dials and speaks the protocol, and OpenSSL
// carries the bytes, since Debian's hiredis has no TLS. One thread at a time.
//
// It fails with DEADLINE_EXCEEDED if Redis is silent, FAILED_PRECONDITION if
// TLS is wrongly set up, and else UNAVAILABLE. After that it is of no use.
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
