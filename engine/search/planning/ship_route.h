// Finds a route among moving parts ("ships"), which are in no tree.
//
// The first search ignores them. If its path touches a ship, the stretch within
// that ship's bounds is searched again on a map of the ship alone, in its own
// frame, and spliced in. That map is baked once, however the ship has moved. If
// the result hits something else, or the request is more than a plain flight,
// the ship is drawn into the world's trees, and the search starts again.
#pragma once

#include "engine/search/planning/request_plan.h"
#include "engine/world/snapshot.h"

namespace airlane {

// It is only given snapshots that have no moving parts.
using FindInStillWorld = absl::FunctionRef<absl::StatusOr<Path>(
    const Snapshot&, const RequestPlan&)>;

absl::StatusOr<Path> FindAmongShips(const Snapshot& snapshot,
                                    const RequestPlan& plan,
                                    FindInStillWorld find, Interrupt interrupt);

// A ship that would make a difference to the path, or null. It skips those that
// are `drawn`.
const Part* ShipInTheWay(const Snapshot& snapshot, const RequestPlan& plan,
                         const Path& path,
                         std::span<const std::string> drawn = {});

}  // namespace airlane
