#include "engine/world/obstacle_table.h"

#include <algorithm>
#include <utility>

#include "absl/hash/hash.h"

namespace airlane {

size_t ObstacleTable::BucketOf(absl::string_view name) {
  return absl::Hash<absl::string_view>()(name) % kBuckets;
}

const ObstacleTable::Bucket& ObstacleTable::bucket(size_t index) const {
  static const Bucket kEmpty;
  return buckets_[index] == nullptr ? kEmpty : *buckets_[index];
}

const Obstacle* ObstacleTable::Find(absl::string_view name) const {
  for (const Entry& entry : bucket(BucketOf(name))) {
    if (entry.obstacle->name == name) return entry.obstacle.get();
  }
  return nullptr;
}

std::vector<const Obstacle*> ObstacleTable::SortedByName() const {
  std::vector<const Obstacle*> sorted;
  for (size_t index = 0; index < kBuckets; ++index) {
    for (const Entry& entry : bucket(index)) {
      sorted.push_back(entry.obstacle.get());
    }
  }
  std::sort(
      sorted.begin(), sorted.end(),
      [](const Obstacle* a, const Obstacle* b) { return a->name < b->name; });
  return sorted;
}

std::vector<const Solid*> ObstacleTable::Touching(const Aabb& box) const {
  std::vector<const Solid*> solids;
  for (size_t index = 0; index < kBuckets; ++index) {
    for (const Entry& entry : bucket(index)) {
      if (entry.bounds.Touches(box)) solids.push_back(&entry.obstacle->solid);
    }
  }
  return solids;
}

void ObstacleTable::Insert(Obstacle obstacle) {
  const size_t index = BucketOf(obstacle.name);
  auto changed = std::make_shared<Bucket>(bucket(index));
  const Aabb bounds = obstacle.solid.bounds();
  changed->push_back(
      {bounds, std::make_shared<const Obstacle>(std::move(obstacle))});
  buckets_[index] = std::move(changed);
  ++size_;
}

void ObstacleTable::Erase(absl::string_view name) {
  const size_t index = BucketOf(name);
  auto changed = std::make_shared<Bucket>(bucket(index));
  size_ -= std::erase_if(*changed, [&](const Entry& entry) {
    return entry.obstacle->name == name;
  });
  buckets_[index] = changed->empty() ? nullptr : std::move(changed);
}

}  // namespace airlane
