#pragma once

#include <memory>
#include <stop_token>
#include <thread>
#include <vector>

#include "engine/runtime/worlds/registry.h"
#include "server/ops/metrics.h"

namespace airlane {

// Keeps a replica in step with the store that it shares, on a thread of its
// own: it passes on notices, reports which worlds are in use, deletes those
// whose lease has run out, and unloads those that this replica no longer
// serves.
class StoreFollower {
 public:
  // All must outlive it.
  StoreFollower(SharedWorldStore& store, Registry& registry, Metrics& metrics)
      : store_(store), registry_(registry), metrics_(metrics) {}

 private:
  void Run(const std::stop_token& stop);
  void Heed(const SharedWorldStore::Notice& notice);
  void SetTrouble(const absl::Status& trouble);

  // Fails if the store is away or full.
  absl::Status KeepLeases(Instant now);

  // For ephemeral worlds, whose users may be at a replica that cannot reach
  // them.
  void HoldOwnLeases();

  void StartReview(Instant now);

  // Compares some of `unreviewed_` with the store, and stops in time to report.
  void ReviewWorlds();
  void Review(LiveWorld& world);

  SharedWorldStore& store_;
  Registry& registry_;
  Metrics& metrics_;

  bool is_in_trouble_ = false;
  std::vector<std::weak_ptr<LiveWorld>> unreviewed_;
  Instant leases_kept_;
  Instant reviewed_;
  Instant settings_checked_ = Instant::clock::now();
  std::jthread thread_{[this](const std::stop_token& stop) { Run(stop); }};
};

}  // namespace airlane
