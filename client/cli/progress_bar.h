#pragma once

#include <chrono>
#include <string>

#include "absl/functional/function_ref.h"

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

  // With a note, which is made only when it is shown. Off a terminal it is
  // logged every few seconds.
  void Show(double share, absl::FunctionRef<std::string()> note);

  // Call before printing anything else.
  void Clear();

 private:
  std::string label_;
  bool on_terminal_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace airlane
