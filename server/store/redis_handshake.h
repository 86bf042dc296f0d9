#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "server/store/redis_link.h"

namespace airlane {

// Logs in, and checks that this Redis is a primary, keeps what it acknowledges,
// and has our format or none. Returns what an operator should be warned of, if
// anything. Fails with DATA_LOSS for its settings, and with FAILED_PRECONDITION
// for whatever else waiting will not mend.
absl::StatusOr<std::string> ShakeHands(RedisLink& link,
                                       const RedisAddress& address,
                                       bool accept_loss);

}  // namespace airlane
