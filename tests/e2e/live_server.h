#pragma once

#include <string>
#include <vector>

#include "client/sdk/client.h"
#include "tests/e2e/process.h"
#include "tests/support/folders.h"
#include "tests/support/scenes.h"

namespace airlane {

inline const std::string kAirlane = BuildPath("bin/airlane");
inline const std::string kAirlaneServer = BuildPath("bin/airlane-server");

// The real airlane-server on free loopback ports, and a client of it. It is in
// memory, unless the flags give a store.
class LiveServer {
 public:
  // `launcher` is a command that runs its further arguments, such as `env`.
  explicit LiveServer(const std::vector<std::string>& flags = {},
                      const std::string& address = "127.0.0.1:0",
                      const ClientOptions& options = {},
                      const std::vector<std::string>& launcher = {});

  Process& process() { return process_; }
  Client& client() { return client_; }
  const std::string& address() const { return address_; }
  const std::string& metrics_address() const { return metrics_address_; }

  // Uploads the map and creates a world of it, both under `name`.
  void Host(const std::string& name, const MapPtr& map);

  std::string Scrape() const;
  bool IsReady() const;
  bool HasLogged(const std::string& text) const;

  // The value of a series, spelt as the scrape spells it, or -1 if it is
  // absent.
  double Metric(const std::string& series) const;

 private:
  std::string AwaitLogged(const std::string& key) const;

  Process process_;
  std::string address_ = AwaitLogged(" grpc=");
  std::string metrics_address_ = AwaitLogged(" metrics=");
  Client client_;
};

// For a server that is to refuse to start.
Outcome RunServer(const std::vector<std::string>& flags);

// The copy that ./run fetched, or else the name, for the PATH.
std::string Tool(const std::string& name);

Outcome RunPromtool(std::vector<std::string> arguments,
                    const std::string& input = "");

// Its body, or nothing if that fails.
std::string HttpGet(const std::string& url);

// For a program that cannot choose a loopback port itself.
std::string FreePort();

}  // namespace airlane
