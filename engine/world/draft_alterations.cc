// The edits to a world's parts, holes and links.

#include "absl/strings/escaping.h"
#include "engine/geometry/checks.h"
#include "engine/world/alterations.h"
#include "engine/world/draft.h"
#include "engine/world/edit_checks.h"
#include "engine/world/rebuild.h"

namespace airlane {
namespace {

// How much smaller than its sphere or capsule a hole may be, in voxels.
constexpr double kHoleTolerance = 0.4;

absl::Status CheckTile(const Map& frame, const MapTile& tile,
                       const AddPart& add) {
  if (add.moving || add.pose != Pose()) {
    return absl::InvalidArgumentError("a tile cannot be moved");
  }
  const Map& map = **add.baked;
  const Grid wanted = Tiling::GridOf(frame.grid(), tile);
  const Grid& grid = map.grid();
  if ((add.content_hash.empty() || add.content_hash == tile.content_hash) &&
      grid.bounds() == wanted.bounds() &&
      grid.voxel_size() == wanted.voxel_size() &&
      grid.anchor() == wanted.anchor() && grid.plan() == wanted.plan() &&
      std::ranges::equal(map.layers(), frame.layers(), {}, &Layer::radius,
                         &Layer::radius)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      "its name is that of a tile, but its map is not that tile");
}

absl::Status CheckPartMap(const Map& map) {
  if (map.level().voxels) {
    return absl::InvalidArgumentError(
        "a voxel level cannot be a part; bake the part from a mesh");
  }
  if (!map.tiling().empty()) {
    return absl::InvalidArgumentError(
        "a level that is cut into tiles cannot be a part");
  }
  if (map.level_bounds().empty()) {
    return absl::InvalidArgumentError("its map has no geometry");
  }
  return absl::OkStatus();
}

absl::Status CheckPartSize(const Map& world, const Part& part) {
  const Level& level = part.map->level();
  const double chunk =
      kChunkSide *
      world.grid().VoxelSizeAt(Voxel(world.grid().ToGrid(
          glm::clamp(part.bounds().center(), world.grid().bounds().lo,
                     world.grid().bounds().hi))));
  if (level.AreaWithin(part.map->level_bounds()) / (chunk * chunk) >
      limits::kChunksPerPart) {
    return absl::InvalidArgumentError(
        absl::StrCat("it is too large: its surfaces cross more than ",
                     limits::kChunksPerPart, " chunks"));
  }
  return CheckFootprint(world, {&part.solid});
}

// A box round `own`, which is in the frame of `pose`. It also validates the
// pose.
absl::StatusOr<Solid> BoxRound(const Aabb& own, const Pose& pose,
                               double voxel_size) {
  const Cuboid box{glm::max(own.size(), kWeld * voxel_size)};
  AIRLANE_ASSIGN_OR_RETURN(const Solid solid, Solid::Create(box, pose));
  return Solid::Place(solid.form(),
                      RigidFrame(pose).ToWorld(Pose{own.center()}));
}

// Counts the chunks that a hole's bounds touch, until there are too many.
void CountChunks(const Grid& grid, const Cube& cube, const VoxelBox& within,
                 size_t& chunks) {
  if (chunks > limits::kChunksPerHole || !cube.voxels().Overlaps(within)) {
    return;
  }
  if (grid.IsChunk(cube)) {
    ++chunks;
    return;
  }
  for (unsigned i = 0; i < 8; ++i) {
    CountChunks(grid, cube.Child(i), within, chunks);
  }
}

absl::Status CheckHoleSize(const Map& map, const Solid& solid) {
  const Grid& grid = map.grid();
  size_t chunks = 0;
  CountChunks(grid, grid.root(),
              grid.VoxelsTouching(solid.bounds(), grid.Extent(0)), chunks);
  if (chunks <= limits::kChunksPerHole) return CheckFootprint(map, {&solid});
  return absl::InvalidArgumentError(
      absl::StrCat("the hole is too large: its bounds touch more than ",
                   limits::kChunksPerHole, " chunks"));
}

// In a level of tiles, the object may be in one that is not loaded yet.
absl::Status CheckObject(const Map& map, const Alterations& alterations,
                         const AddHole& add) {
  const auto has_it = [&](const Map& each) {
    return std::ranges::count(each.level().objects, add.object,
                              &LevelObject::name) > 0;
  };
  bool is_known = add.allow_missing || !map.tiling().empty() || has_it(map);
  alterations.parts.ForEach(
      [&](const Part& part) { is_known = is_known || has_it(*part.map); });
  if (is_known) return absl::OkStatus();
  return absl::NotFoundError(absl::StrCat(
      "the level and its still parts have no object named \"",
      absl::CHexEscape(add.object.substr(0, limits::kNameLength)), "\"",
      map.level().objects.empty() ? "; this map has no names, so bake it again "
                                    "from a file that has some"
                                  : ""));
}

}  // namespace

Alterations& Draft::Altering() {
  if (altering_ == nullptr) {
    contents_.alterations = altering_ =
        std::make_shared<Alterations>(Alterations::Of(contents_));
  }
  return *altering_;
}

absl::Status Draft::Do(const AddPart& add) {
  AIRLANE_RETURN_IF_ERROR(CheckName("part name", add.name));
  const Alterations& now = Alterations::Of(contents_);
  if (now.parts.size() + now.ships.size() >= limits::kPartsPerWorld &&
      now.FindPart(add.name) == nullptr) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "a world holds at most ", limits::kPartsPerWorld, " parts"));
  }
  const auto make = [&]() -> absl::StatusOr<Part> {
    AIRLANE_RETURN_IF_ERROR(add.baked.status());
    if (*add.baked == nullptr) {
      return absl::InvalidArgumentError("it has no map");
    }
    const Map& map = **add.baked;
    const Grid& grid = map_.grid();
    const MapTile* tile = map_.tiling().Find(add.name);
    AIRLANE_RETURN_IF_ERROR(tile == nullptr ? CheckPartMap(map)
                                            : CheckTile(map_, *tile, add));
    const Aabb own =
        tile == nullptr
            ? map.level_bounds()
            : grid.ToWorld(tile->column).Grown(map_.layers().back().radius());
    AIRLANE_ASSIGN_OR_RETURN(Solid box,
                             BoxRound(own, add.pose, grid.voxel_size()));
    const Part::Kind kind = tile != nullptr ? Part::Kind::kTile
                            : add.moving    ? Part::Kind::kMoving
                                            : Part::Kind::kStill;
    Part part{add.name,         kind,       add.map,
              add.content_hash, *add.baked, RigidFrame(add.pose),
              std::move(box)};
    if (tile == nullptr) AIRLANE_RETURN_IF_ERROR(CheckPartSize(map_, part));
    return part;
  };
  AIRLANE_ASSIGN_OR_RETURN(
      Part part, InContext(absl::StrCat("part \"", add.name, "\""), make()));
  Alterations& alterations = Altering();
  (add.moving ? alterations.parts : alterations.ships).Erase(add.name);
  (add.moving ? alterations.ships : alterations.parts).Put(std::move(part));
  return absl::OkStatus();
}

absl::Status Draft::Do(const MovePart& move) {
  const Part* old = Alterations::Of(contents_).FindPart(move.name);
  if (old == nullptr) return NotFoundByName("part", move.name);
  if (old->kind == Part::Kind::kTile) {
    return absl::InvalidArgumentError("a tile cannot be moved");
  }
  const Pose pose{move.position,
                  move.rotation.value_or(old->placement.pose().rotation)};
  Part part = *old;
  AIRLANE_ASSIGN_OR_RETURN(part.solid, BoxRound(part.map->level_bounds(), pose,
                                                map_.grid().voxel_size()));
  part.placement = RigidFrame(pose);
  if (std::exchange(part.kind, Part::Kind::kMoving) == Part::Kind::kStill) {
    Altering().parts.Erase(move.name);
  }
  Altering().ships.Put(std::move(part));
  return absl::OkStatus();
}

absl::Status Draft::Do(const RemovePart& remove) {
  AIRLANE_RETURN_IF_ERROR(CheckName("part name", remove.name));
  Altering().parts.Erase(remove.name);
  Altering().ships.Erase(remove.name);
  return absl::OkStatus();
}

absl::Status Draft::Do(const AddHole& add) {
  AIRLANE_RETURN_IF_ERROR(CheckName("hole name", add.name));
  if (add.shape.has_value() != add.object.empty()) {
    return absl::InvalidArgumentError(
        "a hole needs either a shape or the name of an object");
  }
  const Alterations& now = Alterations::Of(contents_);
  if (!add.shape) {
    AIRLANE_RETURN_IF_ERROR(CheckRoom(now.hidden, add.name,
                                      limits::kHolesPerWorld,
                                      "holes that name an object"));
    AIRLANE_RETURN_IF_ERROR(CheckObject(map_, now, add));
    Altering().holes.Erase(add.name);
    // A restored world must accept it, even if its part has gone by then.
    Altering().hidden.Put(
        {.name = add.name, .object = add.object, .allow_missing = true});
    return absl::OkStatus();
  }
  AIRLANE_RETURN_IF_ERROR(
      CheckRoom(now.holes, add.name, limits::kHolesPerWorld, "holes"));
  if (std::holds_alternative<Mesh>(*add.shape) ||
      std::holds_alternative<ShapeName>(*add.shape)) {
    return absl::InvalidArgumentError(
        "a hole must be a sphere, a box, a capsule or a hull");
  }
  AIRLANE_ASSIGN_OR_RETURN(Solid solid, Solid::Create(*add.shape, add.pose));
  AIRLANE_RETURN_IF_ERROR(CheckHoleSize(map_, solid));
  Polyhedron cutter(solid, Polyhedron::Fit::kInside,
                    kHoleTolerance * map_.grid().voxel_size());
  Altering().hidden.Erase(add.name);
  Altering().holes.Put({add.name, std::move(solid), std::move(cutter)});
  return absl::OkStatus();
}

absl::Status Draft::Do(const RemoveHole& remove) {
  AIRLANE_RETURN_IF_ERROR(CheckName("hole name", remove.name));
  Altering().holes.Erase(remove.name);
  Altering().hidden.Erase(remove.name);
  return absl::OkStatus();
}

absl::Status Draft::Do(const AddLink& add) {
  AIRLANE_RETURN_IF_ERROR(CheckName("link name", add.name));
  AIRLANE_RETURN_IF_ERROR(CheckRoom(Alterations::Of(contents_).links, add.name,
                                    limits::kLinksPerWorld, "links"));
  AIRLANE_RETURN_IF_ERROR(CheckTags(add.tags));
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("cost", add.cost.value_or(0)));
  const Aabb& bounds = map_.grid().bounds();
  for (const auto& [field, end] :
       {std::pair("from", add.from), {"to", add.to}}) {
    AIRLANE_RETURN_IF_ERROR(CheckPoint(field, end));
    if (!bounds.Contains(end)) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the link's end ", ToString(end), " is outside the map's bounds, ",
          ToString(bounds.lo), " to ", ToString(bounds.hi)));
    }
  }
  if (add.from == add.to) {
    return absl::InvalidArgumentError("a link's two ends must differ");
  }
  Altering().links.Put(add);
  return absl::OkStatus();
}

absl::Status Draft::Do(const SwitchLink& change) {
  const AddLink* old = Alterations::Of(contents_).links.Find(change.name);
  if (old == nullptr) return NotFoundByName("link", change.name);
  AddLink link = *old;
  link.enabled = change.enabled;
  Altering().links.Put(std::move(link));
  return absl::OkStatus();
}

absl::Status Draft::Do(const RemoveLink& remove) {
  AIRLANE_RETURN_IF_ERROR(CheckName("link name", remove.name));
  Altering().links.Erase(remove.name);
  return absl::OkStatus();
}

absl::Status Draft::Do(const SetStreaming& streaming) {
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("distance", streaming.distance));
  if (map_.tiling().empty()) {
    return absl::FailedPreconditionError(
        "the world's map has no tiles to stream; bake it with --tile-size");
  }
  Altering().streaming = streaming;
  return absl::OkStatus();
}

}  // namespace airlane
