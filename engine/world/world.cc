#include "engine/world/world.h"

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/world/rebuild.h"

namespace airlane {
namespace {

// Applies edits to a private copy of the obstacles, and notes every solid that
// comes or goes.
class Draft {
 public:
  explicit Draft(const Snapshot& before)
      : map_(before.map()), obstacles_(before.obstacles()) {}

  absl::Status operator()(const AddObstacle& add) {
    AIRLANE_RETURN_IF_ERROR(CheckName("obstacle name", add.name));
    if (obstacles_.Find(add.name) != nullptr) {
      return absl::AlreadyExistsError(
          absl::StrCat("obstacle \"", add.name, "\" already exists"));
    }
    if (obstacles_.size() >= limits::kObstaclesPerWorld) {
      return absl::ResourceExhaustedError(absl::StrCat(
          "a world holds at most ", limits::kObstaclesPerWorld, " obstacles"));
    }
    return Place(add.name, add.shape, add.pose);
  }

  absl::Status operator()(const MoveObstacle& move) {
    AIRLANE_ASSIGN_OR_RETURN(const Solid old, Take(move.name));
    return Place(move.name, old.shape(),
                 {move.position, move.rotation.value_or(old.pose().rotation)});
  }

  absl::Status operator()(const RemoveObstacle& remove) {
    return Take(remove.name).status();
  }

  ObstacleTable& obstacles() { return obstacles_; }
  const std::vector<Solid>& changed() const { return changed_; }

 private:
  absl::Status Place(const std::string& name, const Shape& shape,
                     const Pose& pose) {
    AIRLANE_ASSIGN_OR_RETURN(const Solid solid, Solid::Create(shape, pose));
    for (const Layer& layer : map_.layers()) {
      AIRLANE_RETURN_IF_ERROR(CheckObstacleSize(map_.grid(), layer, solid));
    }
    obstacles_.Insert({name, solid});
    changed_.push_back(solid);
    return absl::OkStatus();
  }

  absl::StatusOr<Solid> Take(const std::string& name) {
    AIRLANE_RETURN_IF_ERROR(CheckName("obstacle name", name));
    const Obstacle* obstacle = obstacles_.Find(name);
    if (obstacle == nullptr) {
      return absl::NotFoundError(
          absl::StrCat("no obstacle is named \"", name, "\""));
    }
    changed_.push_back(obstacle->solid);
    obstacles_.Erase(name);
    return changed_.back();
  }

  const Map& map_;
  ObstacleTable obstacles_;
  std::vector<Solid> changed_;
};

}  // namespace

std::shared_ptr<const Snapshot> World::snapshot() const {
  const std::lock_guard lock(latest_mutex_);
  return latest_;
}

absl::StatusOr<EditResult> World::Apply(std::span<const Edit> edits,
                                        Interrupt interrupt) {
  const std::lock_guard updating(update_mutex_);
  const auto began = std::chrono::steady_clock::now();
  // Held to the end, so that the old snapshot is not freed under latest_mutex_.
  const std::shared_ptr<const Snapshot> before = snapshot();

  Draft draft(*before);
  for (const Edit& edit : edits) {
    AIRLANE_RETURN_IF_ERROR(std::visit(draft, edit));
  }

  EditResult result;
  std::vector<View> views;
  for (const View& view : before->views()) {
    AIRLANE_ASSIGN_OR_RETURN(
        Rebuilt rebuilt, Rebuild(before->map().grid(), view, draft.obstacles(),
                                 draft.changed(), interrupt));
    views.push_back(std::move(rebuilt.view));
    result.rebuilt_chunks += rebuilt.chunks;
  }

  auto after = std::make_shared<const Snapshot>(
      *before, std::move(draft.obstacles()), std::move(views));
  result.revision = after->revision();
  result.rebuild_time = std::chrono::steady_clock::now() - began;
  if (interrupt()) return absl::CancelledError("update interrupted");
  {
    const std::lock_guard lock(latest_mutex_);
    latest_ = std::move(after);
  }

  return result;
}

}  // namespace airlane
