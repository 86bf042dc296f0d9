#pragma once

#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace airlane {

// A network link on loopback that a test can break. It passes each connection
// on to the next of its ports that takes it. Thread-safe.
class Relay {
 public:
  enum class State : uint8_t {
    kOpen,
    kOneWay,   // It holds back what the targets send.
    kStalled,  // It holds all bytes back, also those of a peer that has left.
    kCut,      // It closes every connection.
  };

  explicit Relay(std::vector<std::string> target_ports);
  ~Relay();

  const std::string& port() const { return port_; }
  std::string address() const { return "127.0.0.1:" + port_; }

  void Set(State state);

  // These close the connections that there are.
  void Retarget(std::vector<std::string> target_ports);
  void Reset();

 private:
  // One direction of a connection. They come in pairs.
  struct Flow {
    int from;
    int to;
    std::string waiting{};
  };

  void Run(const std::stop_token& stop);
  void Accept();
  void CloseAll();
  bool Passes(bool to_target) const {
    return state_ == State::kOpen || (state_ == State::kOneWay && to_target);
  }

  // Returns false once the connection has ended.
  static bool Pump(Flow& flow);

  const std::string port_;
  const int listener_;

  std::mutex mutex_;  // Guards the next four.
  std::vector<std::string> target_ports_;
  size_t turn_ = 0;
  State state_ = State::kOpen;
  std::vector<Flow> flows_;

  std::jthread thread_{[this](const std::stop_token& stop) { Run(stop); }};
};

}  // namespace airlane
