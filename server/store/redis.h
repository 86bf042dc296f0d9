// A thin layer over hiredis.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

// NOLINTNEXTLINE(readability-identifier-naming)
struct redisContext;

namespace airlane {

struct RedisAddress {
  // See OpenRedisStores().
  static absl::StatusOr<RedisAddress> Parse(absl::string_view url);

  std::string host;
  int port = 6379;
  int database = 0;
  std::string user{};
  std::string password{};
};

// Numbers come as text, and nil as no text.
struct RedisReply {
  uint64_t number() const;

  // An empty one, if there is no such item.
  const RedisReply& operator[](size_t index) const;

  std::string text{};
  std::vector<RedisReply> items{};
};

// A pool of connections. Every failure is UNAVAILABLE. Thread-safe.
class Redis {
 public:
  using Words = std::vector<absl::string_view>;

  // Checks the password, and that the database has our format or none.
  static absl::StatusOr<std::shared_ptr<Redis>> Open(RedisAddress address);

  // The command must be safe to repeat, since it is tried again if its
  // connection turns out to have been closed. After a failure to reach Redis it
  // fails at once, so that no update waits for what is not there.
  absl::StatusOr<RedisReply> Call(const Words& words);

  // Tries once, whatever has happened. Its success lets Call() try again.
  absl::StatusOr<RedisReply> Probe(const Words& words);

 private:
  struct Closer {
    void operator()(redisContext* context) const;
  };
  using Link = std::unique_ptr<redisContext, Closer>;

  explicit Redis(RedisAddress address) : address_(std::move(address)) {}

  absl::StatusOr<Link> Dial() const;
  absl::StatusOr<RedisReply> Attempt(const Words& words, bool may_repeat);

  // Closes the link if that is at fault.
  absl::StatusOr<RedisReply> Exchange(Link& link, const Words& words) const;
  absl::Status Failure(absl::string_view reason) const;

  const RedisAddress address_;
  std::mutex mutex_;
  std::vector<Link> idle_;
  absl::Status outage_;
};

}  // namespace airlane
