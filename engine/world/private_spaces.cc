#include "engine/world/private_spaces.h"

#include <algorithm>
#include <type_traits>
#include <vector>

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

// Works out what a rebuild must be told. Zones and volumes take part as props.
class KeyProps {
 public:
  // The arguments must outlive it.
  KeyProps(const Map& map, const SpaceKey& key, const Contents& now)
      : map_(map), layer_(map.layers()[key.layer]), key_(key), now_(now) {}

  // Call it first.
  absl::Status ShapeVolumes() {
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

  // These list as changed what differs from the space of the same key with no
  // `ignore`, from the shared space, and from this key's at another revision.
  void CompareIgnored() {
    const auto add = [this](const Obstacle& obstacle) {
      if (obstacle.enabled) changed_.push_back(PropOf(obstacle));
    };
    now_.obstacles.ForEachTagged(key_.ignore.tags, add);
    for (const std::string& name : key_.ignore.names) {
      if (const Obstacle* obstacle = now_.obstacles.Find(name)) add(*obstacle);
    }
  }
  void CompareWithShared() {
    now_.zones.ForEachTagged(key_.forbidden_zones,
                             [this](const Zone& zone) { AddNew(zone); });
    for (const Solid& volume : volumes_) {
      changed_.push_back(PropOfVolume(volume));
    }
    has_new_volumes_ = true;
  }
  void CompareWith(const Contents& before) {
    changed_ = ChangedObstacles(before, now_, key_.ignore);
    now_.zones.ForEachChangeSince(before.zones,
                                  [this](const Zone* old, const Zone* latest) {
                                    if (IsForbidden(old)) {
                                      changed_.push_back(PropOfZone(*old));
                                    }
                                    if (IsForbidden(latest)) AddNew(*latest);
                                  });
  }
  std::span<const Prop> changed() const { return changed_; }

  // Checks the zones and the volumes that the comparison found new.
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
    for (const Solid& volume : volumes_) {
      if (has_new_volumes_) {
        AIRLANE_RETURN_IF_ERROR(check(PropOfVolume(volume)));
      }
    }
    return absl::OkStatus();
  }

  // As PropsIn, for those that are present.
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
  if (Ptr known = finished_.Recall(key)) return known;

  Update update{std::nullopt, contents, shared};
  const std::shared_ptr<const Update> latest = updates_->Recall(key);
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
  finished_.Keep(key, update.space);

  // To remove a few obstacles anew is quicker than to catch up with all that
  // has moved, unless it has once proved too slow.
  if (latest != nullptr || (key.ignore.empty() && update.space != shared)) {
    updates_->Keep(key,
                   std::make_shared<const Update>(Update{
                       std::nullopt, contents, update.space, update.progress}));
  }
  return update.space;
}

template <typename Space>
absl::Status PrivateSpaces<Space>::Finish(const Map& map, const SpaceKey& key,
                                          bool is_new, Update& update,
                                          Interrupt interrupt) const {
  if (update.progress.is_finished) return absl::OkStatus();
  KeyProps props(map, key, update.now);
  AIRLANE_RETURN_IF_ERROR(props.ShapeVolumes());
  if (update.before) {
    props.CompareWith(*update.before);
  } else if (key.ignore.empty()) {
    props.CompareWithShared();
  } else {
    props.CompareIgnored();
  }
  // The check runs to its end even if interrupted, so that it is done but once.
  if (is_new) {
    AIRLANE_RETURN_IF_ERROR(props.CheckSizes(std::is_same_v<Space, Surfaces>,
                                             [&] { interrupt(); }));
  }
  update.space = Rebuild(map, update.space, props, props.changed(),
                         update.progress, interrupt);
  if (update.progress.is_finished) return absl::OkStatus();
  updates_->Keep(key, std::make_shared<const Update>(update));
  return absl::CancelledError("update interrupted");
}

template class PrivateSpaces<View>;
template class PrivateSpaces<Surfaces>;

}  // namespace airlane
