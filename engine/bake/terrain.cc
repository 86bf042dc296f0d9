#include "engine/bake/terrain.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace airlane {
namespace {

constexpr int kColumns = 4096;

// A slab that is the ground is at least this many times as wide as it is thick.
constexpr double kSlabWidth = 20;

// If more than this fraction of the columns have geometry hanging below the
// slabs, the slabs are wings or panels, not the ground.
constexpr double kMostHanging = 0.1;

// A surface steeper than 25 degrees is not the top of a slab.
constexpr double kSlabUpness = 0.9;
constexpr double kLevelUpness = 0.9999;

// These three are fractions of the radius of a backdrop, such as a sky dome.
// The backdrop's triangles stay at least this far from its centre.
constexpr double kShellDepth = 0.85;

// The rest of the level must stay within kInsideSky of the centre. If the shell
// faces outward, as a ship's hull also does, it must stay within kInsideHull.
constexpr double kInsideSky = 0.8;
constexpr double kInsideHull = 0.5;

// The two horizontal sizes of a box, the smaller first.
std::pair<double, double> FootprintOf(const Aabb& box, int up) {
  const Vec3 size = box.size();
  return std::minmax(size.x, size[3 - up]);
}

// The bounds of the level without its backdrop, or nothing if it has none. A
// backdrop is a sphere, a dome or a cube with that radius, whose top is the top
// of the level, and which stays well away from everything else.
std::optional<Aabb> InsideBackdrop(const PlumbLine& plumb, const Aabb& whole,
                                   double radius) {
  const Level& level = plumb.level();
  const int up = plumb.up();
  Vec3 center = whole.center();
  center[up] = whole.hi[up] - radius;
  // Sample beside the pole, because many sliver triangles meet at the pole
  // itself.
  const Vec3 off_pole = center + radius * Vec3(0.031, 0.017, 0.023);
  const Sheets above =
      plumb.SheetsAt(off_pole, center[up] + kShellDepth * radius, kInfinity);
  if (above.empty() || FootprintOf(whole, up).second > 3 * radius) {
    return std::nullopt;
  }

  const Aabb middle = Aabb{center, center}.Grown(
      radius * (above.back().faces_up ? kInsideHull : kInsideSky));
  Aabb inner;
  for (const Solid& solid : level.solids) inner.Include(solid.bounds());
  for (const Triangle& triangle : level.triangles) {
    if (Facet(triangle).Holds(center, kShellDepth * radius)) {
      inner.Include(triangle.bounds());
    }
  }
  return !inner.empty() && inner.Clipped(middle) == inner ? std::optional(inner)
                                                          : std::nullopt;
}

// Whether the level stands on thin blocks. Either they fill most of its
// footprint, or much of the footprint is block tops that are horizontal and
// open to the sky. A ship's floor and wings are neither.
bool StandsOnSlabs(const std::vector<Sheets>& columns, double width) {
  size_t slabs = 0;
  size_t open = 0;
  double lowest_slab = kInfinity;
  for (const Sheets& sheets : columns) {
    const auto* top =
        std::find_if(sheets.begin() + 1, sheets.end(),
                     [](const Sheet& sheet) { return sheet.faces_up; });
    if (top == sheets.end() || top->upness < kSlabUpness ||
        kSlabWidth * (top->height - sheets[0].height) > width) {
      continue;
    }
    ++slabs;
    if (top + 1 == sheets.end() && top->upness >= kLevelUpness) ++open;
    lowest_slab = std::min(lowest_slab, sheets[0].height);
  }
  const auto hanging =
      std::ranges::count_if(columns, [&](const Sheets& sheets) {
        return sheets[0].height < lowest_slab - width / kSlabWidth / 4;
      });
  return (slabs >= kColumns * 3 / 4 || 3 * open >= columns.size()) &&
         static_cast<double>(hanging) <=
             kMostHanging * static_cast<double>(columns.size());
}

// The height of the lowest floor. No play happens below it.
double LowestFloor(const PlumbLine& plumb, const Aabb& box) {
  const int up = plumb.up();
  double lowest = box.hi[up];
  for (const Triangle& triangle : plumb.level().triangles) {
    if (UpnessOf(triangle, up) > 0.01 && triangle.bounds().Touches(box)) {
      lowest = std::min(lowest, triangle.bounds().lo[up]);
    }
  }
  for (const Solid& solid : plumb.level().solids) {
    // Only a box that lies level has all of its top at one height.
    const Aabb& bounds = solid.bounds();
    const bool is_block =
        solid.form()->is_convex() &&
        solid.form()->SurfaceArea() >= 0.999 * bounds.SurfaceArea();
    lowest = std::min(lowest, is_block ? bounds.hi[up] : bounds.lo[up]);
  }
  return std::max(lowest, box.lo[up]);
}

std::optional<Terrain> TerrainIn(const PlumbLine& plumb, const Aabb& box) {
  Terrain terrain{box};
  std::vector<Sheets> columns;
  size_t upright = 0;
  size_t flipped = 0;
  ForEachColumn(box, plumb.up(), [&](const Vec3& point) {
    const Sheets sheets = terrain.SheetsAt(plumb, point);
    if (sheets.empty()) return;
    // A line through closed hulls crosses an even number of sheets.
    if (sheets[0].faces_up) {
      ++upright;
    } else if (sheets.size() % 2 == 1) {
      ++flipped;
    }
    columns.push_back(sheets);
  });
  if (columns.size() < kColumns / 10) return std::nullopt;
  if (2 * (upright + flipped) > columns.size()) {
    terrain.is_flipped = flipped > upright;
    return terrain;
  }
  if (!StandsOnSlabs(columns, FootprintOf(box, plumb.up()).first)) {
    return std::nullopt;
  }
  terrain.has_underside = true;
  terrain.bounds.lo[plumb.up()] = LowestFloor(plumb, box);
  return terrain;
}

}  // namespace

Sheets Terrain::SheetsAt(const PlumbLine& plumb, const Vec3& point) const {
  const Aabb reach = bounds.Grown(1e-6 * MaxComponent(bounds.size()));
  return plumb.SheetsAt(point, reach.lo[plumb.up()], reach.hi[plumb.up()]);
}

bool Terrain::IsAbove(const PlumbLine& plumb, const Vec3& point) const {
  const Sheets sheets = SheetsAt(plumb, point);
  return !sheets.empty() && sheets[0].height > point[plumb.up()] &&
         (has_underside || IsFloor(sheets, 0));
}

bool Terrain::HasAirAt(const PlumbLine& plumb, const Vec3& point) const {
  const Sheets sheets = SheetsAt(plumb, point);
  size_t above = 0;
  while (above < sheets.size() && sheets[above].height < point[plumb.up()]) {
    ++above;
  }
  return above > 0 && IsFloor(sheets, above - 1) &&
         (above == sheets.size() || sheets[above].faces_down);
}

std::optional<Terrain> FindTerrain(const PlumbLine& plumb) {
  const Aabb whole = plumb.level().Bounds();
  if (whole.empty() || plumb.level().is_only_voxels()) return std::nullopt;
  const double height = whole.size()[plumb.up()];
  const double half_width = FootprintOf(whole, plumb.up()).first / 2;
  for (const double rise : {height / 2, height}) {  // A sphere's, and a dome's.
    const std::optional<Aabb> inner =
        InsideBackdrop(plumb, whole, std::min(half_width, rise));
    if (!inner) continue;
    if (auto terrain = TerrainIn(plumb, *inner)) return terrain;
  }
  return TerrainIn(plumb, whole);
}

// One coordinate rises evenly, and the other by the golden ratio, so the points
// line up with no grid that a level is built on.
void ForEachColumn(const Aabb& box, int up,
                   absl::FunctionRef<void(const Vec3&)> visit) {
  constexpr double kGoldenRatio = 0.6180339887498949;
  for (int i = 0; i < kColumns; ++i) {
    Vec3 share(0);
    share.x = (i + 0.5) / kColumns;
    share[3 - up] = std::fmod((i + 0.5) * kGoldenRatio, 1);
    visit(box.lo + share * box.size());
  }
}

}  // namespace airlane
