// A spatial index of the tracked routes.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "engine/geometry/vec.h"

namespace airlane {

// Finds the polylines near a box. Each segment is cut into a few pieces, and a
// piece is filed under its centre in a hashed grid whose cells are about its
// own size. So a segment costs the same however long it is. One thread at a
// time.
class SegmentIndex {
 public:
  // No segment is cut into pieces shorter than `shortest_piece`.
  explicit SegmentIndex(double shortest_piece)
      : shortest_piece_(shortest_piece) {}

  // Replaces any polyline with that id. `reach` makes it thicker.
  void Put(uint64_t id, std::span<const Vec3> points, double reach);
  void Erase(uint64_t id);

  // Visits each polyline that touches `box` at least once, and some that only
  // come near it.
  void ForEachNear(const Aabb& box,
                   absl::FunctionRef<void(uint64_t)> visit) const;

 private:
  using Cell = std::array<int64_t, 3>;
  struct Piece {
    Aabb bounds;
    uint64_t id;
  };
  using Level = absl::flat_hash_map<Cell, std::vector<Piece>>;

  double shortest_piece_;
  absl::btree_map<int, Level> levels_;  // Cells are 2^key wide.
  absl::flat_hash_map<uint64_t, std::vector<std::pair<int, Cell>>> cells_of_;
};

}  // namespace airlane
