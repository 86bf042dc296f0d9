#include "server/store/redis_options.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace airlane {
namespace {

// Decodes a URL's percent escapes. Any other percent sign is kept as it is.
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

}  // namespace

absl::StatusOr<RedisAddress> RedisAddress::Parse(absl::string_view url) {
  absl::Status wrong = absl::InvalidArgumentError(
      "expected redis[s]://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]");
  RedisAddress address;
  address.has_tls = absl::ConsumePrefix(&url, "rediss://");
  if (!address.has_tls && !absl::ConsumePrefix(&url, "redis://")) return wrong;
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

}  // namespace airlane
