// The cost of flying through the zones to which a request gives a multiplier.
#pragma once

#include <span>
#include <vector>

#include "engine/geometry/bounds_index.h"
#include "engine/world/access.h"
#include "engine/world/snapshot.h"

namespace airlane {

// A zone's extra cost is what it adds to a route's length, in voxels. It is
// measured at the agent's centre against the zones' true shapes. Where zones
// overlap, the highest multiplier applies. The snapshot must outlive this
// object.
class ZoneCosts {
 public:
  ZoneCosts(const Snapshot& snapshot, std::span<const ZoneCost> costs);

  bool empty() const { return zones_.empty(); }

  // The same zones, at so high a cost that a search avoids them if it can.
  ZoneCosts Prohibitive() const;

  // The extra cost of a segment, and of a polyline.
  double Along(const GridPoint& from, const GridPoint& to) const;
  double Along(std::span<const GridPoint> line) const;
  // The length plus the extra cost.
  double CostOf(std::span<const GridPoint> line) const {
    return LengthOf(line) + Along(line);
  }

  // A ball round a point that lies wholly inside one zone, so each voxel flown
  // in it costs at least `rate` extra. CoreAt() picks the costliest to cross.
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
