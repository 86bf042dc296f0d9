#include "engine/world/snapshot.h"

#include <utility>

#include "engine/world/rebuild.h"

namespace airlane {

Snapshot::Snapshot(std::shared_ptr<const Map> map)
    : map_(std::move(map)),
      surfaces_(map_->surfaces()),
      body_index_(std::make_shared<BodyIndex>()) {
  for (const Layer& layer : map_->layers()) {
    views_.push_back(std::make_shared<const View>(layer));
  }
}

Snapshot::Snapshot(const Snapshot& other, uint64_t revision)
    : map_(other.map_),
      revision_(revision),
      contents_(other.contents_),
      views_(other.views_),
      surfaces_(other.surfaces_),
      body_index_(other.body_index_) {}

absl::StatusOr<SnapshotPtr> Snapshot::Next(const Contents& contents,
                                           size_t& rebuilt_chunks,
                                           Interrupt interrupt) const {
  const std::vector<Prop> changed = ChangedObstacles(contents_, contents, {});
  const auto present = [&](const Aabb& box,
                           absl::FunctionRef<void(const Prop&)> visit) {
    contents.obstacles.ForEachIn(box, [&](const Obstacle& obstacle) {
      if (obstacle.enabled) visit(PropOf(obstacle));
    });
  };
  auto next = std::make_shared<Snapshot>(*this, revision_ + 1);
  next->contents_ = contents;
  if (!contents.bodies.IsCopyOf(contents_.bodies)) {
    next->body_index_ = std::make_shared<const BodyIndex>();
  }
  next->private_views_.ShareUpdatesWith(private_views_);
  next->private_surfaces_.ShareUpdatesWith(private_surfaces_);

  const auto interrupted = [] {
    return absl::CancelledError("update interrupted");
  };
  for (ViewPtr& view : next->views_) {
    RebuildProgress progress;
    view = Rebuild(*map_, view, present, changed, progress, interrupt);
    if (!progress.is_finished) return interrupted();
    rebuilt_chunks += progress.chunks;
  }
  if (surfaces_ != nullptr) {
    RebuildProgress progress;
    next->surfaces_ =
        Rebuild(*map_, surfaces_, present, changed, progress, interrupt);
    if (!progress.is_finished) return interrupted();
  }
  return next;
}

absl::StatusOr<ViewPtr> Snapshot::ViewFor(const SpaceKey& key,
                                          Interrupt interrupt) const {
  return private_views_.Get(*map_, contents_, views_[key.layer], key,
                            interrupt);
}

absl::StatusOr<Surfaces::Ptr> Snapshot::SurfacesFor(const Ignore& ignore,
                                                    const Tags& forbidden_zones,
                                                    Interrupt interrupt) const {
  return private_surfaces_.Get(*map_, contents_, surfaces_,
                               {0, ignore, forbidden_zones}, interrupt);
}

std::vector<Edit> EditsToRestore(const Contents& contents, Instant now) {
  std::vector<Edit> edits;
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
