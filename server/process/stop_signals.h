#pragma once

#include <chrono>
#include <csignal>
#include <optional>

namespace airlane {

// Lets a program end in good order on SIGINT or SIGTERM. Make it before any
// thread starts, so that they all leave the two signals to it.
class StopSignals {
 public:
  StopSignals() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGTERM);
    sigaddset(&signals_, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
    std::signal(SIGPIPE, SIG_IGN);  // A write to a lost peer should just fail.
  }

  // Returns the one that came.
  int Wait() const {
    int signal = 0;
    sigwait(&signals_, &signal);
    return signal;
  }

  // The same, but nothing if none comes in time.
  std::optional<int> WaitFor(std::chrono::milliseconds time) const {
    const timespec patience{time.count() / 1000,
                            time.count() % 1000 * 1'000'000};
    const int signal = sigtimedwait(&signals_, nullptr, &patience);
    return signal > 0 ? std::optional(signal) : std::nullopt;
  }

  // Whether one has come. It does not wait.
  bool Take() const { return WaitFor({}).has_value(); }

 private:
  sigset_t signals_{};
};

}  // namespace airlane
