// What a crowd does about a level that changes.

#include "absl/container/flat_hash_set.h"
#include "engine/agents/crowd.h"
#include "engine/base/status_macros.h"

namespace airlane {

void Crowd::NoteChanges(const Snapshot& snapshot) {
  const Contents& contents = snapshot.contents();
  if (seen_ && contents.obstacles.IsCopyOf(seen_->obstacles()) &&
      contents.zones.IsCopyOf(seen_->contents().zones) &&
      contents.schedules.IsCopyOf(seen_->contents().schedules) &&
      snapshot.IsAlteredLike(*seen_)) {
    return;
  }
  ++changes_;
  if (seen_ && !snapshot.IsAlteredLike(*seen_)) {
    const std::vector<Aabb> places = snapshot.PlacesAlteredSince(*seen_);
    const bool has_new_links =
        !snapshot.alterations().links.IsCopyOf(seen_->alterations().links);
    for (size_t agent = 0; agent < size(); ++agent) {
      navigators_[agent].NoteAlterations(movers_[agent], places, has_new_links);
    }
  }
  seen_.emplace(snapshot, snapshot.revision());
}

// The ground has the moving parts that are within a few steps of the walker.
absl::Status Crowd::FindGround(size_t agent, const Snapshot& snapshot,
                               Interrupt interrupt) {
  Mover& mover = movers_[agent];
  SnapshotPtr drawn;
  if (snapshot.has_ships()) {
    std::vector<std::string> near;
    const double reach =
        mover.radius + mover.height +
        mover.max_speed * mover.max_speed / mover.max_acceleration;
    snapshot.alterations().ships.ForEachIn(
        Aabb{mover.position, mover.position}.Grown(reach),
        [&](const Part& ship) { near.push_back(ship.name); });
    AIRLANE_ASSIGN_OR_RETURN(drawn, snapshot.WithShipsDrawn(near, interrupt));
  }
  const Snapshot& world = drawn != nullptr ? *drawn : snapshot;
  const Access& access = navigators_[agent].access();
  absl::StatusOr<Surfaces::Ptr> surfaces =
      world.SurfacesFor(access.ignore, access.forbidden_zones, interrupt);
  if (absl::IsCancelled(surfaces.status())) return surfaces.status();
  // If a forbidden zone is too large to block, the walker's search says so.
  if (!surfaces.ok()) surfaces = world.SurfacesFor({}, {}, interrupt);
  mover.walls.ground =
      &surfaces_.emplace_back(surfaces.value())->ground(members_[agent].walker);
  return absl::OkStatus();
}

void Crowd::TakeLinks() {
  absl::flat_hash_set<std::string>
      taken;  // By one agent on this step, or else blocked.
  for (size_t agent = 0; agent < size(); ++agent) {
    Navigator& navigator = navigators_[agent];
    if (!navigator.is_at_link() ||
        members_[agent].options.links != LinkUse::kGoThrough) {
      continue;
    }
    const LinkAhead link = navigator.link().value_or(LinkAhead());
    if (!taken.insert(link.name).second) continue;
    Mover& mover = movers_[agent];
    // It does not wait for an agent that rests there, which would never make
    // room. The two then part.
    const auto is_in_the_way = [&](size_t i) {
      const Mover& other = movers_[i];
      const double stop =
          LengthSquared(other.velocity) / other.max_acceleration;
      return i != agent && (mover.avoids & other.groups) != 0 &&
             glm::distance(other.position, link.exit) <
                 mover.radius + other.radius + stop &&
             !navigators_[i].is_at_link() && other.wish != Vec3(0);
    };
    bool is_free = true;
    for (size_t i = 0; is_free && i < size(); ++i) is_free = !is_in_the_way(i);
    if (!is_free) continue;
    mover.position = link.exit;
    mover.velocity = mover.frame_velocity = Vec3(0);
    members_[agent].passage = {};
    navigator.Restart();
  }
}

}  // namespace airlane
