// Rasterizes shapes into solid spans, as Recast's heightfield does, and turns
// the tops of the spans into floor cells.
#pragma once

#include <vector>

#include "absl/functional/function_ref.h"
#include "engine/geometry/solid.h"
#include "engine/octree/grid.h"
#include "engine/surface/floor_cell.h"

namespace airlane {

// A shape that blocks space in a rebuild: an obstacle, a forbidden zone or an
// avoided volume.
struct Prop {
  Aabb bounds() const { return solid->bounds().Grown(growth); }

  const Solid* solid = nullptr;
  double growth = 0;  // It blocks this far beyond its shape, in world units.
  bool firm = true;   // Whether it can be stood on.
};

// Visits the props whose bounds touch a box, and perhaps a few more.
using PropsIn =
    absl::FunctionRef<void(const Aabb&, absl::FunctionRef<void(const Prop&)>)>;

// Measures the true shapes in a rectangle of columns: between which heights
// each column is solid, and how steep the top of each such span is. The order
// in which shapes are added makes no difference. The grid must outlive it.
class SpanField {
 public:
  SpanField(const Grid& grid, const Axes& axes, const Gait& gait,
            const Rect& window)
      : grid_(grid), axes_(axes), gait_(gait), window_(window) {}

  // Geometry whose bounds miss this box adds nothing.
  Aabb Surroundings() const;

  // These take world space.
  void Add(const Triangle& triangle, double growth) {
    AddFace(triangle, {.growth = growth}, false);
  }
  void Add(const Prop& prop);
  void AddBlock(const Aabb& block, bool firm);

  // A cell for each top that has head room, is gentle or the face of a step,
  // and passes `keep`.
  CellGrid Floors(
      absl::FunctionRef<bool(const Column&, const FloorCell&)> keep) &&;

 private:
  // The part of one face or shape that is in one column.
  struct Fragment {
    uint32_t column;
    Height top;
    Height low;   // The lowest point of the face in this column.
    Height base;  // The shape is solid down to here.
    std::array<int16_t, 2> rise{};
    uint8_t corners = 0;  // A bit for each column corner that it covers.
    bool gentle = false;
    bool firm = true;
  };

  void AddFace(const Triangle& triangle, const Prop& prop, bool of_filled);
  void AddRound(const Vec3& from, const Vec3& to, double radius, bool firm);
  Fragment& AddFragment(const Column& column, double low, double top);

  // Makes the fragments from index `first` on into one filled convex shape.
  void Fill(size_t first);

  // Sorts the fragments by column, and within a column from the top down.
  void Sort();

  // The highest gentle ground that a foot can reach, among the fragments near
  // the top of a span. Null if there is none.
  static const Fragment* TreadAmong(std::span<const Fragment> near);

  // Describes the top of a solid span.
  enum class Top { kGentle, kSteep, kNotFirm };
  Top MeasureTop(std::span<const Fragment> span, FloorCell& cell) const;

  const Grid& grid_;
  Axes axes_;
  Gait gait_;
  Rect window_;
  std::vector<Fragment> fragments_;
  std::vector<Height> bases_;  // Scratch memory, by column.
};

}  // namespace airlane
