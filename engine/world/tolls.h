#pragma once

#include <span>
#include <vector>

#include "engine/geometry/bounds_index.h"
#include "engine/world/access.h"
#include "engine/world/snapshot.h"

namespace airlane {

// What the zones of a snapshot cost one request. A toll is the cost beyond the
// length, in voxels. It goes by the agent's centre and the zones' true shapes,
// and where zones overlap, by the dearest. The snapshot must outlive it.
class Tolls {
 public:
  Tolls(const Snapshot& snapshot, std::span<const ZoneCost> costs);

  bool empty() const { return zones_.empty(); }

  // The same zones, so dear that a search goes round them if it can.
  Tolls Prohibitive() const;

  double Along(const GridPoint& from, const GridPoint& to) const;
  double Along(std::span<const GridPoint> line) const;
  double CostOf(std::span<const GridPoint> line) const {
    return LengthOf(line) + Along(line);
  }

  // A ball round a point, in all of which each voxel flown has that toll.
  struct Core {
    double radius = 0;
    double rate = 0;
  };
  Core CoreAt(const GridPoint& point) const;

  // Whether a search needs smaller cells than `box` to find its way round the
  // surface of a zone there.
  bool AsksToSplit(const VoxelBox& box) const;

 private:
  struct Priced {
    const Solid* solid;
    double rate;    // The multiplier, less 1.
    double detail;  // The side of the cells along its surface, in voxels.
  };

  const Grid& grid_;
  std::vector<Priced> zones_;
  BoundsIndex index_;
};

}  // namespace airlane
