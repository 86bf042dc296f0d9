#pragma once

#include <atomic>
#include <deque>
#include <string>
#include <thread>
#include <vector>

#include "tests/e2e/fault_model.h"

namespace airlane {

// A game on one world of TwoRooms(), each of whose clients has a thread. It has
// the two writers of a Move, behind a balancer, and a watcher on each replica.
class FaultPlayers {
 public:
  // With `on_stream`, the hasty writer uses a tick stream, and else calls.
  FaultPlayers(std::string world, bool on_stream, const std::string& balancer,
               const std::vector<std::string>& replicas, FaultModel& model);

  const std::string& world() const { return world_; }

  // Waits until each client has had an answer to something that it asked later.
  [[nodiscard]] bool AllPlayOn() const;

 private:
  struct Player {
    std::string name;
    std::string address;
    std::atomic<uint64_t> asked = 0;
    std::atomic<uint64_t> answered = 0;  // The last question that was.
  };
  using Play = void (FaultPlayers::*)(Player&, const std::stop_token&);

  void Start(const std::string& name, const std::string& address, Play play);

  // The writers stop only once nothing of theirs is under way.
  void WriteTicks(Player& player, const std::stop_token& stop);
  void WriteHastily(Player& player, const std::stop_token& stop);
  void WritePatiently(Player& player, const std::stop_token& stop);
  void Watch(Player& player, const std::stop_token& stop);

  // Returns whether it succeeded. A failure that no fault explains fails the
  // test.
  bool Succeeded(const Player& player, const absl::Status& status);

  const std::string world_;
  FaultModel& model_;
  std::deque<Player> players_;
  std::vector<std::jthread> threads_;
};

}  // namespace airlane
