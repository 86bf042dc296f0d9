#include "engine/world/snapshot.h"

#include <utility>

#include "engine/base/status_macros.h"
#include "engine/world/rebuild.h"
#include "engine/world/remodel.h"

namespace airlane {

Snapshot::Snapshot(std::shared_ptr<const Map> map)
    : baked_(std::move(map)),
      still_map_(baked_),
      map_(baked_),
      surfaces_(map_->surfaces()),
      body_index_(std::make_shared<BodyIndex>()) {
  // Even with no tile loaded, a frame is not open air.
  if (size_t chunks = 0; !map_->tiling().empty()) {
    Alter(chunks, NeverInterrupt).IgnoreError();
  }
  for (size_t layer = 0; layer < map_->layers().size(); ++layer) {
    views_.push_back(map_->bare_view(layer));
  }
}

Snapshot::Snapshot(const Snapshot& other, uint64_t revision)
    : baked_(other.baked_),
      level_(other.level_),
      still_map_(other.still_map_),
      map_(other.map_),
      revision_(revision),
      contents_(other.contents_),
      views_(other.views_),
      surfaces_(other.surfaces_),
      body_index_(other.body_index_) {}

absl::StatusOr<SnapshotPtr> Snapshot::Advance(const Contents& contents,
                                              uint64_t revision,
                                              size_t& rebuilt_chunks,
                                              Interrupt interrupt) const {
  const std::vector<Prop> changed = ChangedObstacles(contents_, contents, {});
  const auto present = [&](const Aabb& box,
                           absl::FunctionRef<void(const Prop&)> visit) {
    contents.obstacles.ForEachIn(box, [&](const Obstacle& obstacle) {
      if (obstacle.enabled) visit(PropOf(obstacle));
    });
  };
  auto next = std::make_shared<Snapshot>(*this, revision);
  next->contents_ = contents;
  if (!contents.bodies.IsCopyOf(contents_.bodies)) {
    next->body_index_ = std::make_shared<const BodyIndex>();
  }
  std::vector<Aabb> remodelled;
  if (!next->IsAlteredLike(*this)) {
    AIRLANE_ASSIGN_OR_RETURN(remodelled,
                             next->Alter(rebuilt_chunks, interrupt));
  }
  if (next->still_map_ == still_map_) {
    next->private_views_.ShareUpdatesWith(private_views_);
    next->private_surfaces_.ShareUpdatesWith(private_surfaces_);
  }
  const Map& map = *next->still_map_;

  const auto interrupted = [] {
    return absl::CancelledError("update interrupted");
  };
  for (ViewPtr& view : next->views_) {
    RebuildProgress progress;
    view = Rebuild(map, view, present, changed, progress, interrupt,
                   still_map_.get());
    if (!progress.is_finished) return interrupted();
    rebuilt_chunks += progress.chunks;
  }
  if (surfaces_ != nullptr) {
    RebuildProgress progress;
    next->surfaces_ =
        Rebuild(map, surfaces_, present, changed, progress, interrupt,
                still_map_.get(), DirtyProps(remodelled, map.grid()).props());
    if (!progress.is_finished) return interrupted();
  }
  return next;
}

SnapshotPtr Snapshot::WithBodiesOf(const Contents& contents) const {
  auto copy = std::make_shared<Snapshot>(*this, revision_);
  copy->contents_.bodies = contents.bodies;
  copy->contents_.schedules = contents.schedules;
  copy->contents_.clock = contents.clock;
  if (!contents.bodies.IsCopyOf(contents_.bodies)) {
    copy->body_index_ = std::make_shared<const BodyIndex>();
  }
  copy->private_views_.ShareUpdatesWith(private_views_);
  copy->private_surfaces_.ShareUpdatesWith(private_surfaces_);
  return copy;
}

absl::StatusOr<ViewPtr> Snapshot::ViewFor(const SpaceKey& key,
                                          Interrupt interrupt) const {
  if (has_ships()) {
    AIRLANE_ASSIGN_OR_RETURN(const SnapshotPtr drawn,
                             WithAllShipsDrawn(interrupt));
    return drawn->ViewFor(key, interrupt);
  }
  return private_views_.Get(*map_, contents_, views_[key.layer], key,
                            interrupt);
}

absl::StatusOr<Surfaces::Ptr> Snapshot::SurfacesFor(const Ignore& ignore,
                                                    const Tags& forbidden_zones,
                                                    Interrupt interrupt) const {
  if (has_ships()) {
    AIRLANE_ASSIGN_OR_RETURN(const SnapshotPtr drawn,
                             WithAllShipsDrawn(interrupt));
    return drawn->SurfacesFor(ignore, forbidden_zones, interrupt);
  }
  return private_surfaces_.Get(*map_, contents_, surfaces_,
                               {0, ignore, forbidden_zones}, interrupt);
}

std::vector<Edit> EditsToRestore(const Contents& contents, Instant now) {
  std::vector<Edit> edits = Alterations::Of(contents).ToEdits();
  if (contents.clock.seconds != 0) {
    edits.emplace_back(SetClock{contents.clock.seconds});
  }
  for (const NamedShape* shape : contents.shapes.SortedByName()) {
    edits.emplace_back(RegisterShape{shape->name, shape->form->shape()});
  }
  for (const Obstacle* obstacle : contents.obstacles.SortedByName()) {
    edits.emplace_back(obstacle->AsEdit(now));
  }
  for (const Body* body : contents.bodies.SortedByName()) {
    edits.emplace_back(body->AsEdit());
  }
  for (const Zone* zone : contents.zones.SortedByName()) {
    edits.emplace_back(zone->AsEdit());
  }
  return edits;
}

}  // namespace airlane
