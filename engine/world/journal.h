// How a world is kept somewhere else, and brought back.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "engine/world/edit.h"

namespace airlane {

class Snapshot;

struct AppliedBatch {
  uint64_t key = 0;
  uint64_t revision = 0;
};

// Takes a world to a revision from the one before or, if it is a checkpoint,
// from its bare map. Times to live count from now.
struct Change {
  uint64_t revision = 0;
  std::vector<Edit> edits{};
  std::vector<AppliedBatch> batches{};  // Those that a retry must not repeat.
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

  // Called before anyone can see `after`.
  virtual absl::Status Write(std::span<const Edit> edits, uint64_t key,
                             const Snapshot& after) = 0;

  // Called before edits are refused, since a later revision might take them.
  virtual absl::Status ConfirmLatest(uint64_t revision) = 0;
};

}  // namespace airlane
