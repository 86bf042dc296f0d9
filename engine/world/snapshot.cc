#include "engine/world/snapshot.h"

#include <utility>

#include "engine/base/status_macros.h"
#include "engine/world/rebuild.h"

namespace airlane {
namespace {

template <typename Item>
std::shared_ptr<const SolidIndex<Item>> IndexFor(
    const NameTable<Item>& table, const NameTable<Item>& old_table,
    const std::shared_ptr<const SolidIndex<Item>>& old_index) {
  return table.IsCopyOf(old_table) ? old_index
                                   : std::make_shared<SolidIndex<Item>>();
}

}  // namespace

Snapshot::Snapshot(std::shared_ptr<const Map> map)
    : map_(std::move(map)),
      surfaces_(map_->surfaces()),
      obstacle_index_(std::make_shared<SolidIndex<Obstacle>>()),
      body_index_(std::make_shared<SolidIndex<Body>>()),
      zone_index_(std::make_shared<SolidIndex<Zone>>()),
      precedents_(std::make_shared<Precedents>()) {
  for (const Layer& layer : map_->layers()) {
    spaces_.push_back(std::make_shared<const Space>(View(layer)));
  }
}

Snapshot::Snapshot(const Snapshot& other, uint64_t revision)
    : Snapshot(other, revision, other.contents_) {
  precedents_ = std::make_shared<Precedents>();
}

Snapshot::Snapshot(const Snapshot& other, uint64_t revision,
                   const Contents& contents)
    : map_(other.map_),
      revision_(revision),
      contents_(contents),
      spaces_(other.spaces_),
      surfaces_(other.surfaces_),
      obstacle_index_(IndexFor(contents.obstacles, other.contents_.obstacles,
                               other.obstacle_index_)),
      body_index_(
          IndexFor(contents.bodies, other.contents_.bodies, other.body_index_)),
      zone_index_(
          IndexFor(contents.zones, other.contents_.zones, other.zone_index_)),
      precedents_(other.precedents_) {}

absl::StatusOr<SnapshotPtr> Snapshot::Next(const Contents& contents,
                                           size_t& rebuilt_chunks,
                                           Interrupt interrupt) const {
  const std::vector<const Obstacle*> changed =
      ChangedObstacles(contents_, contents, {});
  std::shared_ptr<Snapshot> next(new Snapshot(*this, revision_ + 1, contents));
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
  if (surfaces_ != nullptr) {
    AIRLANE_ASSIGN_OR_RETURN(
        next->surfaces_,
        Rebuild(*map_, *surfaces_, present, changed, interrupt));
  }
  return next;
}

absl::StatusOr<SpacePtr> Snapshot::SpaceFor(const SpaceKey& key,
                                            Interrupt interrupt) const {
  const SpacePtr& shared = spaces_[key.layer];
  if (key.ignore.empty() && !key.blocks_more()) return shared;
  if (SpacePtr known = private_spaces_.Recall(key)) return known;

  // Ignoring alone is quicker from the shared space than from an old one.
  const auto precedent = key.blocks_more() ? precedents_->Recall(key) : nullptr;
  AIRLANE_ASSIGN_OR_RETURN(SpacePtr space,
                           BuildPrivateSpace(*map_, contents_, key, shared,
                                             precedent.get(), interrupt));
  private_spaces_.Keep(key, space);
  if (key.blocks_more() && space != shared) {
    precedents_->Keep(key,
                      std::make_shared<Precedent>(Precedent{contents_, space}));
  }
  return space;
}

absl::StatusOr<Surfaces::Ptr> Snapshot::SurfacesFor(const Ignore& ignore,
                                                    const Tags& forbidden_zones,
                                                    Interrupt interrupt) const {
  if (ignore.empty() && forbidden_zones.empty()) return surfaces_;
  const SpaceKey key{SpaceKey::kSurfaces, ignore, forbidden_zones};
  if (Surfaces::Ptr known = private_surfaces_.Recall(key)) return known;

  const auto precedent = key.blocks_more() ? precedents_->Recall(key) : nullptr;
  AIRLANE_ASSIGN_OR_RETURN(
      Surfaces::Ptr surfaces,
      BuildPrivateSurfaces(*map_, contents_, key, surfaces_, precedent.get(),
                           interrupt));
  private_surfaces_.Keep(key, surfaces);
  if (key.blocks_more() && surfaces != surfaces_) {
    precedents_->Keep(key, std::make_shared<Precedent>(
                               Precedent{contents_, nullptr, surfaces}));
  }
  return surfaces;
}

}  // namespace airlane
