// Steers an agent along a path. It uses no network and no map.
//
//   PathFollower follower = PathFollower::Create({.max_speed = 8}).value();
//   follower.Follow(path);
//   each tick:
//     const Steering steering = follower.Steer(position, velocity, seconds);
//     velocity = steering.velocity;
//     position += velocity * seconds;
//
// It takes only velocities from which the agent could brake to a stop within
// the path's clearances. So an agent that flies as it is told stays within
// them, and is slower where they are small: ask for a margin.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "client/sdk/course.h"
#include "engine/agents/progress_watch.h"
#include "engine/search/path.h"

namespace airlane {

// World units and seconds. The defaults suit metres. All must be positive.
struct FollowerOptions {
  double max_speed = 5;
  double max_acceleration = 10;

  // How near to come to the end, and to each via point.
  double arrival_distance = 0.1;

  // How far beyond the clearance the agent may be before it is off course.
  double off_course_distance = 0.1;

  // The agent counts as stuck once it has made almost no progress for this
  // long, plus the time that it would take to turn back. A new path does not
  // restart that time.
  double stuck_seconds = 2;

  // Stands in for the clearances of a path that has none. Paths graze corners,
  // so the agent may then be this far into its radius.
  double assumed_clearance = 0.01;
};

enum class FollowState : uint8_t {
  kIdle,  // The agent has no path, and brakes.
  kFollowing,
  kArrived,  // At the path's end, and slow enough to stop there.

  // In these two states the follower still steers for the path, but the game
  // should ask for a new one. Off course, nothing says that the way back is
  // clear.
  kStuck,
  kOffCourse,
};

struct Steering {
  Vec3 velocity{0};      // Fly this for the step.
  Vec3 acceleration{0};  // The acceleration that gives that velocity.
  Vec3 aim{0};           // The point of the path that it heads for.
  double distance_left = 0;
  FollowState state = FollowState::kIdle;
};

// One thread at a time.
class PathFollower {
 public:
  // Fails with INVALID_ARGUMENT, naming the option.
  static absl::StatusOr<PathFollower> Create(const FollowerOptions& options);

  // Replaces any earlier path, with no jump in velocity. If the agent has flown
  // on since it asked, it crosses to the new path within the clearances of
  // both. A path without points makes the follower idle. For a curve, the
  // follower keeps to its speeds.
  void Follow(const Path& path);

  // With a position or a velocity that is not finite, it says off course and
  // gives no velocity.
  Steering Steer(const Vec3& position, const Vec3& velocity, double seconds);

  // How many via points the agent has still to pass.
  size_t vias_left() const { return vias_.size(); }

 private:
  explicit PathFollower(const FollowerOptions& options) : options_(options) {}

  // These count one step at that speed, before braking starts.
  double StoppingDistance(double speed, double seconds) const;
  double SpeedToStopWithin(double distance, double seconds) const;

  Course::Nearest Locate(const Vec3& position, double look_ahead);
  double AimFrom(const Vec3& position, double look_ahead) const;
  Vec3 Wish(const Vec3& position, const Vec3& velocity, double aim,
            double seconds) const;
  FollowState StateAt(const Course::Nearest& nearest, bool has_arrived,
                      double speed, double seconds);

  // The stretch of the course within `distance` of the agent. If the agent is
  // near the start of the path, it includes the whole way back along the
  // earlier path.
  Course::Window Around(double distance) const;
  double next_stop() const {
    return vias_.empty() ? course_.length() : vias_.back();
  }

  FollowerOptions options_;

  // It starts with the way back along the earlier path, if there was one.
  Course course_;
  double path_start_ = 0;
  std::vector<double> vias_;  // The next is last.
  double leg_start_ =
      0;  // The last via point passed, or else the path's start.

  double progress_ = 0;
  double off_path_ = 0;
  std::optional<Vec3> last_position_;
  std::optional<double> last_gained_;  // On this path.
  ProgressWatch watch_;
  double turn_back_seconds_ = 0;
};

}  // namespace airlane
