// The interfaces that customise the A*: another graph (Cells), other costs
// (Prices), and intermediate points to head for (Guidance).
#pragma once

#include <optional>

#include "absl/functional/function_ref.h"
#include "engine/search/astar/crossings.h"

namespace airlane {

// A graph whose nodes are boxes. A node is identified by its id if that is
// below kRebuiltFlag, and otherwise by Box::key().
class Cells {
 public:
  using Visit = absl::FunctionRef<void(const Box&)>;

  virtual ~Cells() = default;
  virtual void VisitNeighbours(const Box& cell, Visit visit) = 0;

  // The full extent of a cell. VisitNeighbours() may give only the portal that
  // leads into it.
  virtual VoxelBox ExtentOf(const Box& cell) const { return cell.voxels; }
};

// Replaces plain distances as the step costs and the heuristic.
class Prices {
 public:
  virtual ~Prices() = default;

  // Rewrites the crossing points, step costs and estimates of the first `count`
  // exits from `cell`, which the search entered at `entry`.
  virtual void Adjust(const Box& cell, const Voxel& origin,
                      const SearchPoint& entry, size_t count,
                      Crossings& exits) const = 0;
};

// An intermediate point for the heuristic to head for, instead of the target.
struct Aim {
  GridPoint point{0};
  double beyond = 0;  // The distance from there to the target.
};

class Guidance {
 public:
  virtual ~Guidance() = default;

  // Returns nothing for a box that is off the guiding route. Such a box keeps
  // the aim of the box from which the search entered it.
  virtual std::optional<Aim> AimFrom(const Box& box) const = 0;
};

struct SearchTerms {
  // If set, the start and the target must be its cells.
  Cells* cells = nullptr;
  const Prices* pricing = nullptr;
  const Guidance* guidance = nullptr;  // Not together with `pricing`.
};

}  // namespace airlane
