// Chooses the searches that lead from one place to a target.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "engine/base/interrupt.h"
#include "engine/search/astar/route_finder.h"
#include "engine/search/reuse/group.h"
#include "engine/world/snapshot.h"

namespace airlane {

// What all the legs of one request have in common.
struct LegSetting {
  const Snapshot& snapshot;
  const View& view;
  const Tolls& tolls;
  Interrupt interrupt;
  Group* group = nullptr;  // Null for a request on its own.
  bool explains = true;    // Whether to work out what seals a route.

  // Where to keep all that a start can reach within the altitude band, once a
  // search has been through it. Null if no later leg could use that.
  std::vector<VoxelBox>* band_reach = nullptr;
};

// A path that the request can reuse instead of searching.
struct EarlierPath {
  Line line{};
  double shortfall = 0;  // How far from the target it was meant to stop.
};

struct Passage {
  RouteFinder::Outcome outcome = RouteFinder::Outcome::kArrived;
  bool reused = false;  // The earlier path, or a route of the group.
};

// Stores a line in `line` as RouteFinder::Find() does. Fails only if
// interrupted.
absl::StatusOr<Passage> FindPassage(const LegSetting& setting,
                                    const Place& start, const Target& target,
                                    const EarlierPath& earlier,
                                    RouteFinder& finder, Line& line);

}  // namespace airlane
