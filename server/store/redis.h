// The Redis client that the Redis store uses.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "absl/status/statusor.h"
#include "server/store/redis_link.h"

namespace airlane {

// A pool of connections to one Redis. Thread-safe.
class Redis {
 public:
  Redis(RedisAddress address, RedisOptions options)
      : address_(std::move(address)), options_(std::move(options)) {}

  // See SharedWorldStore::Connect(). The other methods fail only with
  // UNAVAILABLE.
  absl::Status Connect();

  // Runs a command, which must be idempotent: it is retried if its connection
  // turns out to have been closed. During an outage this fails at once, so that
  // updates do not wait for a Redis that is down.
  absl::StatusOr<RedisReply> Call(const RedisWords& words);

  // Runs a command once, even during an outage. Success ends the outage, so
  // Call() works again.
  absl::StatusOr<RedisReply> Probe(const RedisWords& words);

  // How many connections have broken so far. After a break, the address may
  // lead to a different Redis, as in a failover.
  uint64_t breaks() const { return breaks_; }

 private:
  using Link = std::unique_ptr<RedisLink>;

  absl::StatusOr<Link> Dial();
  absl::StatusOr<RedisReply> Attempt(const RedisWords& words, bool may_repeat);

  // Runs a command, and resets `link` if the connection must not be used again.
  absl::StatusOr<RedisReply> Exchange(Link& link, const RedisWords& words);
  absl::Status WithAddress(const absl::Status& failure) const;

  const RedisAddress address_;
  const RedisOptions options_;
  std::atomic<uint64_t> breaks_ = 0;
  std::atomic<bool> has_connected_ = false;

  std::mutex mutex_;  // Guards the rest.
  std::vector<Link> idle_;
  absl::Status outage_;
};

}  // namespace airlane
