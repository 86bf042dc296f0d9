// The headers that any call may carry. docs/server.md says what each means.
#pragma once

#include "engine/world/revision.h"

namespace airlane::headers {

inline constexpr const char* kAuthorization = "authorization";
inline constexpr const char* kWorld = "airlane-world";
inline constexpr const char* kRevision = "airlane-revision";
inline constexpr const char* kTerm = "airlane-term";
inline constexpr const char* kCallId = "airlane-call-id";
inline constexpr const char* kSender = "airlane-sender";

// Stands for a revision that the store has lost. No world has its epoch, so it
// holds back no later call.
inline constexpr Revision kLostRevision{~uint64_t{0}, 0};

}  // namespace airlane::headers
