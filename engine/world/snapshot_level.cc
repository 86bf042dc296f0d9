// What a snapshot does about parts, holes and tiles.

#include "engine/base/status_macros.h"
#include "engine/world/remodel.h"
#include "engine/world/snapshot.h"

namespace airlane {

absl::StatusOr<std::vector<Aabb>> Snapshot::Alter(size_t& rebuilt_chunks,
                                                  Interrupt interrupt) {
  const auto before =
      level_ != nullptr ? level_
                        : std::make_shared<const AlteredLevel>(baked_, nullptr);
  auto still = std::make_shared<Alterations>(alterations());
  still->ships = {};
  level_ = std::make_shared<const AlteredLevel>(baked_, still, before.get());
  std::vector<Aabb> dirty = PlacesThatDiffer(*before, *level_);
  if (still->parts.size() + still->holes.size() + level_->hidden().size() ==
          0 &&
      baked_->tiling().empty()) {
    still_map_ = baked_;
  } else if (!dirty.empty() || !still_map_->is_altered()) {
    AIRLANE_ASSIGN_OR_RETURN(
        still_map_, Remodel(*baked_, *still_map_, level_, dirty, rebuilt_chunks,
                            interrupt));
  }
  map_ = still_map_;
  if (has_ships()) {
    auto with_ships = std::make_shared<Map>(*still_map_);
    with_ships->SetGeometry(std::make_shared<const AlteredLevel>(
        baked_, contents_.alterations, level_.get()));
    map_ = std::move(with_ships);
  }
  return dirty;
}

Snapshot Snapshot::Bare() const { return {*this, BareTag()}; }

Snapshot::Snapshot(const Snapshot& other, BareTag /*tag*/)
    : Snapshot(other, 0) {
  contents_ = {};
  contents_.alterations = other.contents_.alterations;
  for (size_t layer = 0; layer < views_.size(); ++layer) {
    views_[layer] = map_->bare_view(layer);
  }
  surfaces_ = map_->surfaces();
  body_index_ = std::make_shared<const BodyIndex>();
}

std::vector<Aabb> Snapshot::PlacesAlteredSince(const Snapshot& before) const {
  if (IsAlteredLike(before)) return {};
  const AlteredLevel none(baked_, nullptr);
  return PlacesThatDiffer(before.level_ == nullptr ? none : *before.level_,
                          level_ == nullptr ? none : *level_);
}

std::vector<Aabb> Snapshot::PlacesOfShipsMovedSince(
    const Snapshot& before) const {
  std::vector<Aabb> places;
  if (IsAlteredLike(before)) return places;
  alterations().ships.ForEachChangeSince(before.alterations().ships,
                                         [&](const Part* old, const Part* now) {
                                           if (old != nullptr) {
                                             places.push_back(old->bounds());
                                           }
                                           if (now != nullptr) {
                                             places.push_back(now->bounds());
                                           }
                                         });
  return places;
}

const MapTile* Snapshot::MissingTileAt(const Vec3& point) const {
  const Grid& grid = baked_->grid();
  if (baked_->tiling().empty() || !grid.bounds().Contains(point)) {
    return nullptr;
  }
  const MapTile* tile = baked_->tiling().At(Voxel(grid.ToGrid(point)));
  return tile == nullptr || alterations().parts.Find(tile->name) != nullptr
             ? nullptr
             : tile;
}

const Part* Snapshot::FindShipOn(const Vec3& from, const Vec3& to,
                                 double radius) const {
  const Part* touched = nullptr;
  const auto is_near = [&](const Aabb& box) {
    return box.Grown(radius).IsCrossedBy(from, to);
  };
  alterations().ships.ForEachWhere(is_near, [&](const Part& ship) {
    if (touched == nullptr && ship.IsNear(from, to, radius)) touched = &ship;
  });
  return touched;
}

absl::StatusOr<SnapshotPtr> Snapshot::WithShipsDrawn(
    const std::vector<std::string>& names, Interrupt interrupt) const {
  if (SnapshotPtr known = with_ships_drawn_.Find(names)) return known;
  auto drawn = std::make_shared<Alterations>(alterations());
  drawn->ships = {};
  for (const std::string& name : names) {
    drawn->parts.Put(*alterations().ships.Find(name));
  }
  Contents contents = contents_;
  contents.alterations = std::move(drawn);
  size_t chunks = 0;
  AIRLANE_ASSIGN_OR_RETURN(SnapshotPtr next,
                           Advance(contents, revision_, chunks, interrupt));
  with_ships_drawn_.Put(names, next);
  return next;
}

absl::StatusOr<SnapshotPtr> Snapshot::WithAllShipsDrawn(
    Interrupt interrupt) const {
  std::vector<std::string> names;
  for (const Part* ship : alterations().ships.SortedByName()) {
    names.push_back(ship->name);
  }
  return WithShipsDrawn(names, interrupt);
}

}  // namespace airlane
