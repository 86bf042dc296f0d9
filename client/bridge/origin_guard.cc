#include "client/bridge/origin_guard.h"

#include <arpa/inet.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace airlane {
namespace {

bool IsAddress(absl::string_view host) {
  const bool is_v6 =
      absl::ConsumePrefix(&host, "[") && absl::ConsumeSuffix(&host, "]");
  in6_addr parsed{};
  return inet_pton(is_v6 ? AF_INET6 : AF_INET, std::string(host).c_str(),
                   &parsed) == 1;
}

bool IsLoopback(absl::string_view host) {
  return host == "localhost" || host == "[::1]" ||
         (absl::StartsWith(host, "127.") && IsAddress(host));
}

absl::string_view WithoutPort(absl::string_view host) {
  const size_t colon = host.rfind(':');
  if (colon == absl::string_view::npos) return host;
  const absl::string_view port = host.substr(colon + 1);
  return std::all_of(port.begin(), port.end(), absl::ascii_isdigit)
             ? host.substr(0, colon)
             : host;
}

}  // namespace

OriginGuard::OriginGuard(absl::string_view listen_host)
    : listen_host_(absl::AsciiStrToLower(listen_host)) {}

bool OriginGuard::is_loopback_only() const { return IsLoopback(listen_host_); }

bool OriginGuard::listens_everywhere() const {
  return listen_host_ == "0.0.0.0" || listen_host_ == "[::]";
}

bool OriginGuard::Admits(absl::string_view host,
                         std::optional<absl::string_view> origin) const {
  if (origin &&
      !absl::EqualsIgnoreCase(*origin, absl::StrCat("http://", host))) {
    return false;
  }
  // Unlike a name, an address cannot be pointed at another machine.
  const std::string name = absl::AsciiStrToLower(WithoutPort(host));
  return name == listen_host_ || IsLoopback(name) ||
         (listens_everywhere() && IsAddress(name));
}

}  // namespace airlane
