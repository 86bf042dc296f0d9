#include "server/process/listen_address.h"

#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace airlane {
namespace {

bool IsLoopback(const sockaddr& address) {
  if (address.sa_family == AF_INET6) {
    const auto& six = reinterpret_cast<const sockaddr_in6&>(address).sin6_addr;
    return std::memcmp(&six, &in6addr_loopback, sizeof(six)) == 0;
  }
  const auto& four = reinterpret_cast<const sockaddr_in&>(address).sin_addr;
  return ntohl(four.s_addr) >> 24 == IN_LOOPBACKNET;
}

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
  address.is_loopback = true;
  for (const addrinfo* each = found; each != nullptr && error != EADDRINUSE;
       each = each->ai_next) {
    error = TryBind(*each);
    usable = usable || error == 0;
    address.is_loopback = address.is_loopback && IsLoopback(*each->ai_addr);
  }
  if (usable && error != EADDRINUSE) return address;
  return absl::ErrnoToStatus(error, context);
}

}  // namespace airlane
