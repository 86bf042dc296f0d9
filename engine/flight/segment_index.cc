#include "engine/flight/segment_index.h"

#include <algorithm>
#include <cmath>

namespace airlane {
namespace {

constexpr double kMostPieces = 6;

std::array<int64_t, 3> CellAt(const Vec3& point, double side) {
  const glm::vec<3, int64_t> cell(glm::floor(point / side));
  return {cell.x, cell.y, cell.z};
}

}  // namespace

void SegmentIndex::Put(uint64_t id, std::span<const Vec3> points,
                       double reach) {
  Erase(id);
  auto& cells = cells_of_[id];
  for (size_t i = 1; i < points.size(); ++i) {
    const Vec3 delta = points[i] - points[i - 1];
    const int pieces = static_cast<int>(std::clamp(
        MaxComponent(glm::abs(delta)) / shortest_piece_, 1.0, kMostPieces));
    const Vec3 step = delta / static_cast<double>(pieces);
    const Vec3 half = glm::abs(step) * 0.5 + reach;
    const int level =
        std::ilogb(std::max(shortest_piece_, 2 * MaxComponent(half))) + 1;
    for (int piece = 0; piece < pieces; ++piece) {
      const Vec3 center = points[i - 1] + step * (piece + 0.5);
      const std::pair place(level, CellAt(center, std::ldexp(1, level)));
      levels_[level][place.second].push_back(
          {{center - half, center + half}, id});
      if (cells.empty() || cells.back() != place) cells.push_back(place);
    }
  }
}

void SegmentIndex::Erase(uint64_t id) {
  const auto polyline = cells_of_.extract(id);
  if (polyline.empty()) return;
  for (const auto& [level, cell] : polyline.mapped()) {
    Level& cells = levels_[level];
    std::vector<Piece>& pieces = cells[cell];
    std::erase_if(pieces, [&](const Piece& piece) { return piece.id == id; });
    if (pieces.empty()) cells.erase(cell);
  }
}

void SegmentIndex::ForEachNear(const Aabb& box,
                               absl::FunctionRef<void(uint64_t)> visit) const {
  const auto scan = [&](const std::vector<Piece>& pieces) {
    for (const Piece& piece : pieces) {
      if (piece.bounds.Touches(box)) visit(piece.id);
    }
  };
  for (const auto& [level, cells] : levels_) {
    // A piece reaches at most half a cell from its centre.
    const double side = std::ldexp(1, level);
    const Aabb centers = box.Grown(side / 2);
    const Vec3 across = centers.size() / side + 1.0;
    if (across.x * across.y * across.z > static_cast<double>(cells.size())) {
      for (const auto& [cell, pieces] : cells) scan(pieces);
      continue;
    }
    const Cell lo = CellAt(centers.lo, side);
    const Cell hi = CellAt(centers.hi, side);
    for (int64_t x = lo[0]; x <= hi[0]; ++x) {
      for (int64_t y = lo[1]; y <= hi[1]; ++y) {
        for (int64_t z = lo[2]; z <= hi[2]; ++z) {
          const auto found = cells.find(Cell{x, y, z});
          if (found != cells.end()) scan(found->second);
        }
      }
    }
  }
}

}  // namespace airlane
