// The interface through which a world's updates are stored, and the records
// from which a world is restored.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "engine/world/batch.h"

namespace airlane {

class Snapshot;

// The edits that lead to `revision` from the previous revision or, in a
// checkpoint, from the empty world. Times to live count from now.
struct Change {
  uint64_t revision = 0;
  std::vector<Edit> edits{};
  Receipts receipts{};
};

// Consecutive changes for World::Replay(), the oldest first.
struct History {
  bool starts_with_checkpoint = false;
  std::vector<Change> changes{};
};

// A write-ahead log of a world's updates. If a call fails, so does the update,
// and the world stays as it was. The world makes one call at a time.
class Journal {
 public:
  virtual ~Journal() = default;

  // Called before anyone can see `after`. If the same batch was ever passed to
  // Refuse(), this must fail with that refusal.
  virtual absl::Status Write(std::span<const Edit> edits,
                             const Receipts& receipts,
                             const Snapshot& after) = 0;

  // Called before a batch is refused at `revision`. It must fail if the stored
  // world has a later revision, at which the batch might be valid.
  virtual absl::Status Refuse(const EditBatch& batch, const absl::Status& why,
                              uint64_t revision) = 0;
};

}  // namespace airlane
