// Edits that become one revision, and what makes it safe to send them again.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/world/edit.h"

namespace airlane {

// A batch's place among those of its sender. A world refuses a batch once it
// has applied or refused a later one of the same sender.
struct SendOrder {
  uint64_t sender = 0;  // Random. Zero is for a batch that may come any time.
  uint64_t sequence = 0;
};

struct EditBatch {
  enum class Mode : uint8_t {
    kAllOrNothing,
    kSkipRefused,

    // For a lone edit. It is also refused if it adds an obstacle or a zone that
    // exists, or removes one that does not.
    kStrict,
  };

  std::span<const Edit> edits{};
  Mode mode = Mode::kAllOrNothing;

  // A batch with the key of a recent one gets that one's outcome, and changes
  // nothing. Zero is no key.
  uint64_t key = 0;
  SendOrder order{};
};

// What a retry of an applied batch is told.
struct AppliedBatch {
  uint64_t key = 0;
  uint64_t revision = 0;
  std::vector<RefusedEdit> refused{};  // At most limits::kRememberedRefusals.
};

// What a world must remember, so that no batch is applied twice or too late.
// The oldest are first.
struct Receipts {
  std::vector<AppliedBatch> batches{};
  std::vector<SendOrder> senders{};
};

}  // namespace airlane
