// Detects batches that are retries, or that arrive out of order.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "engine/world/batch.h"

namespace airlane {

// The outcomes of a world's recent batches. One thread at a time.
class BatchMemory {
 public:
  using Outcome = absl::StatusOr<EditResult>;

  // Returns an outcome if the batch must not be applied: because it is a retry,
  // or because a later batch from the same sender came first.
  std::optional<Outcome> Find(const EditBatch& batch) const;

  bool Knows(uint64_t key) const { return outcomes_.contains(key); }

  // These record a refused batch, and applied batches.
  void AddRefusal(const EditBatch& batch, Outcome outcome);
  void Add(const Receipts& receipts);

  // Leaves out the refused batches, which Journal::Refuse() stores one by one.
  Receipts ToReceipts() const;

 private:
  struct Sender {
    uint64_t sequence = 0;
    uint64_t last_use = 0;
  };

  void AddOutcome(uint64_t key, Outcome outcome);
  void AddSender(const SendOrder& order);

  absl::flat_hash_map<uint64_t, Outcome> outcomes_;  // By key.
  std::deque<uint64_t> keys_;                        // The oldest is first.
  absl::flat_hash_map<uint64_t, Sender> senders_;
  absl::btree_map<uint64_t, uint64_t> senders_by_use_;  // For LRU eviction.
  uint64_t uses_ = 0;
};

// The receipts for one batch that was applied with `result`.
Receipts ReceiptsFor(const EditBatch& batch, const EditResult& result);

}  // namespace airlane
