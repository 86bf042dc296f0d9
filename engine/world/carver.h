// Takes a level's pieces, and passes on what some holes leave of them.
#pragma once

#include "engine/world/alterations.h"

namespace airlane {

// The arguments must outlive it.
class Carver {
 public:
  // `matters` says whether anything within a box is wanted. `cut` gets each
  // convex solid that a hole touches, and `visit` the triangles of its new
  // surface.
  Carver(const Map& map, std::vector<const Hole*> holes,
         absl::FunctionRef<bool(const Aabb&)> matters,
         const PieceVisitor& visit, absl::FunctionRef<void(const Solid&)> cut)
      : map_(map),
        skin_(kWeld * map.grid().voxel_size() + map.level().triangle_error),
        holes_(std::move(holes)),
        matters_(matters),
        visit_(visit),
        cut_(cut) {}

  void Add(const Triangle& triangle) const;
  void Add(const Solid& solid) const;

  // A cell goes only if it is wholly inside one hole.
  void Add(const Aabb& block) const;

 private:
  bool AnyHoleTouches(const Aabb& box) const;

  // Cuts it by the holes from index `first` on, except for `own`.
  void Carve(const Polygon& polygon, size_t first, const Hole* own) const;

  const Map& map_;
  const double skin_;
  const std::vector<const Hole*> holes_;
  const absl::FunctionRef<bool(const Aabb&)> matters_;
  const PieceVisitor& visit_;
  const absl::FunctionRef<void(const Solid&)> cut_;
};

}  // namespace airlane
