// The exact geometry of a level with its parts and holes.
//
// Nothing is stored of what a hole leaves. Each query cuts the triangles and
// solids that it meets, by the holes that are near enough to matter. So the
// result depends only on which holes there are.
#pragma once

#include <span>

#include "engine/geometry/closed_meshes.h"
#include "engine/world/alterations.h"

namespace airlane {

// Immutable.
class AlteredLevel final : public Geometry {
 public:
  // Bits, which say whose pieces to visit.
  enum Source : uint8_t {
    kBaked = 1,  // The level's and the tiles', whose voxels are already in the
                 // trees.
    kParts = 2,
    kShips = 4,
    kAll = 7,
  };

  // An object that a hole has switched off.
  struct HiddenObject {
    std::string part;  // Empty for the level's own.
    const LevelObject* object;
    Aabb bounds;
    std::shared_ptr<const ClosedMeshes> inside;  // Null for a part's.
  };

  // It takes the hidden objects from `earlier`, if that is given and has the
  // same.
  AlteredLevel(std::shared_ptr<const Map> baked,
               std::shared_ptr<const Alterations> alterations,
               const AlteredLevel* earlier = nullptr);

  const Alterations& alterations() const { return *alterations_; }
  std::span<const HiddenObject> hidden() const { return *hidden_; }

  // A probe also meets the tiles that are not loaded, as solid blocks.
  void Examine(Probe& probe) const override;
  void ForEachIn(const Aabb& box, const PieceVisitor& visit) const override {
    ForEachLeftIn(box, kAll, visit, [](const Solid&) {});
  }

  // A solid that a hole cuts is visited as the triangles of its new surface. It
  // also goes whole to `cut`.
  using SolidVisitor = absl::FunctionRef<void(const Solid&)>;
  void ForEachLeftIn(const Aabb& box, int sources, const PieceVisitor& visit,
                     SolidVisitor cut) const;

  // The pieces as they were baked, before any hole.
  void ForEachBakedIn(const Aabb& box, const PieceVisitor& visit) const;

  // Whether any piece of a still part comes within `distance` of the point.
  bool IsPartNear(const Vec3& point, double distance) const;

  // Whether the point is at least `depth` inside one hole.
  bool IsInHole(const Vec3& point, double depth) const;

 private:
  struct Seeker;

  void FindHiddenObjects();

  // These give the triangles and solids that may beat the seeker's score, with
  // no hole cut. Those of a moving part go to `whole`.
  void VisitUncut(const Seeker& seeker, int sources, bool hides,
                  const PieceVisitor& visit, const PieceVisitor& whole) const;
  void VisitMap(const Seeker& seeker, const Part* part, bool hides,
                const PieceVisitor& visit) const;

  std::shared_ptr<const Map> baked_;
  std::shared_ptr<const Alterations> alterations_;
  std::shared_ptr<const std::vector<HiddenObject>> hidden_;
};

}  // namespace airlane
