#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace airlane {

// Polls until `condition` holds, and returns false if it has not in a minute.
[[nodiscard]] inline bool Eventually(const std::function<bool()>& condition) {
  const auto deadline =
      std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

}  // namespace airlane
