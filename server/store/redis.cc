#include "server/store/redis.h"

#include <hiredis/hiredis.h>

#include <cerrno>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

constexpr timeval kPatience{.tv_sec = 3, .tv_usec = 0};
constexpr size_t kMostIdle = 64;

constexpr absl::string_view kFormatKey = "airlane:format";
constexpr absl::string_view kFormat = "airlane-redis 1";

// A percent sign that starts no escape stands for itself.
std::string Unescape(absl::string_view text) {
  const auto is_hex = [&](size_t at) {
    return at < text.size() &&
           absl::ascii_isxdigit(static_cast<unsigned char>(text[at]));
  };
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '%' && is_hex(at + 1) && is_hex(at + 2)) {
      plain += absl::HexStringToBytes(text.substr(at + 1, 2));
      at += 2;
    } else {
      plain += text[at];
    }
  }
  return plain;
}

RedisReply Convert(const redisReply& reply) {
  RedisReply converted;
  if (reply.type == REDIS_REPLY_INTEGER) {
    converted.text = std::to_string(reply.integer);
  }
  if (reply.str != nullptr) converted.text.assign(reply.str, reply.len);
  for (size_t i = 0; i < reply.elements; ++i) {
    converted.items.push_back(Convert(*reply.element[i]));
  }
  return converted;
}

}  // namespace

absl::StatusOr<RedisAddress> RedisAddress::Parse(absl::string_view url) {
  absl::Status wrong = absl::InvalidArgumentError(
      "expected redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]");
  if (absl::StartsWith(url, "rediss://")) {
    return absl::InvalidArgumentError(
        "TLS to Redis needs a tunnel, such as stunnel or a service mesh");
  }
  if (!absl::ConsumePrefix(&url, "redis://")) return wrong;
  RedisAddress address;
  if (const size_t at = url.rfind('@'); at != absl::string_view::npos) {
    const absl::string_view login = url.substr(0, at);
    const size_t colon = login.find(':');
    if (colon != absl::string_view::npos) {
      address.user = Unescape(login.substr(0, colon));
    }
    address.password = Unescape(login.substr(colon + 1));
    url.remove_prefix(at + 1);
  }
  auto [host, database] = std::pair<absl::string_view, absl::string_view>(
      absl::StrSplit(url, absl::MaxSplits('/', 1)));
  if (!database.empty() && (!absl::SimpleAtoi(database, &address.database) ||
                            address.database < 0)) {
    return wrong;
  }
  if (const size_t colon = host.rfind(':');
      colon != absl::string_view::npos && !absl::EndsWith(host, "]")) {
    if (!absl::SimpleAtoi(host.substr(colon + 1), &address.port)) return wrong;
    host = host.substr(0, colon);
  }
  address.host =
      std::string(absl::StripSuffix(absl::StripPrefix(host, "["), "]"));
  if (address.host.empty() || address.port < 1 || address.port > 65535) {
    return wrong;
  }
  return address;
}

uint64_t RedisReply::number() const {
  uint64_t value = 0;
  return absl::SimpleAtoi(text, &value) ? value : 0;
}

const RedisReply& RedisReply::operator[](size_t index) const {
  static const RedisReply* const kNone = new RedisReply();
  return index < items.size() ? items[index] : *kNone;
}

void Redis::Closer::operator()(redisContext* context) const {
  redisFree(context);
}

absl::StatusOr<std::shared_ptr<Redis>> Redis::Open(RedisAddress address) {
  std::shared_ptr<Redis> redis(new Redis(std::move(address)));
  AIRLANE_RETURN_IF_ERROR(redis->Probe({"PING"}).status());
  return redis;
}

absl::Status Redis::Failure(absl::string_view reason) const {
  return absl::UnavailableError(absl::StrCat("Redis at ", address_.host, ":",
                                             address_.port, ": ", reason));
}

absl::StatusOr<Redis::Link> Redis::Dial() const {
  Link link(
      redisConnectWithTimeout(address_.host.c_str(), address_.port, kPatience));
  if (link == nullptr) return Failure("out of memory");
  if (link->err != 0) return Failure(link->errstr);
  redisSetTimeout(link.get(), kPatience);
  redisEnableKeepAlive(link.get());
  if (!address_.password.empty()) {
    const Words login = address_.user.empty()
                            ? Words{"AUTH", address_.password}
                            : Words{"AUTH", address_.user, address_.password};
    AIRLANE_RETURN_IF_ERROR(Exchange(link, login).status());
  }
  if (address_.database != 0) {
    AIRLANE_RETURN_IF_ERROR(
        Exchange(link, {"SELECT", std::to_string(address_.database)}).status());
  }
  AIRLANE_ASSIGN_OR_RETURN(const RedisReply format,
                           Exchange(link, {"GET", kFormatKey}));
  if (format.text.empty()) {
    AIRLANE_RETURN_IF_ERROR(
        Exchange(link, {"SETNX", kFormatKey, kFormat}).status());
  } else if (format.text != kFormat) {
    return Failure(absl::StrCat(
        "it has format \"", absl::CHexEscape(format.text.substr(0, 40)),
        "\", and this release reads \"", kFormat, "\""));
  }
  return link;
}

absl::StatusOr<RedisReply> Redis::Exchange(Link& link,
                                           const Words& words) const {
  std::vector<const char*> starts;
  std::vector<size_t> sizes;
  for (const absl::string_view word : words) {
    starts.push_back(word.empty() ? "" : word.data());
    sizes.push_back(word.size());
  }
  const std::unique_ptr<redisReply, void (*)(void*)> reply(
      static_cast<redisReply*>(redisCommandArgv(link.get(),
                                                static_cast<int>(words.size()),
                                                starts.data(), sizes.data())),
      freeReplyObject);
  if (reply == nullptr) {
    const bool is_late = link->err == REDIS_ERR_IO && errno == EAGAIN;
    const absl::Status failure =
        Failure(is_late ? "no answer in time" : link->errstr);
    link = nullptr;
    return is_late ? absl::DeadlineExceededError(failure.message()) : failure;
  }
  RedisReply converted = Convert(*reply);
  if (reply->type != REDIS_REPLY_ERROR) return converted;
  // It is starting, or has lost its place to another that has the same name.
  if (absl::StartsWith(converted.text, "LOADING") ||
      absl::StartsWith(converted.text, "READONLY")) {
    link = nullptr;
  }
  // Such a reply repeats the arguments.
  return Failure(converted.text.substr(0, converted.text.find(", with args")));
}

absl::StatusOr<RedisReply> Redis::Attempt(const Words& words, bool may_repeat) {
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
  if (is_new ||
      (link == nullptr && may_repeat && absl::IsUnavailable(reply.status()))) {
    absl::StatusOr<Link> dialled = Dial();
    if (dialled.ok()) {
      link = *std::move(dialled);
      reply = Exchange(link, words);
    } else {
      reply = dialled.status();
    }
  }
  if (!reply.ok()) reply = absl::UnavailableError(reply.status().message());
  const std::lock_guard lock(mutex_);
  if (link == nullptr) {
    outage_ = reply.status();
    idle_.clear();
  } else if (idle_.size() < kMostIdle) {
    idle_.push_back(std::move(link));
  }
  return reply;
}

absl::StatusOr<RedisReply> Redis::Call(const Words& words) {
  {
    const std::lock_guard lock(mutex_);
    AIRLANE_RETURN_IF_ERROR(outage_);
  }
  return Attempt(words, /*may_repeat=*/true);
}

absl::StatusOr<RedisReply> Redis::Probe(const Words& words) {
  absl::StatusOr<RedisReply> reply = Attempt(words, /*may_repeat=*/false);
  const std::lock_guard lock(mutex_);
  if (reply.ok()) outage_ = absl::OkStatus();
  return reply;
}

}  // namespace airlane
