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

  // `settings` are further arguments, which win over that configuration.
  explicit LiveRedis(std::vector<std::string> settings = {})
      : settings_(std::move(settings)) {
    Start();
  }

  // It keeps its port and its files.
  void Start();
  void Kill() { process_.reset(); }

  Process& process() { return process_.value(); }
  const std::string& port() const { return port_; }
  const TempDirectory& files() const { return files_; }

  // `port` is that of a relay, if the server is to go through one.
  std::vector<std::string> ServerFlags(const std::string& port = "") const;

  // What redis-cli prints, without its last newline.
  std::string Ask(const std::vector<std::string>& words) const;

 private:
  const std::vector<std::string> settings_;
  const TempDirectory files_;
  std::string port_;
  std::optional<Process> process_;
};

}  // namespace airlane
