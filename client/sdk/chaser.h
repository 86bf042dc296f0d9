// Decides when an agent that chases a moving target needs a new path. It does
// no searching itself.
//
//   Chaser chaser({.radius = 0.5, .goal_tolerance = 2, .margin = 0.5});
//   each tick:
//     if (auto request = chaser.Update(position, velocity, target, seconds)) {
//       link.Ask({.request = *request, .agent = npc});
//     }
#pragma once

#include <optional>
#include <utility>

#include "engine/agents/progress_watch.h"
#include "engine/search/path.h"

namespace airlane {

// World units and seconds. The defaults suit metres.
struct ChaserOptions {
  // The chaser asks again once the target has moved from the last goal by more
  // than `least_move`, and also by more than `share_of_distance` of its
  // distance from the agent.
  double least_move = 1;
  double share_of_distance = 0.1;

  double least_seconds = 0.25;  // Between two requests.
};

// One thread at a time.
class Chaser {
 public:
  // Each request is a copy of `pattern`, with a new start and goal, and with
  // the agent's velocity if it asks for a curve.
  explicit Chaser(PathRequest pattern, const ChaserOptions& options = {})
      : request_(std::move(pattern)), options_(options) {}

  // Call it on each tick. The first call always gives a request.
  std::optional<PathRequest> Update(const Vec3& position, const Vec3& velocity,
                                    const Vec3& target, double seconds) {
    seconds_since_request_ += seconds;
    const bool has_drifted = HasDrifted(
        glm::distance(request_.goal, target), glm::distance(position, target),
        options_.least_move, options_.share_of_distance);
    if (seconds_since_request_ < options_.least_seconds ||
        (has_asked_ && !has_drifted)) {
      return std::nullopt;
    }
    has_asked_ = true;
    seconds_since_request_ = 0;
    request_.start = position;
    request_.goal = target;
    if (request_.curve) request_.curve->velocity = velocity;
    return request_;
  }

  // Makes the chaser ask again even if the target stays, as when a path has
  // failed or the follower is stuck.
  void AskAgain() { has_asked_ = false; }

 private:
  PathRequest request_;
  ChaserOptions options_;
  bool has_asked_ = false;
  double seconds_since_request_ = kInfinity;
};

}  // namespace airlane
