#pragma once

#include <csignal>

#include "absl/synchronization/mutex.h"

namespace airlane {

// Sets what belongs to the whole process, so only a main() calls it.
inline void SetUpProgram() {
  // A write past a limit on file size then fails, and is cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);

  // Debian builds Abseil with its debugging of lock order left on. That slows
  // every lock that gRPC takes, and ends the process on a mere suspicion.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
}

}  // namespace airlane
