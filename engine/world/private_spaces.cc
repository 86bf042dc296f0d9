#include "engine/world/private_spaces.h"

#include <algorithm>
#include <type_traits>
#include <vector>

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

// Lists the props that Rebuild() needs for one key: those that have changed,
// and those that are present. Forbidden zones and avoided volumes count as
// props.
class KeyProps {
 public:
  // The arguments must outlive it.
  KeyProps(const Map& map, const SpaceKey& key, const Contents& now)
      : map_(map), layer_(map.layers()[key.layer]), key_(key), now_(now) {}

  // Makes solids of the avoided volumes. Call it first.
  absl::Status BuildVolumes() {
    const Grid& grid = map_.grid();
    for (const size_t volume : key_.avoided_volumes) {
      for (const Aabb& box :
           grid.plan().OwnedBy(volume, kWeld * grid.voxel_size())) {
        AIRLANE_ASSIGN_OR_RETURN(
            Solid solid, Solid::Create(Cuboid{box.size()}, {box.center()}));
        volumes_.push_back(std::move(solid));
      }
    }
    return absl::OkStatus();
  }

  // Call one of the next three to fill changed(), according to the space that
  // the rebuild starts from.

  // From the space of the same key, but with nothing ignored.
  void CompareIgnored() {
    const auto add = [this](const Obstacle& obstacle) {
      if (obstacle.enabled) changed_.push_back(PropOf(obstacle));
    };
    now_.obstacles.ForEachTagged(key_.ignore.tags, add);
    for (const std::string& name : key_.ignore.names) {
      if (const Obstacle* obstacle = now_.obstacles.Find(name)) add(*obstacle);
    }
  }
  // From the snapshot's shared space.
  void CompareWithShared() {
    now_.zones.ForEachTagged(key_.forbidden_zones,
                             [this](const Zone& zone) { AddNew(zone); });
    for (const Solid& volume : volumes_) {
      changed_.push_back(PropOfVolume(volume));
    }
    has_new_volumes_ = true;
  }
  // From the space of the same key at another revision.
  void CompareWith(const Contents& before) {
    changed_ = ChangedObstacles(before, now_, key_.ignore);
    const auto compare = [this](const Zone* old, const Zone* latest) {
      if (IsForbidden(old)) changed_.push_back(PropOfZone(*old));
      if (IsForbidden(latest)) AddNew(*latest);
    };
    now_.zones.ForEachChangeSince(before.zones, compare);
  }

  std::span<const Prop> changed() const { return changed_; }

  // Refuses any newly blocked zone or volume that is too large for an obstacle.
  absl::Status CheckSizes(bool on_foot, absl::FunctionRef<void()> pause) {
    const auto check = [&](const Prop& prop) {
      if (on_foot) AIRLANE_RETURN_IF_ERROR(CheckFootprint(map_, prop));
      return CheckObstacleSize(map_.grid(), layer_, prop, pause);
    };
    std::ranges::sort(new_zones_, {}, &Zone::name);
    for (const Zone* zone : new_zones_) {
      if (const absl::Status status = check(PropOfZone(*zone)); !status.ok()) {
        return InContext(
            absl::StrCat("zone \"", zone->name, "\" cannot be forbidden"),
            status);
      }
    }
    if (!has_new_volumes_) return absl::OkStatus();
    for (const Solid& volume : volumes_) {
      AIRLANE_RETURN_IF_ERROR(check(PropOfVolume(volume)));
    }
    return absl::OkStatus();
  }

  // Serves as the PropsIn of the props that are present.
  void operator()(const Aabb& box,
                  absl::FunctionRef<void(const Prop&)> visit) const {
    now_.obstacles.ForEachIn(box, [&](const Obstacle& obstacle) {
      if (obstacle.InForce(key_.ignore)) visit(PropOf(obstacle));
    });
    now_.zones.ForEachIn(box, [&](const Zone& zone) {
      if (IsForbidden(&zone)) visit(PropOfZone(zone));
    });
    for (const Solid& volume : volumes_) visit(PropOfVolume(volume));
  }

 private:
  bool IsForbidden(const Zone* zone) const {
    return zone != nullptr && zone->HasAny(key_.forbidden_zones);
  }
  void AddNew(const Zone& zone) {
    new_zones_.push_back(&zone);
    changed_.push_back(PropOfZone(zone));
  }
  static Prop PropOfZone(const Zone& zone) { return {&zone.solid, 0, false}; }

  // Only the centre of an agent has to stay out of a volume, so the growth
  // takes the radius off again.
  Prop PropOfVolume(const Solid& volume) const {
    return {&volume, -layer_.radius(), false};
  }

  const Map& map_;
  const Layer& layer_;
  const SpaceKey& key_;
  const Contents& now_;
  std::vector<Solid> volumes_;
  std::vector<Prop> changed_;
  std::vector<const Zone*> new_zones_;
  bool has_new_volumes_ = false;
};

}  // namespace

template <typename Space>
absl::StatusOr<std::shared_ptr<const Space>> PrivateSpaces<Space>::Get(
    const Map& map, const Contents& contents, const Ptr& shared,
    const SpaceKey& key, Interrupt interrupt) const {
  if (key.is_shared()) return shared;
  if (Ptr known = finished_.Find(key)) return known;

  // Start from this key's latest update, from the same key with nothing
  // ignored, or else from the shared space.
  Update update{std::nullopt, contents, shared};
  const std::shared_ptr<const Update> latest = updates_->Find(key);
  if (latest != nullptr) {
    Update earlier = *latest;
    AIRLANE_RETURN_IF_ERROR(Finish(map, key, false, earlier, interrupt));
    update.before = std::move(earlier.now);
    update.space = std::move(earlier.space);
  } else if (!key.ignore.empty()) {
    SpaceKey simpler = key;
    simpler.ignore = {};
    AIRLANE_ASSIGN_OR_RETURN(update.space,
                             Get(map, contents, shared, simpler, interrupt));
  }
  AIRLANE_RETURN_IF_ERROR(Finish(map, key, true, update, interrupt));
  finished_.Put(key, update.space);

  // Keep the result for later revisions to start from. A key that ignores
  // obstacles is kept only after an interruption: removing a few obstacles
  // again is usually quicker than catching up with everything that has moved.
  if (latest != nullptr || (key.ignore.empty() && update.space != shared)) {
    update.before.reset();
    updates_->Put(key, std::make_shared<const Update>(update));
  }
  return update.space;
}

template <typename Space>
absl::Status PrivateSpaces<Space>::Finish(const Map& map, const SpaceKey& key,
                                          bool is_new, Update& update,
                                          Interrupt interrupt) const {
  if (update.progress.is_finished) return absl::OkStatus();
  KeyProps props(map, key, update.now);
  AIRLANE_RETURN_IF_ERROR(props.BuildVolumes());
  if (update.before) {
    props.CompareWith(*update.before);
  } else if (key.ignore.empty()) {
    props.CompareWithShared();
  } else {
    props.CompareIgnored();
  }
  // The check polls `interrupt` but always runs to its end, so that a resumed
  // update need not repeat it.
  if (is_new) {
    AIRLANE_RETURN_IF_ERROR(props.CheckSizes(std::is_same_v<Space, Surfaces>,
                                             [&] { interrupt(); }));
  }
  update.space = Rebuild(map, update.space, props, props.changed(),
                         update.progress, interrupt);
  if (update.progress.is_finished) return absl::OkStatus();
  updates_->Put(key, std::make_shared<const Update>(update));
  return absl::CancelledError("update interrupted");
}

template class PrivateSpaces<View>;
template class PrivateSpaces<Surfaces>;

}  // namespace airlane
