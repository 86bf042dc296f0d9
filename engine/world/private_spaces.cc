#include "engine/world/private_spaces.h"

#include <deque>

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"
#include "engine/world/rebuild.h"

namespace airlane {
namespace {

// Works out what a rebuild must be told. Zones and volumes take part as
// obstacles.
class Difference {
 public:
  Difference(const Map& map, const SpaceKey& key)
      : map_(map),
        grid_(map.grid()),
        layer_(map.layers()[key.layer == SpaceKey::kSurfaces ? 0 : key.layer]),
        key_(key) {}

  // Counts as changed what the shared space has otherwise.
  absl::Status Take(const Contents& contents) {
    contents.obstacles.ForEach([&](const Obstacle& obstacle) {
      if (!obstacle.enabled) return;
      (obstacle.InForce(key_.ignore) ? present_ : changed_)
          .push_back(&obstacle);
    });
    std::vector<const Zone*> zones;
    contents.zones.ForEach([&](const Zone& zone) {
      if (zone.HasAny(key_.forbidden_zones)) zones.push_back(&zone);
    });
    std::sort(zones.begin(), zones.end(),
              [](const Zone* a, const Zone* b) { return a->name < b->name; });
    for (const Zone* zone : zones) {
      if (const absl::Status status = Block(zone->solid, 0); !status.ok()) {
        return InContext(
            absl::StrCat("zone \"", zone->name, "\" cannot be forbidden"),
            status);
      }
    }
    // Only the centre of an agent has to stay out of a volume, so the threshold
    // takes the radius off again.
    for (const size_t volume : key_.avoided_volumes) {
      for (const Aabb& box :
           grid_.plan().OwnedBy(volume, kWeld * grid_.voxel_size())) {
        AIRLANE_ASSIGN_OR_RETURN(
            const Solid solid,
            Solid::Create(Cuboid{box.size()}, {box.center()}));
        AIRLANE_RETURN_IF_ERROR(Block(solid, -layer_.radius()));
      }
    }
    return absl::OkStatus();
  }

  // Counts as changed, instead, what differs between the two.
  void Compare(const Contents& before, const Contents& now) {
    changed_ = ChangedObstacles(before, now, key_.ignore);
    now.zones.ForEachChangeSince(
        before.zones, [&](const Zone* old, const Zone* latest) {
          for (const Zone* zone : {old, latest}) {
            if (zone != nullptr && zone->HasAny(key_.forbidden_zones)) {
              changed_.push_back(&StandIn(zone->solid, 0));
            }
          }
        });
  }

  absl::StatusOr<SpacePtr> ApplyTo(const SpacePtr& space,
                                   Interrupt interrupt) const {
    if (changed_.empty()) return space;
    AIRLANE_ASSIGN_OR_RETURN(
        Rebuilt rebuilt,
        Rebuild(grid_, space->view, present_, changed_, interrupt));
    return std::make_shared<const Space>(std::move(rebuilt.view));
  }

  absl::StatusOr<Surfaces::Ptr> ApplyTo(const Surfaces::Ptr& surfaces,
                                        Interrupt interrupt) const {
    if (changed_.empty()) return surfaces;
    return Rebuild(map_, *surfaces, present_, changed_, interrupt);
  }

 private:
  const Obstacle& StandIn(const Solid& solid, double threshold) {
    return stand_ins_.emplace_back(Obstacle{"", "", solid, solid, threshold});
  }

  absl::Status Block(const Solid& solid, double threshold) {
    const Obstacle& obstacle = StandIn(solid, threshold);
    present_.push_back(&obstacle);
    changed_.push_back(&obstacle);
    if (key_.layer == SpaceKey::kSurfaces) {
      AIRLANE_RETURN_IF_ERROR(CheckFootprint(map_, obstacle));
    }
    return CheckObstacleSize(grid_, layer_, obstacle);
  }

  const Map& map_;
  const Grid& grid_;
  const Layer& layer_;
  const SpaceKey& key_;
  std::deque<Obstacle> stand_ins_;
  std::vector<const Obstacle*> present_;
  std::vector<const Obstacle*> changed_;
};

}  // namespace

absl::StatusOr<SpacePtr> BuildPrivateSpace(
    const Map& map, const Contents& contents, const SpaceKey& key,
    const SpacePtr& shared, const Precedent* precedent, Interrupt interrupt) {
  Difference difference(map, key);
  AIRLANE_RETURN_IF_ERROR(difference.Take(contents));
  if (precedent == nullptr) return difference.ApplyTo(shared, interrupt);
  difference.Compare(precedent->contents, contents);
  return difference.ApplyTo(precedent->space, interrupt);
}

absl::StatusOr<Surfaces::Ptr> BuildPrivateSurfaces(const Map& map,
                                                   const Contents& contents,
                                                   const SpaceKey& key,
                                                   const Surfaces::Ptr& shared,
                                                   const Precedent* precedent,
                                                   Interrupt interrupt) {
  Difference difference(map, key);
  AIRLANE_RETURN_IF_ERROR(difference.Take(contents));
  if (precedent != nullptr) difference.Compare(precedent->contents, contents);
  return difference.ApplyTo(precedent == nullptr ? shared : precedent->surfaces,
                            interrupt);
}

}  // namespace airlane
