#include "server/store/redis.h"

#include <map>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "engine/base/status_macros.h"
#include "server/ops/log.h"

namespace airlane {
namespace {

constexpr size_t kMaxIdleLinks = 64;
constexpr absl::string_view kFormatKey = "airlane:format";
constexpr absl::string_view kFormat = "airlane-redis 1";

using RedisSettings = std::map<std::string, std::string>;

// The error for an unknown command repeats its arguments, which may include a
// password. This cuts them off.
std::string ErrorOf(const RedisReply& reply) {
  return reply.text.substr(0, reply.text.find(", with args"));
}

absl::StatusOr<std::string> CallOrFail(RedisLink& link,
                                       const RedisWords& words) {
  AIRLANE_ASSIGN_OR_RETURN(const RedisReply reply, link.Exchange(words));
  if (!reply.is_error) return reply.text;
  const std::string why = ErrorOf(reply);
  for (const char* permanent : {"WRONGPASS", "NOAUTH", "NOPERM", "DENIED",
                                "ERR AUTH", "ERR DB index", "ERR SELECT"}) {
    if (absl::StartsWith(why, permanent)) {
      return absl::FailedPreconditionError(why);
    }
  }
  return absl::UnavailableError(why);
}

absl::Status LogIn(RedisLink& link, const RedisAddress& address) {
  if (!address.password.empty()) {
    RedisWords login = {"AUTH", address.password};
    if (!address.user.empty()) login.insert(login.begin() + 1, address.user);
    AIRLANE_RETURN_IF_ERROR(CallOrFail(link, login).status());
  }
  if (address.database == 0) return absl::OkStatus();
  return CallOrFail(link, {"SELECT", std::to_string(address.database)})
      .status();
}

// Returns the settings, under the names that CONFIG uses. A managed Redis
// forbids CONFIG, but INFO gives most of them.
absl::StatusOr<RedisSettings> ReadSettings(RedisLink& link) {
  AIRLANE_ASSIGN_OR_RETURN(const RedisReply reply, link.Exchange({"INFO"}));
  RedisSettings info;
  for (const absl::string_view line : absl::StrSplit(reply.text, "\r\n")) {
    info.insert(std::pair<std::string, std::string>(
        absl::StrSplit(line, absl::MaxSplits(':', 1))));
  }
  RedisSettings settings = {{"role", info["role"]},
                            {"maxmemory-policy", info["maxmemory_policy"]}};
  if (info.contains("aof_enabled")) {
    settings["appendonly"] = info["aof_enabled"] == "1" ? "yes" : "no";
  }
  for (const char* name : {"appendonly", "appendfsync", "maxmemory-policy",
                           "no-appendfsync-on-rewrite"}) {
    if (!settings[name].empty()) continue;
    AIRLANE_ASSIGN_OR_RETURN(const RedisReply pair,
                             link.Exchange({"CONFIG", "GET", name}));
    settings[name] = pair[1].text;
  }
  return settings;
}

// Describes a setting that can lose writes. Returns "" if none is known to.
std::string WayToLoseWrites(RedisSettings& settings) {
  if (settings["appendonly"].empty()) {
    return "neither INFO nor CONFIG tells its settings";
  }
  for (const auto& [name, safe] : {std::pair("appendonly", "yes"),
                                   {"appendfsync", "always"},
                                   {"no-appendfsync-on-rewrite", "no"}}) {
    if (settings[name].empty() || settings[name] == safe) continue;
    return absl::StrCat("its ", name, " is ", settings[name], ", not ", safe);
  }
  // The other policies evict only keys with an expiry, such as those of
  // uploads.
  const std::string& policy = settings["maxmemory-policy"];
  return absl::StartsWith(policy, "allkeys")
             ? absl::StrCat("its maxmemory-policy is ", policy,
                            ", not noeviction")
             : "";
}

// Logs in, and checks that this Redis is a primary, does not lose acknowledged
// writes, and holds data in our format or none. Returns a warning for the
// operator, or an empty string. Fails with DATA_LOSS if its settings can lose
// writes, and with FAILED_PRECONDITION for other faults that a retry cannot
// fix.
absl::StatusOr<std::string> Handshake(RedisLink& link,
                                      const RedisAddress& address,
                                      bool accept_loss) {
  AIRLANE_RETURN_IF_ERROR(LogIn(link, address));
  AIRLANE_ASSIGN_OR_RETURN(const std::string format,
                           CallOrFail(link, {"GET", kFormatKey}));
  if (!format.empty() && format != kFormat) {
    return absl::FailedPreconditionError(
        absl::StrCat("it has format \"", absl::CHexEscape(format.substr(0, 40)),
                     "\", and this release reads \"", kFormat, "\""));
  }
  AIRLANE_ASSIGN_OR_RETURN(RedisSettings settings, ReadSettings(link));
  // A Redis replica may lag, and the writes that it lacks would seem to be
  // lost.
  if (settings["role"] == "slave") {
    return absl::UnavailableError("it is a read-only copy of another Redis");
  }
  const std::string loss = WayToLoseWrites(settings);
  if (!loss.empty() && !accept_loss) {
    return absl::DataLossError(
        absl::StrCat("it may lose acknowledged updates: ", loss,
                     "; mend that, or give --accept-lossy-store"));
  }
  if (format.empty()) {
    AIRLANE_RETURN_IF_ERROR(
        CallOrFail(link, {"SETNX", kFormatKey, kFormat}).status());
  }
  if (!loss.empty()) return "Redis may lose acknowledged updates: " + loss;
  return settings["appendfsync"].empty()
             ? "Redis forbids CONFIG, so see for yourself that its appendfsync "
               "is always"
             : "";
}

}  // namespace

absl::Status Redis::WithAddress(const absl::Status& failure) const {
  return absl::UnavailableError(absl::StrCat(
      "Redis at ", address_.host, ":", address_.port, ": ", failure.message()));
}

absl::StatusOr<Redis::Link> Redis::Dial() {
  AIRLANE_ASSIGN_OR_RETURN(Link link, RedisLink::Open(address_, options_.tls));
  const absl::StatusOr<std::string> warning =
      Handshake(*link, address_, options_.accept_loss);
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
  // Unsafe settings close the pooled connections. After any other failure,
  // those can still be used.
  if (absl::IsDataLoss(status)) idle_.clear();
  return absl::IsDataLoss(status) || absl::IsFailedPrecondition(status)
             ? absl::FailedPreconditionError(WithAddress(status).message())
             : WithAddress(status);
}

absl::StatusOr<RedisReply> Redis::Exchange(Link& link,
                                           const RedisWords& words) {
  absl::StatusOr<RedisReply> reply = link->Exchange(words);
  if (reply.ok() && !reply->is_error) return reply;
  // These errors mean that Redis is starting up, or that a failover has
  // replaced it with another at the same address.
  if (!reply.ok() || absl::StartsWith(reply->text, "LOADING") ||
      absl::StartsWith(reply->text, "READONLY") ||
      absl::StartsWith(reply->text, "UNBLOCKED")) {
    link = nullptr;
    ++breaks_;
  }
  if (!reply.ok()) return reply;
  return absl::UnavailableError(ErrorOf(*reply));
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
  if (!reply.ok()) reply = WithAddress(reply.status());
  const std::lock_guard lock(mutex_);
  if (link == nullptr) {
    outage_ = reply.status();
    idle_.clear();
  } else if (idle_.size() < kMaxIdleLinks) {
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
