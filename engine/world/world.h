// A live instance of a map, with its own obstacles.
//
//   World world(map);
//   world.Apply(AddObstacle{"ship", Sphere{4}, {.position = {10, 20, 30}}});
//   pathfinder.Find(*world.snapshot(), {.start = a, .goal = b});
#pragma once

#include <memory>
#include <mutex>
#include <span>

#include "absl/status/statusor.h"
#include "engine/base/interrupt.h"
#include "engine/world/edit.h"
#include "engine/world/snapshot.h"

namespace airlane {

// Thread-safe. Updates run one at a time and build their snapshot beside the
// live one, so searches and updates never wait for each other.
class World {
 public:
  explicit World(std::shared_ptr<const Map> map)
      : latest_(std::make_shared<const Snapshot>(std::move(map))) {}

  std::shared_ptr<const Snapshot> snapshot() const;

  // Applies all the edits, in order, as one revision, or else none of them.
  // Fails with INVALID_ARGUMENT, NOT_FOUND, ALREADY_EXISTS, RESOURCE_EXHAUSTED
  // or CANCELLED.
  absl::StatusOr<EditResult> Apply(std::span<const Edit> edits,
                                   Interrupt interrupt = NeverInterrupt);
  absl::StatusOr<EditResult> Apply(const Edit& edit,
                                   Interrupt interrupt = NeverInterrupt) {
    return Apply(std::span(&edit, 1), interrupt);
  }

 private:
  std::mutex update_mutex_;
  mutable std::mutex latest_mutex_;  // Held only to copy or swap the pointer.
  std::shared_ptr<const Snapshot> latest_;
};

}  // namespace airlane
