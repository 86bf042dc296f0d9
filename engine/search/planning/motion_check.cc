#include "engine/search/planning/motion_check.h"

#include "absl/strings/str_format.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/angles.h"
#include "engine/geometry/checks.h"
#include "engine/surface/plan.h"

namespace airlane {
namespace {

absl::Status CheckRange(absl::string_view field, double value, double least,
                        double most) {
  if (value >= least && value <= most) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "%s must be from %s to %s, but is %s", field, FormatNumber(least),
      FormatNumber(most), FormatNumber(value)));
}

absl::Status CheckCurve(const CurveRequest& curve, const FlightLimits& flight) {
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("min_speed", flight.min_speed));
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("turn_radius", flight.turn_radius));
  AIRLANE_RETURN_IF_ERROR(CheckPositive("max_speed", flight.max_speed));
  AIRLANE_RETURN_IF_ERROR(
      CheckPositive("max_acceleration", flight.max_acceleration));
  AIRLANE_RETURN_IF_ERROR(CheckPositive("gravity", curve.gravity.value_or(1)));
  if (std::min(flight.max_speed, flight.max_acceleration) < limits::kMinRate) {
    return absl::InvalidArgumentError(
        absl::StrFormat("max_speed and max_acceleration must be at least %s",
                        FormatNumber(limits::kMinRate)));
  }
  if (flight.min_speed > flight.max_speed) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "min_speed, %s, is above max_speed, %s", FormatNumber(flight.min_speed),
        FormatNumber(flight.max_speed)));
  }
  return CheckPoint("velocity", curve.velocity);
}

absl::Status CheckAircraft(const PathRequest& request,
                           const CurveRequest& curve,
                           const FlightLimits& flight, int up) {
  if (!request.is_for_aircraft()) {
    return curve.climb_angle || curve.dive_angle || curve.arrive_heading ||
                   curve.hold
               ? absl::InvalidArgumentError(
                     "climb_angle, dive_angle, arrive_heading and hold are for "
                     "an "
                     "aircraft, which has a min_speed")
               : absl::OkStatus();
  }
  if (request.links) {
    return absl::InvalidArgumentError("an aircraft cannot take links");
  }
  AIRLANE_RETURN_IF_ERROR(CheckRate("min_speed", flight.min_speed));
  AIRLANE_RETURN_IF_ERROR(CheckRange("climb_angle", flight.climb_angle, 0, 90));
  AIRLANE_RETURN_IF_ERROR(CheckRange("dive_angle", flight.dive_angle, 0, 90));
  if (!curve.arrive_heading) return absl::OkStatus();
  AIRLANE_RETURN_IF_ERROR(CheckPoint("arrive_heading", *curve.arrive_heading));
  if (glm::length(*curve.arrive_heading) < limits::kMinRate) {
    return absl::InvalidArgumentError("arrive_heading must not be zero");
  }
  const double rise = glm::normalize(*curve.arrive_heading)[up];
  const double steepest = rise > 0 ? flight.climb_angle : flight.dive_angle;
  if (std::abs(rise) > Angle::Of(steepest * kDegree).sine + 1e-9) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "arrive_heading is steeper than the %s of %s degrees",
        rise > 0 ? "climb_angle" : "dive_angle", FormatNumber(steepest)));
  }
  return absl::OkStatus();
}

absl::Status CheckDeparture(const PathRequest& request,
                            const Departure& departure,
                            const FlightLimits& flight) {
  if (request.links) {
    return absl::InvalidArgumentError("a timed path cannot take links");
  }
  if (request.curve && !request.is_for_aircraft()) {
    return absl::InvalidArgumentError(
        "a timed path cannot have a curve, unless that has a min_speed");
  }
  AIRLANE_RETURN_IF_ERROR(CheckTime("the departure's time", departure.time));
  AIRLANE_RETURN_IF_ERROR(
      CheckNotNegative("the departure's margin", departure.margin));
  AIRLANE_RETURN_IF_ERROR(
      CheckRange("time_margin", departure.time_margin, 0, limits::kTimeMargin));
  if (!request.curve) {
    return CheckRate("the departure's speed", departure.speed);
  }
  return departure.speed == 0
             ? absl::OkStatus()
             : CheckRange(
                   "the departure's speed, which min_speed and max_speed "
                   "limit,",
                   departure.speed, flight.min_speed, flight.max_speed);
}

}  // namespace

absl::Status CheckMotion(const Map& map, const PathRequest& request) {
  FlightLimits flight;
  if (request.curve) {
    flight = FlightLimits::For(*request.curve, map.grid().voxel_size());
    AIRLANE_RETURN_IF_ERROR(CheckCurve(*request.curve, flight));
    AIRLANE_RETURN_IF_ERROR(CheckAircraft(request, *request.curve, flight,
                                          Axes(map.level().up).up()));
  }
  return request.departure ? CheckDeparture(request, *request.departure, flight)
                           : absl::OkStatus();
}

}  // namespace airlane
