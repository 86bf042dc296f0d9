// The manoeuvres that an aircraft can fly: straight lines and circular arcs in
// any plane, each tangent to the one before. Nothing here knows of walls.
//
// Lengths are in voxels. An aircraft that is faster than its cruising speed
// brakes with whatever acceleration its turn leaves, and a slower one speeds up
// likewise. So it never needs a wider turn than it does now.
#pragma once

#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "engine/curve/curve.h"
#include "engine/curve/track.h"
#include "engine/geometry/angles.h"

namespace airlane {

// The end of a piece of flight, which is a line or at most a quarter circle.
struct FlightState : Heading {
  double speed = 0;
  double time = 0;
  double flown = 0;      // The distance since the start.
  double curvature = 0;  // Of the piece.
  uint32_t vias = 0;     // How many via points this is.
};

// The first state is the start.
using Flight = std::vector<FlightState>;

// The state halfway along a piece.
FlightState Halfway(const FlightState& from, const FlightState& to,
                    const Heading& middle);

// Immutable.
class Airframe {
 public:
  // `up` is a unit vector, and no turn can be wider than `room`.
  Airframe(const FlightLimits& limits, double cruise, const GridPoint& up,
           double room);

  const GridPoint& up() const { return up_; }
  double cruise() const { return cruise_; }
  double radius() const { return RadiusAt(cruise_); }
  double step() const {
    return step_;
  }  // The length of the pieces that searches try.
  double RadiusAt(double speed) const;

  // The horizontal unit vector to one side of a direction.
  GridPoint SideOf(const GridPoint& direction) const;

  // The nearest direction that is safely within the climb and dive angles.
  GridPoint WithinPitch(const GridPoint& direction) const;

  // How far the direction is beyond those angles, as a sine. Not positive
  // within them.
  double ExcessPitch(const GridPoint& direction) const;

  // Whether the whole piece is within those angles, or no steeper than its
  // start.
  bool KeepsPitch(const FlightState& from, const FlightState& to) const;

  // The least length of a flight that gains that much height.
  double LengthToRise(double height) const;

  // The state at the end of a piece.
  FlightState After(const FlightState& from, const Heading& to,
                    double curvature) const;

  // One step that turns towards a direction, as far as a step can.
  FlightState StepTowards(const FlightState& from,
                          const GridPoint& direction) const;

  // The steps straight on, and to eight sides. The level ones come first.
  void ForEachStep(const FlightState& from,
                   absl::FunctionRef<void(const FlightState&)> visit) const;

  // These add to a flight that is not empty. One that returns false has found
  // no way, and may have added part of one.
  void FlyStraight(double length, Flight& flight) const;
  bool TurnToFace(const GridPoint& point, Flight& flight) const;
  bool FlyTo(const GridPoint& point, Flight& flight) const;
  bool FlyTo(const Heading& goal,
             Flight& flight) const;  // A Dubins curve: turn, line, turn.
  bool FlyCircle(const GridPoint& side, double radius, Flight& flight) const;

 private:
  // Up to a whole circle, towards `side`.
  struct Arc {
    GridPoint side;
    Angle angle;
    double radius;

    Heading From(const Heading& start) const {
      return {start.point +
                  (start.direction * angle.sine + side * (1 - angle.cosine)) *
                      radius,
              start.direction * angle.cosine + side * angle.sine};
    }
  };

  // Nothing if the point is inside the turning circle.
  std::optional<Arc> ArcToFace(const Heading& from, const GridPoint& point,
                               double radius) const;
  void Fly(Arc arc, Flight& flight) const;
  Angle StepAngleAt(double speed) const;
  FlightState Step(const FlightState& from, const GridPoint& direction) const;

  FlightLimits limits_;
  double cruise_;
  GridPoint up_;
  double room_;
  Angle climb_;
  Angle dive_;
  double step_;
  Angle step_angle_{};  // At the cruising speed.
};

}  // namespace airlane
