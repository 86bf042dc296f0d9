#pragma once

#include <vector>

#include "absl/functional/function_ref.h"
#include "engine/geometry/solid.h"
#include "engine/octree/grid.h"
#include "engine/surface/floor_cell.h"

namespace airlane {

// An obstacle or a forbidden zone, as walkers meet it.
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
// each column is solid, and how steep the top of that is. The order in which
// they are added makes no difference. The grid must outlive it.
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

  // The tops that are gentle or the face of a step, and have head room, of
  // those that `keep` accepts.
  CellGrid Floors(
      absl::FunctionRef<bool(const Column&, const FloorCell&)> keep) &&;

 private:
  // The part of one face or shape that is in one column.
  struct Sliver {
    uint32_t column;
    Height top;
    Height low;   // Of that face.
    Height base;  // It is solid down to here.
    std::array<int16_t, 2> rise{};
    uint8_t corners = 0;  // A bit for each that it covers.
    bool gentle = false;
    bool firm = true;
  };

  void AddFace(const Triangle& triangle, const Prop& prop, bool of_filled);
  void AddRound(const Vec3& from, const Vec3& to, double radius, bool firm);
  Sliver& AddSliver(const Column& column, double low, double top);

  // Makes the slivers from `first` on into one filled shape.
  void Fill(size_t first);

  // Leaves the slivers by column, and each column's from the top down.
  void Sort();

  // The highest gentle ground that a foot can find among the slivers near the
  // top of a span. Null if there is none.
  static const Sliver* TreadAmong(std::span<const Sliver> near);

  // Describes the top of a solid span.
  enum class Top { kGentle, kSteep, kNotFirm };
  Top MeasureTop(std::span<const Sliver> span, FloorCell& cell) const;

  const Grid& grid_;
  Axes axes_;
  Gait gait_;
  Rect window_;
  std::vector<Sliver> slivers_;
  std::vector<Height> bases_;  // Scratch memory, by column.
};

}  // namespace airlane
