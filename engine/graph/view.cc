#include "engine/graph/view.h"

#include <array>
#include <mutex>

#include "absl/container/flat_hash_map.h"

namespace airlane {

// Lists of neighbours by their box's key. None is ever removed.
struct View::Cache {
  struct Shard {
    std::mutex mutex;
    absl::flat_hash_map<uint64_t, std::vector<Box>> lists;
  };
  std::array<Shard, 7> shards;
};

View::View(const Layer& layer, Octree tree, RetiredBoxes retired)
    : layer_(&layer),
      tree_(std::move(tree)),
      retired_(std::move(retired)),
      cache_(std::make_shared<Cache>()) {}

std::span<const Box> View::UnstoredNeighbours(const Box& box) const {
  const uint64_t key = box.key();
  Cache::Shard& shard = cache_->shards[key % cache_->shards.size()];
  {
    const std::lock_guard lock(shard.mutex);
    if (const auto found = shard.lists.find(key); found != shard.lists.end()) {
      return found->second;
    }
  }
  std::vector<Box> list = ReadOffTree(box);
  const std::lock_guard lock(shard.mutex);
  return shard.lists.try_emplace(key, std::move(list)).first->second;
}

std::vector<Box> View::ReadOffTree(const Box& box) const {
  std::vector<Box> list;
  list.reserve(16);
  Octree::Cursor baked(layer_->tree());
  const auto add = [&](Box other) {
    if (!other.voxels.SharesFaceWith(box.voxels)) return;
    if (!other.is_baked()) {
      // Saves every search that comes by the lookup in BakedBoxAt().
      other.id = kRebuiltFlag |
                 baked.BoxAt(Voxel(other.voxels.center())).value_or(Box()).id;
    }
    list.push_back(other);
  };
  if (box.is_baked()) {
    tree_.ForEachRebuiltBoxIn(box.voxels.Grown(1), add);
  } else {
    tree_.ForEachBoxIn(box.voxels.Grown(1), add);
  }
  return list;
}

}  // namespace airlane
