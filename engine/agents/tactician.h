// Chooses the goal of an agent that is to hide, or to keep a target in sight.
#pragma once

#include <span>
#include <vector>

#include "engine/agents/step_context.h"
#include "engine/search/planning/planner.h"
#include "engine/spatial/queries.h"

namespace airlane {

// What it is given must outlive it.
class Tactician {
 public:
  static bool Serves(const AgentOrder& order) {
    return std::holds_alternative<Hide>(order) ||
           std::holds_alternative<KeepInSight>(order);
  }

  // `watched` has the position of each threat, or of the target.
  Tactician(const AgentOrder& order, const Access& access,
            std::span<const Vec3> watched, const Snapshot& snapshot)
      : order_(order),
        access_(access),
        watched_(watched),
        snapshot_(snapshot) {}

  bool IsGood(const Vec3& place) const;

  // Whether a watcher's place should move along with its target, which was at
  // `before`. Otherwise the watcher would stop and start.
  bool ShouldTrail(const Vec3& place, const Vec3& before) const;

  // The best place for an agent at `position`. Fails with NOT_FOUND and a
  // message for the game if there is none, or else with CANCELLED.
  absl::StatusOr<Vec3> Choose(const Vec3& position, std::vector<Vec3> taken,
                              Planner& planner, Interrupt interrupt) const;

 private:
  Cover CoverFrom(const Vec3& position) const;
  Vantage VantageFrom(const Vec3& position) const;

  const AgentOrder& order_;
  const Access& access_;
  std::span<const Vec3> watched_;
  const Snapshot& snapshot_;
};

}  // namespace airlane
