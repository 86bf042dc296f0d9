#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "engine/geometry/solid.h"

namespace airlane {

struct Obstacle {
  std::string name;
  Solid solid;
};

// The obstacles of one snapshot. Copies share most of their storage, so a copy
// is cheap and changing it leaves the original alone. Pointers that it returns
// last until it is changed.
class ObstacleTable {
 public:
  size_t size() const { return size_; }

  const Obstacle* Find(absl::string_view name) const;
  std::vector<const Obstacle*> SortedByName() const;

  // The solids whose bounds touch `box`, in no fixed order.
  std::vector<const Solid*> Touching(const Aabb& box) const;

  // The name must be new.
  void Insert(Obstacle obstacle);
  void Erase(absl::string_view name);

 private:
  struct Entry {
    Aabb bounds;  // Beside the pointer, so that a scan need not follow it.
    std::shared_ptr<const Obstacle> obstacle;
  };
  using Bucket = std::vector<Entry>;
  static constexpr size_t kBuckets = 64;

  static size_t BucketOf(absl::string_view name);
  const Bucket& bucket(size_t index) const;

  std::array<std::shared_ptr<const Bucket>, kBuckets>
      buckets_;  // Null if empty.
  size_t size_ = 0;
};

}  // namespace airlane
