#pragma once

#include <stop_token>
#include <thread>

#include "server/registry.h"

namespace airlane {

// Keeps a replica in step with the store that it shares, on a thread of its
// own: it passes on notices, reports which worlds are in use, deletes those
// whose lease has run out, and unloads those that this replica no longer
// serves.
class Follower {
 public:
  // All must outlive it.
  Follower(SharedWorldStore& store, Registry& registry, Metrics& metrics)
      : store_(store), registry_(registry), metrics_(metrics) {}

 private:
  void Run(const std::stop_token& stop);
  void Heed(const SharedWorldStore::Notice& notice);
  void KeepLeases(Instant now);
  void ReviewWorlds(Instant now);

  SharedWorldStore& store_;
  Registry& registry_;
  Metrics& metrics_;

  Instant in_touch_since_ = kNever;
  Instant leases_kept_;
  Instant reviewed_;
  std::jthread thread_{[this](const std::stop_token& stop) { Run(stop); }};
};

}  // namespace airlane
