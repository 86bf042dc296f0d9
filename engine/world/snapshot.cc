#include "engine/world/snapshot.h"

#include <algorithm>

#include "engine/base/status_macros.h"
#include "engine/world/rebuild.h"

namespace airlane {
namespace {

constexpr size_t kPrivateSpacesKept = 128;

bool BlockAlike(const Obstacle& a, const Obstacle& b) {
  return a.enabled == b.enabled && a.threshold == b.threshold &&
         a.baked.form() == b.baked.form() && a.baked.pose() == b.baked.pose();
}

// Only the centre of an agent has to stay out of a volume, so the threshold
// takes the radius off again.
absl::StatusOr<std::vector<Obstacle>> ObstaclesOver(const Grid& grid,
                                                    const Layer& layer,
                                                    const VolumeSet& volumes) {
  std::vector<Obstacle> obstacles;
  for (const size_t volume : volumes) {
    for (const Aabb& box :
         grid.plan().OwnedBy(volume, kClearance * grid.voxel_size())) {
      AIRLANE_ASSIGN_OR_RETURN(
          const Solid solid, Solid::Create(Cuboid{box.size()}, {box.center()}));
      obstacles.push_back({"", "", solid, solid, -layer.radius()});
      AIRLANE_RETURN_IF_ERROR(CheckObstacleSize(grid, layer, obstacles.back()));
    }
  }
  return obstacles;
}

}  // namespace

Snapshot::Snapshot(std::shared_ptr<const Map> map) : map_(std::move(map)) {
  for (const Layer& layer : map_->layers()) {
    spaces_.push_back(std::make_shared<const Space>(View(layer)));
  }
}

Snapshot::Snapshot(const Snapshot& other, uint64_t revision)
    : Snapshot(other, revision, other.contents_) {}

Snapshot::Snapshot(
    const Snapshot& other, uint64_t revision,
    // NOLINTNEXTLINE(modernize-pass-by-value): callers keep theirs.
    const Contents& contents)
    : map_(other.map_),
      revision_(revision),
      contents_(contents),
      spaces_(other.spaces_) {}

absl::StatusOr<SnapshotPtr> Snapshot::Next(const Contents& contents,
                                           size_t& rebuilt_chunks,
                                           Interrupt interrupt) const {
  std::vector<const Obstacle*> changed;
  contents.obstacles.ForEachChangeSince(
      obstacles(), [&](const Obstacle* old, const Obstacle* now) {
        if (old != nullptr && now != nullptr && BlockAlike(*old, *now)) return;
        for (const Obstacle* each : {old, now}) {
          if (each != nullptr && each->enabled) changed.push_back(each);
        }
      });
  const std::shared_ptr<Snapshot> next(
      new Snapshot(*this, revision_ + 1, contents));
  if (changed.empty()) return next;

  std::vector<const Obstacle*> present;
  contents.obstacles.ForEach([&](const Obstacle& obstacle) {
    if (obstacle.enabled) present.push_back(&obstacle);
  });
  for (SpacePtr& space : next->spaces_) {
    AIRLANE_ASSIGN_OR_RETURN(
        Rebuilt rebuilt,
        Rebuild(map_->grid(), space->view, present, changed, interrupt));
    rebuilt_chunks += rebuilt.chunks;
    if (rebuilt.view.tree().root() != space->view.tree().root()) {
      space = std::make_shared<const Space>(std::move(rebuilt.view));
    }
  }
  return next;
}

absl::StatusOr<SpacePtr> Snapshot::SpaceFor(size_t layer, const Ignore& ignore,
                                            const VolumeSet& avoided,
                                            Interrupt interrupt) const {
  if (ignore.empty() && avoided.empty()) return spaces_[layer];
  if (SpacePtr known = Recall(layer, ignore, avoided)) return known;

  std::vector<const Obstacle*> present;
  std::vector<const Obstacle*> changed;
  obstacles().ForEach([&](const Obstacle& obstacle) {
    if (!obstacle.enabled) return;
    (obstacle.InForce(ignore) ? present : changed).push_back(&obstacle);
  });
  AIRLANE_ASSIGN_OR_RETURN(
      const std::vector<Obstacle> added,
      ObstaclesOver(map_->grid(), map_->layers()[layer], avoided));
  for (const Obstacle& obstacle : added) {
    present.push_back(&obstacle);
    changed.push_back(&obstacle);
  }
  SpacePtr space = spaces_[layer];
  if (!changed.empty()) {
    AIRLANE_ASSIGN_OR_RETURN(
        Rebuilt rebuilt,
        Rebuild(map_->grid(), space->view, present, changed, interrupt));
    space = std::make_shared<const Space>(std::move(rebuilt.view));
  }

  const std::lock_guard lock(mutex_);
  recent_.insert(recent_.begin(), {layer, ignore, avoided, space});
  if (recent_.size() > kPrivateSpacesKept) recent_.pop_back();
  return space;
}

SpacePtr Snapshot::Recall(size_t layer, const Ignore& ignore,
                          const VolumeSet& avoided) const {
  const std::lock_guard lock(mutex_);
  const auto found = std::find_if(
      recent_.begin(), recent_.end(), [&](const PrivateSpace& each) {
        return each.layer == layer && each.ignore == ignore &&
               each.avoided == avoided;
      });
  if (found == recent_.end()) return nullptr;
  std::rotate(recent_.begin(), found, found + 1);
  return recent_.front().space;
}

}  // namespace airlane
