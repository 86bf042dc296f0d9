// Private to the SDK.
#pragma once

#include "absl/strings/string_view.h"

namespace airlane {

// These go by the text alone, since a name may resolve otherwise tomorrow. An
// IPv6 address has its brackets.
bool IsIpAddress(absl::string_view host);
bool IsLoopbackHost(absl::string_view host);
absl::string_view WithoutPort(absl::string_view address);

// Whether what gRPC sends to that target stays on this machine.
bool IsLoopbackTarget(absl::string_view target);

}  // namespace airlane
