#include "engine/world/remodel.h"

#include "absl/container/inlined_vector.h"
#include "engine/octree/children_of.h"
#include "engine/world/chunk_painter.h"

namespace airlane {
namespace {

// Descends the current tree and the baked one side by side, into the cubes that
// a dirty place touches. Where a tile is loaded, its subtrees take the place of
// the baked ones. A null node is fully blocked.
class Remodeler {
 public:
  // `layer` matters only for tiles.
  Remodeler(const Map& baked, const AlteredLevel& level, size_t layer,
            double radius, size_t& chunks, StickyInterrupt& interrupt)
      : grid_(baked.grid()),
        tiling_(baked.tiling()),
        parts_(level.alterations().parts),
        layer_(layer),
        extent_(grid_.Extent(radius)),
        painter_(baked, level, radius),
        chunks_(chunks),
        interrupt_(interrupt) {}

  Octree Run(const Octree& current, const Octree& baked,
             std::span<const Aabb> dirty) {
    return {Update(current.cube(), current.root(), baked.root(), dirty),
            current.cube(), current.extent()};
  }

 private:
  NodePtr Update(const Cube& cube, const NodePtr& current, const NodePtr& baked,
                 std::span<const Aabb> dirty) {
    if (!cube.voxels().Overlaps(extent_)) return nullptr;
    absl::InlinedVector<Aabb, 4> here;
    const Aabb around = painter_.Surroundings(cube);
    std::ranges::copy_if(
        dirty, std::back_inserter(here),
        [&](const Aabb& place) { return place.Touches(around); });
    if (here.empty() || interrupt_.fired) return current;
    if (tiling_.empty() || cube.level < tiling_.level()) {
      return Redraw(cube, current, baked, here);
    }
    if (cube.level > tiling_.level()) {
      return Descend(cube, current, nullptr, here);
    }

    const MapTile* tile = tiling_.At(cube.origin);
    const Part* loaded = tile == nullptr ? nullptr : parts_.Find(tile->name);
    if (loaded == nullptr) return nullptr;
    NodePtr graft = loaded->map->Graft(layer_);
    for (int level = grid_.root().level;
         level > cube.level && graft != nullptr && graft->is_branch();) {
      graft = graft->children()[ChildAt(cube.origin, --level)];
    }
    return Redraw(cube, current, graft, here);
  }

  NodePtr Redraw(const Cube& cube, const NodePtr& current, const NodePtr& baked,
                 std::span<const Aabb> dirty) {
    const bool is_near_hole = painter_.IsNearHole(cube);
    const bool may_open = is_near_hole && !IsOpen(baked);
    const bool may_block =
        (baked != nullptr || may_open) && painter_.IsNearPart(cube);
    if (!may_open && !may_block) return baked;
    if (is_near_hole && painter_.IsEmptiedByHole(cube)) {
      return IsOpen(baked) ? baked : MakeOpenNode();
    }
    if (!is_near_hole && painter_.IsFilledByPart(cube)) return nullptr;
    return grid_.IsChunk(cube) ? RedrawChunk(cube, current, baked)
                               : Descend(cube, current, baked, dirty);
  }

  NodePtr Descend(const Cube& cube, const NodePtr& current,
                  const NodePtr& baked, std::span<const Aabb> dirty) {
    const ChildrenOf current_parts(current);
    const ChildrenOf baked_parts(baked);
    Children children;
    for (unsigned i = 0; i < 8; ++i) {
      children[i] =
          Update(cube.Child(i), current_parts[i], baked_parts[i], dirty);
      if (IsOpen(children[i]) && IsOpen(baked_parts[i]) && baked->is_branch()) {
        children[i] = baked_parts[i];
      }
    }
    // Reuse an equal node if there is one, so that the tree stays canonical.
    for (const NodePtr& node : {baked, current}) {
      if (node != nullptr && node->is_branch() &&
          children == node->children()) {
        return node;
      }
    }
    if (AllOpen(children, cube, extent_)) {
      return IsOpen(baked) ? baked : MakeOpenNode();
    }
    return AllBlocked(children) ? nullptr : MakeBranchNode(std::move(children));
  }

  NodePtr RedrawChunk(const Cube& cube, const NodePtr& current,
                      const NodePtr& baked) {
    if (++chunks_ % 8 == 0) interrupt_();
    const ChunkVoxels outside = ChunkVoxels::Outside(cube, extent_);
    const auto voxels_of = [&](const NodePtr& node) {
      return node == nullptr   ? ~ChunkVoxels()
             : node->is_open() ? outside
                               : node->chunk()->blocked;
    };
    ChunkVoxels blocked = painter_.Paint(cube, voxels_of(baked));
    blocked |= outside;
    if (blocked == voxels_of(baked)) return baked;
    if (blocked.full()) return nullptr;
    if (blocked == outside) return MakeOpenNode();
    if (blocked == voxels_of(current)) return current;
    auto chunk = std::make_shared<const Chunk>(blocked);
    return baked == nullptr ? MakeChunkNode(std::move(chunk))
                            : MakeRebuiltChunkNode(std::move(chunk), *baked);
  }

  const Grid& grid_;
  const Tiling& tiling_;
  const SolidTable<Part>& parts_;
  const size_t layer_;
  const VoxelBox extent_;
  const ChunkPainter painter_;
  size_t& chunks_;
  StickyInterrupt& interrupt_;
};

}  // namespace

std::vector<Aabb> PlacesThatDiffer(const AlteredLevel& before,
                                   const AlteredLevel& now) {
  std::vector<Aabb> places;
  const auto add = [&](const auto* old, const auto* latest) {
    if (old != nullptr) places.push_back(old->bounds());
    if (latest != nullptr) places.push_back(latest->bounds());
  };
  now.alterations().parts.ForEachChangeSince(
      before.alterations().parts,
      [&](const Part* a, const Part* b) { add(a, b); });
  now.alterations().holes.ForEachChangeSince(
      before.alterations().holes,
      [&](const Hole* a, const Hole* b) { add(a, b); });
  if (before.hidden().data() == now.hidden().data()) return places;
  for (const auto& [these, those] : {std::pair(before.hidden(), now.hidden()),
                                     {now.hidden(), before.hidden()}}) {
    for (const AlteredLevel::HiddenObject& each : these) {
      if (std::ranges::none_of(those, [&](const auto& other) {
            return other.object == each.object && other.part == each.part;
          })) {
        places.push_back(each.bounds);
      }
    }
  }
  return places;
}

absl::StatusOr<std::shared_ptr<const Map>> Remodel(
    const Map& baked, const Map& earlier,
    const std::shared_ptr<const AlteredLevel>& level,
    std::span<const Aabb> dirty, size_t& chunks, Interrupt interrupt) {
  auto map = std::make_shared<Map>(earlier);
  map->SetGeometry(level);
  StickyInterrupt sticky{interrupt};
  const bool only_blocks = baked.tiling().empty() &&
                           level->alterations().holes.size() == 0 &&
                           level->hidden().empty();
  std::vector<ViewPtr> views;
  for (const Layer& layer : baked.layers()) {
    Octree tree =
        Remodeler(baked, *level, views.size(), layer.radius(), chunks, sticky)
            .Run(earlier.bare_view(views.size())->tree(), layer.tree(), dirty);
    views.push_back(
        std::make_shared<const View>(layer, std::move(tree), only_blocks));
  }
  map->SetViews(std::move(views));
  if (baked.surfaces() != nullptr && !dirty.empty() && !sticky.fired) {
    Octree solids = Remodeler(baked, *level, 0, 0, chunks, sticky)
                        .Run(earlier.surfaces()->solids(),
                             baked.surfaces()->solids(), dirty);
    size_t done = 0;
    map->SetSurfaces(earlier.surfaces()->Update(
        map->site(), nullptr, std::move(solids), [](const auto&...) {},
        DirtyProps(dirty, baked.grid()).props(), done, sticky));
  }
  return sticky.Unless<std::shared_ptr<const Map>>(std::move(map));
}

DirtyProps::DirtyProps(std::span<const Aabb> places, const Grid& grid) {
  solids_.reserve(places.size());
  for (const Aabb& place : places) {
    const Aabb box = place.Grown(2 * grid.voxel_size()).Clipped(grid.bounds());
    if (auto solid = Solid::Create(Cuboid{box.size()}, {box.center()});
        solid.ok()) {
      props_.push_back({&solids_.emplace_back(*std::move(solid))});
    }
  }
}

}  // namespace airlane
