// A progress bar for long commands.
#pragma once

#include <chrono>
#include <string>

#include "absl/functional/function_ref.h"

namespace airlane {

// Draws on standard error, if that is a terminal. Use it from one thread at a
// time.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { Clear(); }

  // `share` runs from 0 to 1. Cheap enough to call very often.
  void Show(double share);

  // Also shows a note. `note` is called only when the bar is drawn. If standard
  // error is not a terminal, a line is logged every few seconds instead.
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
