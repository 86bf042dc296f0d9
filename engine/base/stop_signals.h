#pragma once

#include <csignal>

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

  // Whether one has come. It does not wait.
  bool Take() const {
    const timespec now{};
    return sigtimedwait(&signals_, nullptr, &now) > 0;
  }

 private:
  sigset_t signals_{};
};

}  // namespace airlane
