// Keeps a replica in step with the store that it shares with other replicas.
#pragma once

#include <memory>
#include <stop_token>
#include <thread>
#include <vector>

#include "engine/runtime/worlds/registry.h"
#include "server/ops/metrics.h"

namespace airlane {

// Runs a thread that passes the store's notices on to the worlds, reports which
// worlds are in use, deletes those whose lease has run out, and unloads those
// that this replica no longer serves.
class StoreFollower {
 public:
  // The arguments must outlive it.
  StoreFollower(SharedWorldStore& store, Registry& registry, Metrics& metrics)
      : store_(store), registry_(registry), metrics_(metrics) {}

 private:
  void Run(const std::stop_token& stop);
  void HandleNotice(const SharedWorldStore::Notice& notice);
  void SetStoreStatus(const absl::Status& status);

  // Reports which leased worlds have been used. Fails if the store is
  // unreachable or full.
  absl::Status ReportLeases(Instant now);

  // Renews the leases of the worlds that only this replica has. Their clients
  // may be connected to another replica that cannot reach this one.
  void RenewLocalLeases();

  void StartReview(Instant now);

  // Compares some of `unreviewed_` with the store. It stops after one
  // heartbeat, so that leases are reported on time.
  void ReviewWorlds();
  void Review(LiveWorld& world);

  SharedWorldStore& store_;
  Registry& registry_;
  Metrics& metrics_;

  bool is_store_down_ = false;
  std::vector<std::weak_ptr<LiveWorld>> unreviewed_;
  Instant leases_reported_;
  Instant reviewed_;
  Instant settings_checked_ = Instant::clock::now();
  std::jthread thread_{[this](const std::stop_token& stop) { Run(stop); }};
};

}  // namespace airlane
