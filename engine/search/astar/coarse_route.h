// The upper level of a hierarchical search.
#pragma once

#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "engine/octree/region_tree.h"
#include "engine/search/astar/corridor_search.h"
#include "engine/search/smoothing/taut_string.h"

namespace airlane {

// A route over regions, which guides the search over boxes around obstacles.
//
// The same A* finds it, going from portal to portal between the regions of one
// octree level. It uses the finest level at which a short search is enough, so
// the work does not grow with the map.
//
// It reuses its memory. One thread at a time.
class CoarseRoute final : public Guidance, private Cells {
 public:
  // Returns the route's length, or 0 if no regions within the target's band
  // join the two. The tree must outlast the calls to AimFrom(). Fails only if
  // interrupted.
  absl::StatusOr<double> Find(const RegionTree& tree, const Place& start,
                              const Target& target, Interrupt interrupt);

  // The next bend of the route, if it passes the box's region.
  std::optional<Aim> AimFrom(const Box& box) const override;

 private:
  struct Vertex {
    RegionTree::Handle region;
    std::optional<Aim> aim{};
  };

  // In the search, a cell's id is its index in vertices_, and its voxels are
  // the portal through which the search reached it.
  BoxId IdOf(const RegionTree::Handle& region);
  void VisitNeighbours(const Box& cell, Visit visit) override;
  VoxelBox ExtentOf(const Box& cell) const override;

  // Pulls the route taut, points each of its regions at the next bend, and
  // returns the route's length.
  double Straighten(const GridPoint& start, const GridPoint& end);

  std::optional<RegionTree> tree_;
  int level_ = 0;
  VoxelBox band_;
  std::vector<Vertex> vertices_;
  absl::flat_hash_map<RegionTree::Handle, BoxId> ids_;

  CorridorSearch search_;
  TautString string_;
  std::vector<VoxelBox> portals_;
  Line entries_;
};

}  // namespace airlane
