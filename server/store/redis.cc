#include "server/store/redis.h"

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"
#include "server/ops/log.h"
#include "server/store/redis_handshake.h"

namespace airlane {
namespace {

constexpr size_t kMostIdle = 64;

}  // namespace

absl::Status Redis::Named(const absl::Status& failure) const {
  return absl::UnavailableError(absl::StrCat(
      "Redis at ", address_.host, ":", address_.port, ": ", failure.message()));
}

absl::StatusOr<Redis::Link> Redis::Dial() {
  AIRLANE_ASSIGN_OR_RETURN(Link link, RedisLink::Open(address_, options_.tls));
  const absl::StatusOr<std::string> warning =
      ShakeHands(*link, address_, options_.accept_loss);
  if (warning.ok()) {
    if (!has_connected_.exchange(true) && !warning->empty()) {
      Log(Severity::kWarning, *warning);
    }
    return link;
  }
  if (!has_connected_ && !address_.has_tls && link->is_broken()) {
    return absl::UnavailableError(
        absl::StrCat(warning.status().message(), " (does it want rediss://?)"));
  }
  return warning.status();
}

absl::Status Redis::Connect() {
  absl::Status status = Dial().status();
  const std::lock_guard lock(mutex_);
  if (status.ok()) return outage_ = status;
  // After any other failure, the connections that there are still serve.
  if (absl::IsDataLoss(status)) idle_.clear();
  return absl::IsDataLoss(status) || absl::IsFailedPrecondition(status)
             ? absl::FailedPreconditionError(Named(status).message())
             : Named(status);
}

absl::StatusOr<RedisReply> Redis::Exchange(Link& link,
                                           const RedisWords& words) {
  absl::StatusOr<RedisReply> reply = link->Exchange(words);
  if (reply.ok() && !reply->is_error) return reply;
  // It is starting, or has lost its place to another that has the same name.
  if (!reply.ok() || absl::StartsWith(reply->text, "LOADING") ||
      absl::StartsWith(reply->text, "READONLY") ||
      absl::StartsWith(reply->text, "UNBLOCKED")) {
    link = nullptr;
    ++breaks_;
  }
  if (!reply.ok()) return reply;
  // The reply to an unknown command repeats its arguments.
  return absl::UnavailableError(
      reply->text.substr(0, reply->text.find(", with args")));
}

absl::StatusOr<RedisReply> Redis::Attempt(const RedisWords& words,
                                          bool may_repeat) {
  Link link;
  {
    const std::lock_guard lock(mutex_);
    if (!idle_.empty()) {
      link = std::move(idle_.back());
      idle_.pop_back();
    }
  }
  const bool is_new = link == nullptr;
  absl::StatusOr<RedisReply> reply;
  if (!is_new) reply = Exchange(link, words);
  if (is_new || (link == nullptr && may_repeat &&
                 !absl::IsDeadlineExceeded(reply.status()))) {
    absl::StatusOr<Link> dialled = Dial();
    if (dialled.ok()) {
      link = *std::move(dialled);
      reply = Exchange(link, words);
    } else {
      reply = dialled.status();
    }
  }
  if (!reply.ok()) reply = Named(reply.status());
  const std::lock_guard lock(mutex_);
  if (link == nullptr) {
    outage_ = reply.status();
    idle_.clear();
  } else if (idle_.size() < kMostIdle) {
    idle_.push_back(std::move(link));
  }
  return reply;
}

absl::StatusOr<RedisReply> Redis::Call(const RedisWords& words) {
  {
    const std::lock_guard lock(mutex_);
    AIRLANE_RETURN_IF_ERROR(outage_);
  }
  return Attempt(words, /*may_repeat=*/true);
}

absl::StatusOr<RedisReply> Redis::Probe(const RedisWords& words) {
  absl::StatusOr<RedisReply> reply = Attempt(words, /*may_repeat=*/false);
  const std::lock_guard lock(mutex_);
  if (reply.ok()) outage_ = absl::OkStatus();
  return reply;
}

}  // namespace airlane
