#include "server/store/redis_handshake.h"

#include <map>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

constexpr absl::string_view kFormatKey = "airlane:format";
constexpr absl::string_view kFormat = "airlane-redis 1";

using RedisSettings = std::map<std::string, std::string>;

absl::StatusOr<std::string> Demand(RedisLink& link, const RedisWords& words) {
  AIRLANE_ASSIGN_OR_RETURN(const RedisReply reply, link.Exchange(words));
  if (!reply.is_error) return reply.text;
  // The reply to an unknown command repeats its arguments.
  const std::string why = reply.text.substr(0, reply.text.find(", with args"));
  for (const char* lasting : {"WRONGPASS", "NOAUTH", "NOPERM", "DENIED",
                              "ERR AUTH", "ERR DB index", "ERR SELECT"}) {
    if (absl::StartsWith(why, lasting)) {
      return absl::FailedPreconditionError(why);
    }
  }
  return absl::UnavailableError(why);
}

absl::Status LogIn(RedisLink& link, const RedisAddress& address) {
  if (!address.password.empty()) {
    RedisWords login = {"AUTH", address.password};
    if (!address.user.empty()) login.insert(login.begin() + 1, address.user);
    AIRLANE_RETURN_IF_ERROR(Demand(link, login).status());
  }
  if (address.database == 0) return absl::OkStatus();
  return Demand(link, {"SELECT", std::to_string(address.database)}).status();
}

// Under CONFIG's names. A managed Redis forbids CONFIG, but INFO tells most.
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

// Empty if no setting is known to lose writes.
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
  // The other policies evict only keys that expire, as an upload's does.
  const std::string& policy = settings["maxmemory-policy"];
  return absl::StartsWith(policy, "allkeys")
             ? absl::StrCat("its maxmemory-policy is ", policy,
                            ", not noeviction")
             : "";
}

}  // namespace

absl::StatusOr<std::string> ShakeHands(RedisLink& link,
                                       const RedisAddress& address,
                                       bool accept_loss) {
  AIRLANE_RETURN_IF_ERROR(LogIn(link, address));
  AIRLANE_ASSIGN_OR_RETURN(const std::string format,
                           Demand(link, {"GET", kFormatKey}));
  if (!format.empty() && format != kFormat) {
    return absl::FailedPreconditionError(
        absl::StrCat("it has format \"", absl::CHexEscape(format.substr(0, 40)),
                     "\", and this release reads \"", kFormat, "\""));
  }
  AIRLANE_ASSIGN_OR_RETURN(RedisSettings settings, ReadSettings(link));
  // What such a Redis lacks so far would be taken for lost.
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
        Demand(link, {"SETNX", kFormatKey, kFormat}).status());
  }
  if (!loss.empty()) return "Redis may lose acknowledged updates: " + loss;
  return settings["appendfsync"].empty()
             ? "Redis forbids CONFIG, so see for yourself that its appendfsync "
               "is always"
             : "";
}

}  // namespace airlane
