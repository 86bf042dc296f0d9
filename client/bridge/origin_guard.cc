#include "client/bridge/origin_guard.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "client/sdk/grpc/loopback.h"

namespace airlane {

OriginGuard::OriginGuard(absl::string_view listen_host)
    : listen_host_(absl::AsciiStrToLower(listen_host)) {}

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
  return name == listen_host_ || IsLoopbackHost(name) ||
         (listens_everywhere() && IsIpAddress(name));
}

}  // namespace airlane
