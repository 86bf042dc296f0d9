#pragma once

#include <array>
#include <optional>

#include "tests/e2e/live_redis.h"
#include "tests/e2e/live_server.h"
#include "tests/e2e/relay.h"

namespace airlane {

// Two real servers, each with a link of its own to one real Redis. They have
// the map and the world "w".
class Replicas : public testing::Test {
 protected:
  Replicas() {
    for (size_t i = 0; i < 2; ++i) Start(i);
    a().Host("w", TwoRooms());
  }

  void Start(size_t i, const std::string& unready_seconds = "0") {
    std::vector<std::string> flags = redis_.ServerFlags(links_[i].port());
    flags.insert(flags.end(),
                 {"--metrics-listen", "127.0.0.1:" + metrics_ports_[i],
                  "--unready-seconds", unready_seconds});
    servers_[i].reset();
    servers_[i].emplace(flags, "127.0.0.1:" + ports_[i],
                        ClientOptions{.retry_time = {}});
  }

  LiveServer& server(size_t i) { return servers_[i].value(); }
  LiveServer& a() { return server(0); }
  LiveServer& b() { return server(1); }

  [[nodiscard]] bool BothSeeRedis(bool is_up) {
    return Eventually([&] {
      return a().Metric("airlane_store_up") == (is_up ? 1 : 0) &&
             b().Metric("airlane_store_up") == (is_up ? 1 : 0);
    });
  }

  LiveRedis redis_;
  std::array<Relay, 2> links_ = {Relay({redis_.port()}),
                                 Relay({redis_.port()})};
  const std::array<std::string, 2> ports_ = {FreePort(), FreePort()};
  const std::array<std::string, 2> metrics_ports_ = {FreePort(), FreePort()};
  std::array<std::optional<LiveServer>, 2> servers_;
};

}  // namespace airlane
