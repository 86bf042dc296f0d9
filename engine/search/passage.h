// Chooses the searches that lead from one place to a target.
#pragma once

#include "absl/status/statusor.h"
#include "engine/base/interrupt.h"
#include "engine/search/group.h"
#include "engine/search/route_finder.h"
#include "engine/world/snapshot.h"

namespace airlane {

// What all the legs of one request have in common.
struct LegSetting {
  const Snapshot& snapshot;
  const Space& space;
  const Tolls& tolls;
  Interrupt interrupt;
  Group* group = nullptr;  // Null for a request on its own.
  bool explains = true;    // Whether to work out what seals a route.
};

// What may spare a passage its search.
struct Precedents {
  Line earlier{};
  double shortfall = 0;  // How far from the target that was meant to stop.
  GroupRoutes* group = nullptr;  // It is told of each route that is found.
  bool used = false;
};

// Leaves a line as RouteFinder::Find() does, or none if the target proves to be
// sealed off without a search. An interrupt may look like that too, so it must
// stay true once it is.
absl::StatusOr<RouteFinder::Outcome> FindPassage(
    const LegSetting& setting, const Place& start, const Target& target,
    Precedents& precedents, RouteFinder& finder, Line& line);

}  // namespace airlane
