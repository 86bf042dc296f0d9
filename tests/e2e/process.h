#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "tests/support/eventually.h"
#include "tests/support/temp_directory.h"

namespace airlane {

struct Outcome {
  int exit_code = -1;  // 128 + n for signal n.
  std::string out;
  std::string err;
  size_t peak_memory_bytes = 0;
};

// A child process, which is killed if it is still running when this ends.
class Process {
 public:
  explicit Process(std::vector<std::string> command,
                   const std::string& input = "");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  void Signal(int signal) const;
  Outcome Wait();
  std::string ErrorsSoFar() const;
  double ResidentBytes() const;

  // Writes beyond it then fail, much as on a full disk.
  void LimitFileSize(uint64_t bytes) const;

 private:
  TempDirectory files_;
  pid_t id_ = 0;
};

}  // namespace airlane
