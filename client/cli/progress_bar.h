#pragma once

#include <chrono>
#include <string>

namespace airlane {

// Shows long work on standard error, if that is a terminal. One thread at a
// time.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { Clear(); }

  // `share` runs from 0 to 1. Cheap enough to call very often.
  void Show(double share);

  // Call before printing anything else.
  void Clear();

 private:
  std::string label_;
  bool on_terminal_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace airlane
