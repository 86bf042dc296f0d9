#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "engine/base/interrupt.h"
#include "engine/graph/view.h"

namespace airlane {

// Tells whether boxes of one view are connected, without a search over boxes.
//
// The bake's components settle that where there are no obstacles. Otherwise
// two floods run towards each other until they meet or one runs dry. They step
// over the largest regions that no obstacle has broken, so their cost follows
// the obstacles and not the size of the map. A flood that runs dry has mapped a
// sealed enclosure, which is kept for later questions; that changes how fast an
// answer comes, never the answer.
//
// Thread-safe. Every call must pass the same view.
class Connectivity {
 public:
  bool knows_enclosures() const { return knows_enclosures_; }

  // False proves that there is no route. True proves nothing.
  bool MayConnect(const View& view, const Box& a, const Box& b) const;

  absl::StatusOr<bool> Connects(const View& view, const Box& from,
                                const Box& to, Interrupt interrupt) const;

  // Of two boxes that do not connect, the one whose flood runs dry first. Null
  // if neither does soon. It uses no enclosure, so its answer never changes.
  const Box* ShutIn(const View& view, const Box& from, const Box& to) const;

 private:
  // A set of a flood's vertices, which are whole regions and rebuilt boxes.
  struct Enclosure {
    bool Contains(const View& view, const Box& box) const;

    std::vector<bool> regions;
    absl::flat_hash_set<uint64_t> rebuilt{};  // By key.
  };
  class Flood;

  // For each region, whether any of its boxes is retired.
  const std::vector<bool>& Broken(const View& view) const;

  mutable std::once_flag broken_marked_;
  mutable std::vector<bool> broken_;
  mutable std::atomic<bool> knows_enclosures_ = false;
  mutable std::mutex mutex_;
  mutable std::vector<Enclosure> enclosures_;
};

}  // namespace airlane
