// Builds and caches the views that differ from a snapshot's shared ones.
#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/bake/map.h"
#include "engine/base/interrupt.h"
#include "engine/world/rebuild.h"
#include "engine/world/space_key.h"

namespace airlane {

// A small cache that evicts the least recently used key. Thread-safe.
template <typename Value, size_t kCapacity, typename Key = SpaceKey>
class SpaceCache {
 public:
  // Null if the key is not cached.
  std::shared_ptr<const Value> Find(const Key& key) {
    const std::lock_guard lock(mutex_);
    return MoveToFront(key) ? entries_.front().second : nullptr;
  }

  void Put(const Key& key, std::shared_ptr<const Value> value) {
    const std::lock_guard lock(mutex_);
    if (!MoveToFront(key)) entries_.insert(entries_.begin(), {key, nullptr});
    entries_.front().second.swap(value);
    if (entries_.size() > kCapacity) entries_.pop_back();
  }

 private:
  using Entry = std::pair<Key, std::shared_ptr<const Value>>;

  bool MoveToFront(const Key& key) {
    const auto found = std::ranges::find(entries_, key, &Entry::first);
    if (found == entries_.end()) return false;
    std::rotate(entries_.begin(), found, found + 1);
    return true;
  }

  std::mutex mutex_;
  std::vector<Entry> entries_;
};

// One revision's spaces for the requests that ignore obstacles, forbid zones or
// avoid volumes. A Space is a View or Surfaces. Thread-safe.
//
// Each space is made by a rebuild that no other request sees. It first blocks
// the zones and the volumes, and then removes the ignored obstacles. Requests
// that ignore different obstacles share the first step, which starts from its
// result in an earlier revision. An interrupted rebuild is kept, and the next
// request resumes it. Trees are canonical, so every way leads to the same
// space.
template <typename Space>
class PrivateSpaces {
 public:
  using Ptr = std::shared_ptr<const Space>;

  // Lets rebuilds start from those of an earlier revision. Call it before any
  // other thread sees this object.
  void ShareUpdatesWith(const PrivateSpaces& earlier) {
    updates_ = earlier.updates_;
  }

  // `shared` is the space with all the enabled obstacles of `contents`. Both
  // must be the same in every call. Fails if interrupted, or with
  // INVALID_ARGUMENT if a zone or a volume is too large to be an obstacle.
  absl::StatusOr<Ptr> Get(const Map& map, const Contents& contents,
                          const Ptr& shared, const SpaceKey& key,
                          Interrupt interrupt) const;

 private:
  // A rebuild, finished or not, that brings a key's space up to date with
  // `now`.
  struct Update {
    // The contents that it started from. Absent if it started from the space of
    // a simpler key.
    std::optional<Contents> before;
    Contents now;
    Ptr space;
    RebuildProgress progress{};
  };
  using Updates = SpaceCache<Update, 16>;

  // Runs or resumes `update`, and caches it if it is interrupted. The sizes of
  // zones and volumes are checked only if it `is_new`.
  absl::Status Finish(const Map& map, const SpaceKey& key, bool is_new,
                      Update& update, Interrupt interrupt) const;

  mutable SpaceCache<Space, 128> finished_;

  // Each key's latest update, shared by all the revisions of the world.
  std::shared_ptr<Updates> updates_ = std::make_shared<Updates>();
};

}  // namespace airlane
