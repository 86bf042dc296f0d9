#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/e2e/process.h"

namespace airlane {

// A real Redis on loopback, with the configuration that we ship, a password and
// a database other than the first.
class LiveRedis {
 public:
  static constexpr const char* kPassword = "p@ss/word";

  LiveRedis() { Start(); }

  // It keeps its port and its files.
  void Start();
  void Kill() { process_.reset(); }

  Process& process() { return process_.value(); }
  const std::string& port() const { return port_; }
  const TempDirectory& files() const { return files_; }
  std::vector<std::string> ServerFlags() const;

  // What redis-cli prints, without its last newline.
  std::string Ask(const std::vector<std::string>& words) const;

 private:
  const TempDirectory files_;
  std::string port_;
  std::optional<Process> process_;
};

}  // namespace airlane
