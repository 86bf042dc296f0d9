// One game's stream of ticks to one world. A back end derives from it, to carry
// the ledger's ticks there and the events back. Private to the SDK.
#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <utility>

#include "client/sdk/tick_ledger.h"

namespace airlane {

// Thread-safe.
class TickStream {
 public:
  virtual ~TickStream() = default;

  // From Start() until Close(), it connects again whenever it loses its world.
  // The back end must last that long.
  virtual void Start() = 0;
  virtual void Close() = 0;

  uint64_t Flush(TickWork work) {
    const std::lock_guard lock(mutex_);
    const uint64_t number = ledger_.Flush(std::move(work));
    SendNext();
    return number;
  }

  std::vector<GameEvent> Poll() {
    const std::lock_guard lock(mutex_);
    return ledger_.TakeEvents();
  }

  std::vector<AgentReport> PollAgents(std::span<const AgentCommand> unflushed) {
    const std::lock_guard lock(mutex_);
    return ledger_.TakeAgentReports(unflushed);
  }

  bool settled() const {
    const std::lock_guard lock(mutex_);
    return ledger_.settled();
  }

 protected:
  TickStream(std::string world, std::function<void()> ring,
             TickLedger::Encoder encode)
      : world_(std::move(world)), ring_(std::move(ring)), ledger_(encode) {}

  // The ledger may have something to send. Called with the lock held.
  virtual void SendNext() = 0;

  const std::string world_;
  const std::function<void()> ring_;  // Call it when there may be new events.

  mutable std::mutex mutex_;  // Guards the ledger.
  TickLedger ledger_;
};

}  // namespace airlane
