#include "client/sdk/grpc/loopback.h"

#include <arpa/inet.h>

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace airlane {

bool IsIpAddress(absl::string_view host) {
  const bool is_v6 =
      absl::ConsumePrefix(&host, "[") && absl::ConsumeSuffix(&host, "]");
  in6_addr parsed{};
  return inet_pton(is_v6 ? AF_INET6 : AF_INET, std::string(host).c_str(),
                   &parsed) == 1;
}

bool IsLoopbackHost(absl::string_view host) {
  return absl::EqualsIgnoreCase(host, "localhost") || host == "[::1]" ||
         (absl::StartsWith(host, "127.") && IsIpAddress(host));
}

absl::string_view WithoutPort(absl::string_view address) {
  const size_t colon = address.rfind(':');
  if (colon == absl::string_view::npos) return address;
  const absl::string_view port = address.substr(colon + 1);
  return std::all_of(port.begin(), port.end(), absl::ascii_isdigit)
             ? address.substr(0, colon)
             : address;
}

bool IsLoopbackTarget(absl::string_view target) {
  if (absl::StartsWith(target, "unix:/")) return true;
  for (const char* scheme : {"dns:///", "ipv4:", "ipv6:"}) {
    if (absl::ConsumePrefix(&target, scheme)) break;
  }
  const std::vector<absl::string_view> addresses = absl::StrSplit(target, ',');
  return std::ranges::all_of(addresses, [](absl::string_view address) {
    // A server that listens everywhere logs these, and they reach loopback.
    const absl::string_view host = WithoutPort(address);
    return IsLoopbackHost(host) || host == "0.0.0.0" || host == "[::]";
  });
}

}  // namespace airlane
