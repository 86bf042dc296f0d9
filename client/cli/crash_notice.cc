#include "client/cli/crash_notice.h"

#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

namespace airlane {
namespace {

constexpr std::array kCrashes = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT};

const char* notice = "";

// The handler needs its own stack, since the crash may be a stack overflow.
std::array<char, size_t{1} << 16> spare_stack;

void OnCrash(int /*signal*/) {
  [[maybe_unused]] const ssize_t written =
      write(STDERR_FILENO, notice, std::strlen(notice));
  _exit(1);
}

}  // namespace

CrashNotice::CrashNotice(const char* message) {
  notice = message;
  const stack_t stack{.ss_sp = spare_stack.data(),
                      .ss_flags = 0,
                      .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_handler = OnCrash;
  action.sa_flags = SA_ONSTACK;
  for (const int crash : kCrashes) sigaction(crash, &action, nullptr);
}

CrashNotice::~CrashNotice() {
  for (const int crash : kCrashes) std::signal(crash, SIG_DFL);
}

}  // namespace airlane
