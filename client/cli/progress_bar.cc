#include "client/cli/progress_bar.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"

namespace airlane {
namespace {

constexpr int kWidth = 30;
constexpr std::chrono::milliseconds kRedrawInterval(100);

}  // namespace

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), on_terminal_(isatty(STDERR_FILENO) == 1) {
  Show(0);
}

void ProgressBar::Show(double share) {
  if (!on_terminal_) return;
  const auto now = std::chrono::steady_clock::now();
  if (drawn_ && now < next_draw_) return;
  next_draw_ = now + kRedrawInterval;
  drawn_ = true;
  share = std::clamp(share, 0.0, 1.0);
  absl::FPrintF(stderr, "\r%s [%-*s] %3.0f%%", label_, kWidth,
                std::string(static_cast<size_t>(share * kWidth), '='),
                share * 100);
}

void ProgressBar::Clear() {
  if (std::exchange(drawn_, false)) absl::FPrintF(stderr, "\r\033[K");
}

}  // namespace airlane
