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

// Coarse voxels may shut a gap this many of them high.
constexpr double kShutGap = 6;

// The rest are in fine voxels. A volume reaches this far beyond its detail.
constexpr double kMarginVoxels = 8;

// A piece with at most this side is never left coarse for its size.
constexpr double kSmallPiece = 64;

// The sides of the cells that gather pieces into volumes.
constexpr double kSmallestCell = 64;
constexpr double kLargestCell = 4096;

struct Piece {
  Aabb bounds;
  double area = 0;

  double size() const { return bounds.SurfaceArea() / 2; }
};

bool IsDetail(const Triangle& triangle, const PlumbLine& plumb,
              const DetailRequest& request) {
  const auto& [a, b, c] = triangle.corners;
  const int up = plumb.up();
  const double upness = UpnessOf(triangle, up);
  if (std::abs(upness) < kWallUpness) return true;
  const Vec3 center = (a + b + c) / 3.0;
  const Sheets below = plumb.SheetsAt(
      center, center[up] - 2 * request.radius - kShutGap * request.coarse_voxel,
      center[up] - request.fine_voxel);
  return std::any_of(below.begin(), below.end(), [&](const Sheet& sheet) {
    return sheet.faces_up || upness < 0;
  });
}

// The smallest first.
std::vector<Piece> DetailOf(const PlumbLine& plumb,
                            const DetailRequest& request) {
  constexpr size_t kSlice = 4096;
  const std::vector<Triangle>& triangles = plumb.level().triangles;
  std::vector<uint8_t> is_detail(triangles.size());
  ParallelFor(triangles.size() / kSlice + 1, request.threads, [&](size_t n) {
    const size_t end = std::min(triangles.size(), (n + 1) * kSlice);
    for (size_t i = n * kSlice; i < end; ++i) {
      is_detail[i] = IsDetail(triangles[i], plumb, request) ? 1 : 0;
    }
  });
  std::vector<Piece> pieces;
  const auto add = [&](const Aabb& bounds, double area) {
    const Aabb within = bounds.Clipped(request.bounds);
    if (!within.empty()) {
      pieces.push_back({within, std::min(area, within.SurfaceArea())});
    }
  };
  for (size_t i = 0; i < triangles.size(); ++i) {
    if (is_detail[i] != 0) {
      add(triangles[i].bounds(), triangles[i].SurfaceArea());
    }
  }
  for (const Solid& solid : plumb.level().solids) {
    add(solid.bounds(), solid.form()->SurfaceArea());
  }
  std::stable_sort(
      pieces.begin(), pieces.end(),
      [](const Piece& a, const Piece& b) { return a.size() < b.size(); });
  return pieces;
}

struct Cover {
  std::vector<Aabb> boxes;
  double chunks = kInfinity;
};

class Coverer {
 public:
  Coverer(const DetailRequest& request, int up, double voxel)
      : request_(request), up_(up), voxel_(voxel) {}

  // The fewest boxes that are cheap, or else the cheapest.
  Cover Round(std::span<const Piece> pieces) const {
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
  // One box for what lies in each cell, or none if that makes too many.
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

  // Those that the pieces and the ground under them cross.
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

VolumePlan PlanOf(const std::vector<Aabb>& boxes, double voxel,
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
    const Coverer coverer(request, plumb.up(), voxel);
    for (std::span<const Piece> pieces = all;;) {
      if (pieces.empty()) return PlanOf({}, voxel, request.coarse_voxel);
      const Cover cover = coverer.Round(pieces);
      if (cover.chunks <= request.most_chunks) {
        return PlanOf(cover.boxes, voxel, request.coarse_voxel);
      }
      if (pieces.back().size() <= small) break;
      const double largest = std::max(small, pieces.back().size() / 4);
      pieces = {pieces.begin(),
                std::partition_point(pieces.begin(), pieces.end(),
                                     [&](const Piece& piece) {
                                       return piece.size() <= largest;
                                     })};
    }
  }
  return PlanOf({request.bounds}, request.coarse_voxel, request.coarse_voxel);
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
