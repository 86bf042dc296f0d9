// Lets a program shut down cleanly on SIGINT or SIGTERM.
#pragma once

#include <chrono>
#include <csignal>
#include <optional>

namespace airlane {

// Blocks the two signals, so that they can be waited for. Create it before any
// thread starts, so that all threads inherit the signal mask.
class StopSignals {
 public:
  StopSignals() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGTERM);
    sigaddset(&signals_, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
    std::signal(SIGPIPE, SIG_IGN);  // A write to a lost peer should just fail.
  }

  // Waits for either signal, and returns its number.
  int Wait() const {
    int signal = 0;
    sigwait(&signals_, &signal);
    return signal;
  }

  // The same, but returns nullopt if no signal arrives within `time`.
  std::optional<int> WaitFor(std::chrono::milliseconds time) const {
    const timespec timeout{time.count() / 1000,
                           time.count() % 1000 * 1'000'000};
    const int signal = sigtimedwait(&signals_, nullptr, &timeout);
    return signal > 0 ? std::optional(signal) : std::nullopt;
  }

  // Consumes a pending signal, and returns whether there was one. Does not
  // wait.
  bool Take() const { return WaitFor({}).has_value(); }

 private:
  sigset_t signals_{};
};

}  // namespace airlane
