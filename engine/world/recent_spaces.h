#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "engine/world/space_key.h"

namespace airlane {

// Keeps the values of the keys that were used last. Thread-safe.
template <typename Value, size_t kCapacity>
class RecentSpaces {
 public:
  // Null if it is not kept.
  std::shared_ptr<const Value> Recall(const SpaceKey& key) {
    const std::lock_guard lock(mutex_);
    return BringForward(key) ? entries_.front().second : nullptr;
  }

  void Keep(const SpaceKey& key, std::shared_ptr<const Value> value) {
    const std::lock_guard lock(mutex_);
    if (!BringForward(key)) entries_.insert(entries_.begin(), {key, nullptr});
    entries_.front().second.swap(value);
    if (entries_.size() > kCapacity) entries_.pop_back();
  }

 private:
  bool BringForward(const SpaceKey& key) {
    const auto found =
        std::find_if(entries_.begin(), entries_.end(),
                     [&](const auto& entry) { return entry.first == key; });
    if (found == entries_.end()) return false;
    std::rotate(entries_.begin(), found, found + 1);
    return true;
  }

  std::mutex mutex_;
  std::vector<std::pair<SpaceKey, std::shared_ptr<const Value>>> entries_;
};

}  // namespace airlane
