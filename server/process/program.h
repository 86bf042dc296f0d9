// Process-wide setup that all of Airlane's programs share.
#pragma once

#include <csignal>

#include "absl/synchronization/mutex.h"

namespace airlane {

// Changes settings of the whole process, so only main() should call it.
inline void SetUpProgram() {
  // With this ignored, a write past the file size limit fails and can be
  // cleaned up, instead of killing the process.
  std::signal(SIGXFSZ, SIG_IGN);

  // Debian builds Abseil with deadlock detection on. That slows every lock that
  // gRPC takes, and aborts the process on a merely suspect lock order.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
}

}  // namespace airlane
