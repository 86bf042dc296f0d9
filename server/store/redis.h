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

  // As SharedWorldStore::Connect(). The others fail only with UNAVAILABLE.
  absl::Status Connect();

  // The command must be safe to repeat, since it is tried again if its
  // connection turns out to have been closed. After a failure to reach Redis it
  // fails at once, so that no update waits for what is not there.
  absl::StatusOr<RedisReply> Call(const RedisWords& words);

  // Tries once, whatever has happened. Its success lets Call() try again.
  absl::StatusOr<RedisReply> Probe(const RedisWords& words);

  // How many connections have broken. After each, the address may lead to
  // another Redis.
  uint64_t breaks() const { return breaks_; }

 private:
  using Link = std::unique_ptr<RedisLink>;

  absl::StatusOr<Link> Dial();
  absl::StatusOr<RedisReply> Attempt(const RedisWords& words, bool may_repeat);

  // Closes the link if that is at fault.
  absl::StatusOr<RedisReply> Exchange(Link& link, const RedisWords& words);
  absl::Status Named(const absl::Status& failure) const;

  const RedisAddress address_;
  const RedisOptions options_;
  std::atomic<uint64_t> breaks_ = 0;
  std::atomic<bool> has_connected_ = false;

  std::mutex mutex_;  // Guards the rest.
  std::vector<Link> idle_;
  absl::Status outage_;
};

}  // namespace airlane
