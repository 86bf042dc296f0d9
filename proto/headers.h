// The headers that any call may carry. docs/server.md says what each means.
#pragma once

namespace airlane::headers {

inline constexpr const char* kAuthorization = "authorization";
inline constexpr const char* kWorld = "airlane-world";
inline constexpr const char* kRevision = "airlane-revision";
inline constexpr const char* kTerm = "airlane-term";
inline constexpr const char* kCallId = "airlane-call-id";
inline constexpr const char* kSender = "airlane-sender";

}  // namespace airlane::headers
