#include "engine/inspect/scenery.h"

#include "absl/container/flat_hash_set.h"
#include "engine/bake/voxel_model.h"
#include "engine/geometry/prepared_shape.h"
#include "engine/world/carver.h"

namespace airlane {
namespace {

// Marks the shapes of one page that belong to an object that is switched off.
// Shapes are numbered as pages are.
std::vector<bool> FindHidden(const Level& level, const Alterations& alterations,
                             uint64_t first, size_t count) {
  std::vector<bool> hidden(count);
  absl::flat_hash_set<absl::string_view> names;
  alterations.hidden.ForEach(
      [&](const AddHole& hole) { names.insert(hole.object); });
  const auto hide = [&](uint64_t from, uint64_t size) {
    for (uint64_t i = std::max(from, first);
         i < std::min(from + size, first + count); ++i) {
      hidden[i - first] = true;
    }
  };
  for (const LevelObject& object : level.objects) {
    if (!names.contains(object.name)) continue;
    hide(object.triangles.first, object.triangles.count);
    hide(level.triangles.size() + object.solids.first, object.solids.count);
  }
  return hidden;
}

// Adds what the holes leave of a piece.
template <typename Piece>
void AddCarved(const Piece& piece, const Aabb& bounds, const Map& map,
               const Alterations& alterations, SceneryPage& page) {
  const auto add_triangle = [&](const Triangle& each) {
    page.triangles.push_back(each);
  };
  const auto add_solid = [&](const Solid& solid) {
    if (const auto round = solid.AsRound()) page.rounds.push_back(*round);
    for (const Triangle& face : FacesOf(solid)) add_triangle(face);
  };
  const auto add_block = [&](const Aabb& each) { page.blocks.push_back(each); };
  std::vector<const Hole*> holes;
  alterations.holes.ForEachIn(
      bounds, [&](const Hole& hole) { holes.push_back(&hole); });
  Carver(
      map, std::move(holes), [](const Aabb&) { return true; },
      {add_triangle, add_solid, add_block}, [](const Solid&) {})
      .Add(piece);
}

}  // namespace

// A page number indexes the triangles, then the solids, and then the Morton
// keys of the level's voxel model.
SceneryPage ListScenery(const Snapshot& snapshot, const Part* part,
                        uint64_t page, size_t pieces) {
  const Map& map = snapshot.baked_map();
  const Level& level = (part != nullptr ? *part->map : map).level();
  const Alterations none;
  const Alterations& cuts = part != nullptr && part->kind == Part::Kind::kMoving
                                ? none
                                : snapshot.alterations();
  const RigidFrame frame = part != nullptr && part->kind == Part::Kind::kStill
                               ? part->placement
                               : RigidFrame();
  const uint64_t first = page;
  const uint64_t shapes = level.triangles.size() + level.solids.size();
  const std::vector<bool> hidden = FindHidden(level, cuts, first, pieces);
  SceneryPage scenery;
  for (; page < shapes && page - first < pieces &&
         scenery.triangles.size() + scenery.rounds.size() < pieces;
       ++page) {
    if (hidden[page - first]) continue;
    if (page < level.triangles.size()) {
      const Triangle triangle = frame.ToWorld(level.triangles[page]);
      AddCarved(triangle, triangle.bounds(), map, cuts, scenery);
      continue;
    }
    const Solid& own = level.solids[page - level.triangles.size()];
    if (const auto solid = Solid::Place(own.form(), frame.ToWorld(own.pose()));
        solid.ok()) {
      AddCarved(*solid, solid->bounds(), map, cuts, scenery);
    }
  }
  if (page < shapes) {
    scenery.next = page;
  } else if (level.voxels) {
    std::vector<Aabb> blocks;
    const uint64_t key =
        level.voxels->AddSolidBlocks(page - shapes, pieces, blocks);
    for (const Aabb& block : blocks) {
      AddCarved(block, block, map, cuts, scenery);
    }
    if (key != 0) scenery.next = shapes + key;
  }
  return scenery;
}

std::vector<Triangle> FacesOf(const Solid& solid) {
  if (solid.AsRound()) return {};
  if (solid.form()->is_convex()) return solid.Faces();
  std::vector<Triangle> faces;
  const Aabb everywhere = solid.bounds().Grown(1);
  solid.AnyTriangleIn(everywhere, [&](const Triangle& triangle) {
    faces.push_back(triangle);
    return false;
  });
  return faces;
}

}  // namespace airlane
