#include "engine/world/carver.h"

namespace airlane {
namespace {

// How much larger a sphere or a capsule may get when it is cut, in voxels.
constexpr double kRoundTolerance = 0.1;

}  // namespace

bool Carver::AnyHoleTouches(const Aabb& box) const {
  return std::ranges::any_of(holes_, [&](const Hole* hole) {
    return hole->bounds().Grown(skin_).Touches(box);
  });
}

void Carver::Add(const Triangle& triangle) const {
  if (!AnyHoleTouches(triangle.bounds())) return visit_.triangle(triangle);
  Carve(Polygon::Of(triangle), 0, nullptr);
}

void Carver::Add(const Solid& solid) const {
  if (!AnyHoleTouches(solid.bounds())) return visit_.solid(solid);
  if (!solid.form()->is_convex()) {
    solid.AnyTriangleIn(solid.bounds(), [&](const Triangle& triangle) {
      if (matters_(triangle.bounds())) Add(triangle);
      return false;
    });
    return;
  }
  cut_(solid);
  const Polyhedron body(solid, Polyhedron::Fit::kOutside,
                        kRoundTolerance * map_.grid().voxel_size());
  for (const Polygon& face : body.faces()) Carve(face, 0, nullptr);
  // Inside the solid, a hole's own faces line the crater.
  for (const Hole* hole : holes_) {
    if (!hole->bounds().Touches(body.bounds())) continue;
    for (const Polygon& face : hole->cutter.faces()) {
      if (const Aabb box = face.bounds();
          !box.Touches(body.bounds()) || !matters_(box)) {
        continue;
      }
      const Polygon lining = body.Intersect(face.Reversed(), skin_);
      if (!lining.corners.empty()) Carve(lining, 0, hole);
    }
  }
}

void Carver::Add(const Aabb& block) const {
  if (!matters_(block)) return;
  if (!AnyHoleTouches(block.Grown(-2 * skin_))) return visit_.block(block);
  const auto holds_block = [&](const Hole* hole) {
    for (int i = 0; i < 8; ++i) {
      const Vec3 corner =
          glm::mix(block.lo, block.hi, glm::bvec3(i & 1, i & 2, i & 4));
      if (!hole->solid.IsNear(corner, corner, skin_)) return false;
    }
    return true;
  };
  if (std::ranges::any_of(holes_, holds_block)) return;

  const double cell = map_.level().voxels->cell_size;
  const Vec3 cells = glm::round(block.size() / cell);
  if (MaxComponent(cells) <= 1) return visit_.block(block);
  int axis = 0;
  while (cells[axis] < MaxComponent(cells)) ++axis;
  Aabb low = block;
  Aabb high = block;
  low.hi[axis] = high.lo[axis] =
      block.lo[axis] + std::floor(cells[axis] / 2) * cell;
  Add(low);
  Add(high);
}

void Carver::Carve(const Polygon& polygon, size_t first,
                   const Hole* own) const {
  const Aabb box = polygon.bounds();
  if (!matters_(box)) return;
  for (size_t i = first; i < holes_.size(); ++i) {
    if (holes_[i] == own || !holes_[i]->bounds().Grown(skin_).Touches(box)) {
      continue;
    }
    return holes_[i]->cutter.Subtract(
        polygon, skin_,
        [&](const Polygon& piece) { Carve(piece, i + 1, own); });
  }
  polygon.ForEachTriangle(visit_.triangle);
}

}  // namespace airlane
