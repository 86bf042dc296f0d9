// Turns a crash into an error message.
#pragma once

namespace airlane {

// While a CrashNotice exists, a crash prints `message` and ends the program
// with exit code 1. It guards calls to assimp, which a damaged file can crash.
// `message` must outlive it, and only one may exist at a time.
class CrashNotice {
 public:
  explicit CrashNotice(const char* message);
  CrashNotice(const CrashNotice&) = delete;
  CrashNotice& operator=(const CrashNotice&) = delete;
  ~CrashNotice();
};

}  // namespace airlane
