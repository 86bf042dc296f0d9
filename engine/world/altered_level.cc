#include "engine/world/altered_level.h"

#include "absl/container/flat_hash_set.h"
#include "engine/world/carver.h"

namespace airlane {
namespace {

bool Includes(const TriangleRange& range, size_t index) {
  return index - range.first < range.count;
}

Aabb BoundsOf(const LevelObject& object, const Level& level) {
  Aabb bounds;
  for (const Triangle& each :
       std::span(level.triangles)
           .subspan(object.triangles.first, object.triangles.count)) {
    bounds.Include(each.bounds());
  }
  for (const Solid& each :
       std::span(level.solids)
           .subspan(object.solids.first, object.solids.count)) {
    bounds.Include(each.bounds());
  }
  return bounds;
}

}  // namespace

// For the indexes' Descend(): either a probe, or else whatever touches a box.
struct AlteredLevel::Seeker {
  double Bound(const Aabb& own) const {
    const Aabb bounds = placement == nullptr ? own : placement->ToWorld(own);
    if (probe != nullptr) return probe->Bound(bounds);
    return bounds.Touches(box) ? 0 : kInfinity;
  }
  double score() const { return probe == nullptr ? 1 : probe->score(); }
  bool Wants(const Aabb& bounds) const { return Bound(bounds) < score(); }

  std::vector<const Hole*> HolesOf(const Alterations& alterations) const {
    std::vector<const Hole*> holes;
    alterations.holes.Descend(*this, [&](const Hole& hole) {
      if (Wants(hole.bounds())) holes.push_back(&hole);
    });
    return holes;
  }

  const Probe* probe = nullptr;
  Aabb box{};
  const RigidFrame* placement =
      nullptr;  // Of the frame that the bounds come in.
};

AlteredLevel::AlteredLevel(std::shared_ptr<const Map> baked,
                           std::shared_ptr<const Alterations> alterations,
                           const AlteredLevel* earlier)
    : baked_(std::move(baked)),
      alterations_(alterations != nullptr ? std::move(alterations)
                                          : std::make_shared<Alterations>()) {
  if (earlier != nullptr &&
      earlier->alterations().hidden.IsCopyOf(alterations_->hidden) &&
      earlier->alterations().parts.IsCopyOf(alterations_->parts)) {
    hidden_ = earlier->hidden_;
  } else {
    FindHiddenObjects();
  }
}

void AlteredLevel::FindHiddenObjects() {
  const auto found = std::make_shared<std::vector<HiddenObject>>();
  hidden_ = found;
  if (alterations_->hidden.size() == 0) return;
  absl::flat_hash_set<absl::string_view> names;
  alterations_->hidden.ForEach(
      [&](const AddHole& hole) { names.insert(hole.object); });
  const auto look_in = [&](const Level& level, const Part* part) {
    for (const LevelObject& object : level.objects) {
      if (!names.contains(object.name)) continue;
      HiddenObject each{part == nullptr ? "" : part->name, &object,
                        BoundsOf(object, level), nullptr};
      if (each.bounds.empty()) continue;
      if (part == nullptr || part->kind == Part::Kind::kTile) {
        each.inside = std::make_shared<const ClosedMeshes>(
            level.triangles, std::span(&object.triangles, 1),
            kWeld * baked_->grid().voxel_size());
      } else {
        each.bounds = part->placement.ToWorld(each.bounds);
      }
      found->push_back(std::move(each));
    }
  };
  look_in(baked_->level(), nullptr);
  for (const Part* part : alterations_->parts.SortedByName()) {
    if (part->kind != Part::Kind::kMoving) look_in(part->map->level(), part);
  }
}

void AlteredLevel::VisitMap(const Seeker& seeker, const Part* part, bool hides,
                            const PieceVisitor& visit) const {
  const Map& map = part == nullptr ? *baked_ : *part->map;
  absl::InlinedVector<const LevelObject*, 8> gone;
  for (const HiddenObject& each :
       hides ? hidden() : std::span<const HiddenObject>()) {
    if (each.part == (part == nullptr ? "" : part->name) &&
        seeker.Wants(each.bounds)) {
      gone.push_back(each.object);
    }
  }
  const auto is_gone = [&](TriangleRange LevelObject::*range, size_t i) {
    return std::ranges::any_of(gone, [&](const LevelObject* object) {
      return Includes(object->*range, i);
    });
  };
  Seeker local = seeker;
  if (part != nullptr && part->kind != Part::Kind::kTile) {
    local.placement = &part->placement;
  }
  const RigidFrame* placement = local.placement;
  map.index().triangles.Descend(local, [&](size_t i) {
    const Triangle& own = map.level().triangles[i];
    const Triangle triangle =
        placement == nullptr ? own : placement->ToWorld(own);
    if (seeker.Wants(triangle.bounds()) &&
        !is_gone(&LevelObject::triangles, i)) {
      visit.triangle(triangle);
    }
  });
  map.index().solids.Descend(local, [&](size_t i) {
    const Solid& own = map.level().solids[i];
    if (!local.Wants(own.bounds()) || is_gone(&LevelObject::solids, i)) return;
    if (placement == nullptr) return visit.solid(own);
    if (const auto solid =
            Solid::Place(own.form(), placement->ToWorld(own.pose()));
        solid.ok()) {
      visit.solid(*solid);
    }
  });
}

void AlteredLevel::VisitUncut(const Seeker& seeker, int sources, bool hides,
                              const PieceVisitor& visit,
                              const PieceVisitor& whole) const {
  const auto visit_part = [&](const Part& part) {
    const int source = part.kind == Part::Kind::kTile ? kBaked : kParts;
    if ((sources & source) != 0 && seeker.Wants(part.bounds())) {
      VisitMap(seeker, &part, hides,
               part.kind == Part::Kind::kMoving ? whole : visit);
    }
  };
  alterations_->parts.Descend(seeker, visit_part);
  if ((sources & kShips) != 0) alterations_->ships.Descend(seeker, visit_part);
  if ((sources & kBaked) == 0) return;
  VisitMap(seeker, nullptr, hides, visit);
  const Level& level = baked_->level();
  if (!level.voxels) return;
  if (seeker.probe != nullptr) {
    baked_->cell_index().Examine(*level.voxels, *seeker.probe, visit.block);
  } else {
    baked_->cell_index().ForEachPillarIn(*level.voxels, seeker.box,
                                         Axes(level.up).up(), visit.block);
  }
}

void AlteredLevel::Examine(Probe& probe) const {
  const Seeker seeker{&probe};
  const auto try_triangle = [&](const Triangle& triangle) {
    probe.TryTriangle(triangle);
  };
  const auto try_solid = [&](const Solid& solid) { solid.Examine(probe); };
  const auto try_block = [&](const Aabb& block) { probe.TryBox(block); };
  const auto try_inside = [&](const Solid& cut) {
    const Vec3& start = probe.start();
    const double skin = 2 * kWeld * baked_->grid().voxel_size() +
                        baked_->level().triangle_error;
    if (cut.Depth(start) > skin && !IsInHole(start, -skin)) {
      probe.TryBox({start, start});
    }
  };
  const auto wants = [&](const Aabb& bounds) { return seeker.Wants(bounds); };
  const PieceVisitor tries{try_triangle, try_solid, try_block};
  const Carver carver(*baked_, seeker.HolesOf(*alterations_), wants, tries,
                      try_inside);
  const auto carve = [&](const auto& piece) { carver.Add(piece); };
  VisitUncut(seeker, kAll, true, {carve, carve, carve}, tries);

  const Tiling& tiling = baked_->tiling();
  tiling.index().Descend(probe, [&](size_t i) {
    const MapTile& tile = tiling.tiles()[i];
    if (alterations_->parts.Find(tile.name) == nullptr) {
      probe.TryBox(baked_->grid().ToWorld(tile.column));
    }
  });
}

void AlteredLevel::ForEachLeftIn(const Aabb& box, int sources,
                                 const PieceVisitor& visit,
                                 SolidVisitor cut) const {
  const Seeker seeker{.box = box};
  const auto wants = [&](const Aabb& bounds) { return bounds.Touches(box); };
  const Carver carver(*baked_, seeker.HolesOf(*alterations_), wants, visit,
                      cut);
  const auto carve = [&](const auto& piece) { carver.Add(piece); };
  VisitUncut(seeker, sources, true, {carve, carve, carve}, visit);
}

void AlteredLevel::ForEachBakedIn(const Aabb& box,
                                  const PieceVisitor& visit) const {
  VisitUncut({.box = box}, kBaked, false, visit, visit);
}

bool AlteredLevel::IsPartNear(const Vec3& point, double distance) const {
  GapProbe probe(point, point, distance);
  const auto try_triangle = [&](const Triangle& triangle) {
    probe.TryTriangle(triangle);
  };
  const auto try_solid = [&](const Solid& solid) { solid.Examine(probe); };
  const auto no_block = [](const Aabb&) {};
  const PieceVisitor tries{try_triangle, try_solid, no_block};
  VisitUncut({&probe}, kParts, false, tries, tries);
  return probe.found();
}

bool AlteredLevel::IsInHole(const Vec3& point, double depth) const {
  bool is_inside = false;
  alterations_->holes.ForEachIn(
      Aabb{point, point}.Grown(std::abs(depth)), [&](const Hole& hole) {
        is_inside = is_inside || hole.cutter.Holds(point, depth);
      });
  return is_inside;
}

}  // namespace airlane
