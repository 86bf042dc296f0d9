// A batch of edits that becomes one revision, and the ids that make it safe to
// send a batch again.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/world/edit.h"

namespace airlane {

// A batch's position in its sender's sequence. A world refuses a batch once it
// has applied or refused a later one from the same sender.
struct SendOrder {
  uint64_t sender = 0;  // A random id. Zero turns the order check off.
  uint64_t sequence = 0;
};

struct EditBatch {
  enum class Mode : uint8_t {
    kAllOrNothing,
    kSkipRefused,

    // For a single edit. The edit is also refused if it adds an obstacle or a
    // zone that exists, or removes one that does not.
    kStrict,
  };

  std::span<const Edit> edits{};
  Mode mode = Mode::kAllOrNothing;

  // An idempotency key. A batch with the same key as a recent one changes
  // nothing, and gets the earlier batch's outcome. Zero means no key.
  uint64_t key = 0;
  SendOrder order{};
};

// The outcome of an applied batch, which is repeated to any retry of it.
struct AppliedBatch {
  uint64_t key = 0;
  uint64_t revision = 0;
  std::vector<RefusedEdit> refused{};  // At most limits::kRememberedRefusals.
};

// What a world must remember so that no batch is applied twice or out of order.
// Both lists have the oldest entry first.
struct Receipts {
  std::vector<AppliedBatch> batches{};
  std::vector<SendOrder> senders{};
};

}  // namespace airlane
