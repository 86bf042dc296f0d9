#pragma once

namespace airlane {

// While one exists, a crash ends the program with exit code 1 and `message`,
// which must last. It is for assimp, which a damaged file can bring down. One
// at a time.
class CrashNotice {
 public:
  explicit CrashNotice(const char* message);
  CrashNotice(const CrashNotice&) = delete;
  CrashNotice& operator=(const CrashNotice&) = delete;
  ~CrashNotice();
};

}  // namespace airlane
