#include "client/cli/progress_bar.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"

namespace airlane {
namespace {

constexpr int kWidth = 16;
constexpr std::chrono::seconds kLogInterval(5);
constexpr std::chrono::milliseconds kRedrawInterval(100);

}  // namespace

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)),
      on_terminal_(isatty(STDERR_FILENO) == 1),
      next_draw_(std::chrono::steady_clock::now() + kLogInterval) {
  Show(0);
}

void ProgressBar::Show(double share) {
  if (on_terminal_) Show(share, [] { return std::string(); });
}

void ProgressBar::Show(double share, absl::FunctionRef<std::string()> note) {
  const auto now = std::chrono::steady_clock::now();
  if ((drawn_ || !on_terminal_) && now < next_draw_) return;
  share = std::clamp(share, 0.0, 1.0);
  if (!on_terminal_) {
    next_draw_ = now + kLogInterval;
    absl::FPrintF(stderr, "%s: %.0f%%, %s\n", label_, share * 100, note());
    return;
  }
  next_draw_ = now + kRedrawInterval;
  drawn_ = true;
  absl::FPrintF(stderr, "\r%s [%-*s] %3.0f%% %s\033[K", label_, kWidth,
                std::string(static_cast<size_t>(share * kWidth), '='),
                share * 100, note());
}

void ProgressBar::Clear() {
  if (std::exchange(drawn_, false)) absl::FPrintF(stderr, "\r\033[K");
}

}  // namespace airlane
