// What a search may use in place of a view's boxes, and of plain distances.
#pragma once

#include <optional>

#include "absl/functional/function_ref.h"
#include "engine/search/astar/crossings.h"

namespace airlane {

// A graph of boxes that Box::key() tells apart, or else their ids if those are
// below kRebuiltFlag.
class Cells {
 public:
  using Visit = absl::FunctionRef<void(const Box&)>;

  virtual ~Cells() = default;
  virtual void VisitNeighbours(const Box& cell, Visit visit) = 0;

  // A neighbour may be just the portal into it. This is then all of it.
  virtual VoxelBox ExtentOf(const Box& cell) const { return cell.voxels; }
};

class Prices {
 public:
  virtual ~Prices() = default;

  // Rewrites the first `count` exits from `cell`, which was entered at `entry`.
  virtual void Adjust(const Box& cell, const Voxel& origin,
                      const SearchPoint& entry, size_t count,
                      Crossings& exits) const = 0;
};

// Where to head for, when that is not the target itself.
struct Aim {
  GridPoint point{0};
  double beyond = 0;  // The distance from there to the target.
};

class Guidance {
 public:
  virtual ~Guidance() = default;

  // Nothing for a box that is off the course. That keeps the aim of the box
  // from which the search entered it.
  virtual std::optional<Aim> AimFrom(const Box& box) const = 0;
};

struct SearchTerms {
  Cells* cells = nullptr;  // The two ends must then be among them.
  const Prices* pricing = nullptr;
  const Guidance* guidance = nullptr;  // Not together with `pricing`.
};

}  // namespace airlane
