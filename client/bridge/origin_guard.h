#pragma once

#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace airlane {

// Keeps the pages of other sites from using the bridge through the user's
// browser, whether they call it outright or point a name of theirs at it.
class OriginGuard {
 public:
  // `listen_host` is the host of --listen. An IPv6 address has its brackets.
  explicit OriginGuard(absl::string_view listen_host);

  bool listens_everywhere() const;

  // Judges a request by its Host and Origin headers. The port is ignored, so
  // that tunnels work.
  bool Admits(absl::string_view host,
              std::optional<absl::string_view> origin) const;

 private:
  std::string listen_host_;
};

}  // namespace airlane
