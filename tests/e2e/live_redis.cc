#include "tests/e2e/live_redis.h"

#include "absl/strings/ascii.h"
#include "tests/e2e/live_server.h"
#include "tests/support/folders.h"

namespace airlane {

void LiveRedis::Start() {
  if (port_.empty()) port_ = FreePort();
  std::vector<std::string> command = {Tool("redis-server"),
                                      SourcePath("deploy/redis.conf"),
                                      "--bind",
                                      "127.0.0.1",
                                      "--port",
                                      port_,
                                      "--dir",
                                      files_ / "",
                                      "--requirepass",
                                      kPassword};
  command.insert(command.end(), settings_.begin(), settings_.end());
  process_.emplace(command);
  if (!Eventually([&] { return Ask({"PING"}) == "PONG"; })) {
    throw std::runtime_error("Redis did not start; `./run test` installs it");
  }
}

std::vector<std::string> LiveRedis::ServerFlags(const std::string& port) const {
  return {"--store", "redis://:p%40ss%2Fword@127.0.0.1:" +
                         (port.empty() ? port_ : port) + "/3"};
}

std::string LiveRedis::Ask(const std::vector<std::string>& words) const {
  std::vector<std::string> command = {
      "redis-cli", "-h", "127.0.0.1",         "-p", port_,
      "-n",        "3",  "--no-auth-warning", "-a", kPassword};
  command.insert(command.end(), words.begin(), words.end());
  return std::string(
      absl::StripTrailingAsciiWhitespace(Process(command).Wait().out));
}

}  // namespace airlane
