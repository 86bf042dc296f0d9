#include "engine/bake/detail.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/parallel_for.h"
#include "engine/octree/chunk_voxels.h"

namespace airlane {
namespace {

// A triangle steeper than 80 degrees is a wall.
constexpr double kWallUpness = 0.17;

// An opening that is this many coarse voxels high may be blocked by them.
constexpr double kClosableGapVoxels = 6;

// The sizes below are in fine voxels. A volume extends this far beyond the
// detail that it covers.
constexpr double kMarginVoxels = 8;

// A piece with at most this side is never left coarse for its size.
constexpr double kSmallPiece = 64;

// The range of cell sizes for the grid that groups pieces into volumes.
constexpr double kSmallestCell = 64;
constexpr double kLargestCell = 4096;

struct Piece {
  Aabb bounds;
  double area = 0;

  double size() const { return bounds.SurfaceArea() / 2; }
};

// Collects the parts of a level that can leave a narrow gap.
class PieceFinder {
 public:
  PieceFinder(const PlumbLine& plumb, const DetailRequest& request,
              std::vector<Piece>& pieces)
      : plumb_(plumb),
        request_(request),
        up_(plumb.up()),
        closable_gap_(2 * request.radius +
                      kClosableGapVoxels * request.coarse_voxel),
        pieces_(pieces) {}

  void Add(const Aabb& bounds, double area) {
    const Aabb within = bounds.Clipped(request_.bounds);
    if (within.empty()) return;
    pieces_.push_back({within, std::min(area, within.SurfaceArea())});
  }

  void Examine(const Triangle& triangle) {
    const double upness = UpnessOf(triangle, up_);
    if (std::abs(upness) < kWallUpness) {
      Add(triangle.bounds(), triangle.SurfaceArea());
    } else if (!AddIfNearAnother(triangle, upness)) {
      AddRims(triangle);
    }
  }

 private:
  // Adds a floor or a ceiling that has little room over or under it, and
  // returns whether it did.
  bool AddIfNearAnother(const Triangle& triangle, double upness) {
    const auto& [a, b, c] = triangle.corners;
    const Vec3 center = (a + b + c) / 3.0;
    for (const Sheet& sheet :
         plumb_.SheetsAt(center, center[up_] - closable_gap_,
                         center[up_] + closable_gap_)) {
      const double rise = sheet.height - center[up_];
      const bool leaves_a_gap =
          rise > 0 ? upness > 0 : sheet.faces_up || upness < 0;
      if (!leaves_a_gap || std::abs(rise) < request_.fine_voxel) continue;
      Aabb bounds = triangle.bounds();
      bounds.hi[up_] = std::max(bounds.hi[up_], sheet.height);
      Add(bounds, triangle.SurfaceArea());
      return true;
    }
    return false;
  }

  // Adds each edge beyond which the floor drops to a lower one, as it does
  // round a hole that has no walls.
  void AddRims(const Triangle& triangle) {
    for (size_t i = 0; i < 3; ++i) {
      const Vec3& from = triangle.corners[i];
      const Vec3& to = triangle.corners[(i + 1) % 3];
      const Vec3 inward = triangle.corners[(i + 2) % 3] - from;
      const Vec3 outward =
          UnitOrZero(glm::cross(to - from, glm::cross(to - from, inward)));
      const Vec3 beyond = (from + to) / 2.0 + outward * request_.fine_voxel;
      const double slack = kMarginVoxels * request_.fine_voxel;
      const Sheets below =
          plumb_.SheetsAt(beyond, request_.bounds.lo[up_], beyond[up_] + slack);
      if (below.empty() || below.back().height > beyond[up_] - slack) continue;
      Aabb rim{glm::min(from, to), glm::max(from, to)};
      rim.lo[up_] -= 2 * request_.coarse_voxel;
      Add(rim, 0);
    }
  }

  const PlumbLine& plumb_;
  const DetailRequest& request_;
  const int up_;
  const double closable_gap_;
  std::vector<Piece>& pieces_;
};

// Returns the level's pieces of detail, the smallest first.
std::vector<Piece> DetailOf(const PlumbLine& plumb,
                            const DetailRequest& request) {
  constexpr size_t kSlice = 4096;
  const Level& level = plumb.level();
  std::vector<std::vector<Piece>> slices(level.triangles.size() / kSlice + 1);
  ParallelFor(slices.size(), request.threads, [&](size_t n) {
    PieceFinder finder(plumb, request, slices[n]);
    const size_t end = std::min(level.triangles.size(), (n + 1) * kSlice);
    for (size_t i = n * kSlice; i < end; ++i) {
      finder.Examine(level.triangles[i]);
    }
  });
  std::vector<Piece> pieces;
  for (const std::vector<Piece>& slice : slices) {
    pieces.insert(pieces.end(), slice.begin(), slice.end());
  }
  PieceFinder finder(plumb, request, pieces);
  for (const Solid& solid : level.solids) {
    finder.Add(solid.bounds(), solid.form()->SurfaceArea());
  }
  if (level.voxels) {
    for (const Aabb& block : level.voxels->SolidBlocks()) {
      finder.Add(block, block.SurfaceArea() / 2);
    }
  }
  std::ranges::stable_sort(pieces, {}, &Piece::size);
  return pieces;
}

struct Cover {
  std::vector<Aabb> boxes;
  double chunks = kInfinity;
};

class VolumeFitter {
 public:
  VolumeFitter(const DetailRequest& request, int up, double voxel)
      : request_(request), up_(up), voxel_(voxel) {}

  // Covers the pieces with boxes. It tries ever smaller cells, which give more
  // boxes, until the cover takes few chunks. Failing that, it returns the
  // cheapest cover.
  Cover Fit(std::span<const Piece> pieces) const {
    Cover best;
    for (double side = kLargestCell;
         side >= kSmallestCell && best.chunks > request_.most_chunks / 8;
         side /= 2) {
      Cover cover = ByCells(pieces, side * voxel_);
      if (cover.boxes.empty()) break;
      if (cover.chunks < 0.8 * best.chunks) best = std::move(cover);
    }
    return best;
  }

 private:
  // Makes one box around the pieces in each grid cell. Returns no boxes if
  // there would be too many.
  Cover ByCells(std::span<const Piece> pieces, double side) const {
    const Vec3& origin = request_.bounds.lo;
    absl::btree_map<std::array<int, 3>, Piece> cells;
    for (const Piece& piece : pieces) {
      const VoxelBox range{Voxel((piece.bounds.lo - origin) / side),
                           Voxel((piece.bounds.hi - origin) / side) + 1};
      if (range.volume() > limits::kChosenVolumes) return {};
      ForEachVoxel(range, 1, [&](const Voxel& at) {
        const Vec3 corner = origin + Vec3(at) * side;
        Piece& cell = cells[{at.x, at.y, at.z}];
        cell.bounds.Include(
            {glm::clamp(piece.bounds.lo, corner, corner + side),
             glm::clamp(piece.bounds.hi, corner, corner + side)});
        cell.area += piece.area / range.volume();
      });
      if (cells.size() > limits::kChosenVolumes) return {};
    }
    Cover cover{{}, 0};
    for (const auto& [at, cell] : cells) {
      Aabb box =
          cell.bounds.Grown(2 * request_.radius + kMarginVoxels * voxel_);
      cover.chunks += ChunksIn(box, cell.area);
      // The way out of a fine pit leads over the coarse ground beside it.
      box.hi[up_] += 2 * request_.coarse_voxel;
      cover.boxes.push_back(box.Clipped(request_.bounds));
    }
    return cover;
  }

  // Estimates the chunks in `box` that the pieces and the ground under them
  // cross.
  double ChunksIn(const Aabb& box, double area) const {
    const double chunk = kChunkSide * voxel_;
    const Vec3 across = box.size() / chunk + 1.0;
    const double all = across.x * across.y * across.z;
    return std::min(all, all / across[up_] + area / (chunk * chunk));
  }

  const DetailRequest& request_;
  int up_;
  double voxel_;
};

VolumePlan ToVolumePlan(const std::vector<Aabb>& boxes, double voxel,
                        double coarse_voxel) {
  VolumePlan plan{.volumes = {}, .gap_voxel_size = coarse_voxel};
  for (const Aabb& box : boxes) {
    plan.volumes.push_back(
        {absl::StrCat("detail-", plan.volumes.size() + 1), box, voxel});
  }
  return plan;
}

}  // namespace

VolumePlan PlanForDetail(const PlumbLine& plumb, const DetailRequest& request) {
  const std::vector<Piece> all = DetailOf(plumb, request);
  const double small_side = kSmallPiece * request.fine_voxel;
  const double small = small_side * small_side;
  for (int scale = 1; scale * request.fine_voxel < request.coarse_voxel;
       scale *= 2) {
    const double voxel = scale * request.fine_voxel;
    const VolumeFitter fitter(request, plumb.up(), voxel);
    for (std::span<const Piece> pieces = all;;) {
      if (pieces.empty()) return ToVolumePlan({}, voxel, request.coarse_voxel);
      const Cover cover = fitter.Fit(pieces);
      if (cover.chunks <= request.most_chunks) {
        return ToVolumePlan(cover.boxes, voxel, request.coarse_voxel);
      }
      if (pieces.back().size() <= small) break;
      const double largest = std::max(small, pieces.back().size() / 4);
      pieces = {pieces.begin(),
                std::ranges::upper_bound(pieces, largest, {}, &Piece::size)};
    }
  }
  return ToVolumePlan({request.bounds}, request.coarse_voxel,
                      request.coarse_voxel);
}

double WallHeight(const PlumbLine& plumb, const Aabb& box) {
  const int up = plumb.up();
  double heights = 0;
  double areas = 0;
  const auto add = [&](const Aabb& bounds) {
    if (bounds.Clipped(box) != bounds) return;
    const Vec3 size = bounds.size();
    const double area = size[up] * (size.x + size[3 - up]);
    heights += area * size[up];
    areas += area;
  };
  for (const Triangle& triangle : plumb.level().triangles) {
    if (std::abs(UpnessOf(triangle, up)) < kWallUpness) add(triangle.bounds());
  }
  for (const Solid& solid : plumb.level().solids) add(solid.bounds());
  return areas > 0 ? heights / areas : kInfinity;
}

}  // namespace airlane
