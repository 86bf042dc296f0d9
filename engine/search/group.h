#pragma once

#include <deque>
#include <optional>

#include "engine/search/group_routes.h"
#include "engine/search/place.h"

namespace airlane {

// What the members of a group learn from those before them.
struct Group {
  // Where the goal is after any snap, which is the same for all.
  struct Goal {
    std::optional<Place> place;
    bool snapped = false;
  };

  // Where the partial paths end, for all who are cut off together.
  struct Halt {
    Box box;
    GroupRoutes routes{};
  };

  // A member asks of each halt whether it can get there, so they are few.
  static constexpr size_t kMostHalts = 8;

  std::optional<Goal> goal;
  GroupRoutes routes;
  std::deque<Halt> halts;
};

}  // namespace airlane
