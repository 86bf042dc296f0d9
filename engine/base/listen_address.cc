#include "engine/base/listen_address.h"

#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace airlane {
namespace {

// Returns 0 or the errno.
int TryBind(const addrinfo& address) {
  const int probe =
      socket(address.ai_family, address.ai_socktype | SOCK_CLOEXEC, 0);
  if (probe < 0) return errno;
  const int on = 1;
  setsockopt(probe, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  const int error =
      bind(probe, address.ai_addr, address.ai_addrlen) == 0 ? 0 : errno;
  close(probe);
  return error;
}

}  // namespace

std::string ListenAddress::ToString() const {
  return absl::StrCat(host, ":", port);
}

std::string ListenAddress::bare_host() const {
  return std::string(absl::StripSuffix(absl::StripPrefix(host, "["), "]"));
}

absl::StatusOr<ListenAddress> CheckListenAddress(absl::string_view text) {
  const size_t colon = text.rfind(':');
  ListenAddress address{std::string(text.substr(0, colon))};
  if (colon == absl::string_view::npos || colon == 0 ||
      !absl::SimpleAtoi(text.substr(colon + 1), &address.port) ||
      address.port < 0 || address.port > 65535) {
    return absl::InvalidArgumentError(absl::StrCat(
        "expected HOST:PORT, such as 127.0.0.1:50051, but got \"", text, "\""));
  }

  const std::string host = address.bare_host();
  const std::string context = absl::StrCat("cannot listen on ", text);
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(
          host.c_str(), absl::StrCat(address.port).c_str(), &hints, &found)) {
    return absl::InvalidArgumentError(
        absl::StrCat(context, ": ", gai_strerror(error)));
  }
  const absl::Cleanup release = [found] { freeaddrinfo(found); };

  // A name may have an IPv6 address that this machine cannot use. But if any of
  // its addresses is taken, some clients would reach the other program.
  int error = 0;
  bool usable = false;
  for (const addrinfo* each = found; each != nullptr && error != EADDRINUSE;
       each = each->ai_next) {
    error = TryBind(*each);
    usable = usable || error == 0;
  }
  if (usable && error != EADDRINUSE) return address;
  return absl::ErrnoToStatus(error, context);
}

}  // namespace airlane
