// How a world is kept somewhere else, and brought back.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "engine/world/batch.h"

namespace airlane {

class Snapshot;

// Takes a world to a revision from the one before or, if it is a checkpoint,
// from its bare map. Times to live count from now.
struct Change {
  uint64_t revision = 0;
  std::vector<Edit> edits{};
  Receipts receipts{};
};

struct History {
  bool starts_with_checkpoint = false;
  std::vector<Change> changes{};
};

// Has the last word on a world's updates. If it fails, so does the update, and
// the world stays as it was. One call at a time.
class Journal {
 public:
  virtual ~Journal() = default;

  // Called before anyone can see `after`. If Refuse() has ever been told of the
  // batch, it fails with that refusal.
  virtual absl::Status Write(std::span<const Edit> edits,
                             const Receipts& receipts,
                             const Snapshot& after) = 0;

  // Called before a batch is refused at `revision`. It must fail if the world
  // has a later revision, since that might take the batch.
  virtual absl::Status Refuse(const EditBatch& batch, const absl::Status& why,
                              uint64_t revision) = 0;
};

}  // namespace airlane
