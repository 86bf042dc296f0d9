#include "engine/curve/lead_in.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "engine/base/limits.h"

namespace airlane {
namespace {

// Allows for rounding errors, and for chords being shorter than their arcs.
constexpr double kSafetyFactor = 1.001;

constexpr size_t kAimsTried = 3;

LeadIn Brake(const Heading& heading, double speed, double to_speed,
             const FlightLimits& limits) {
  LeadIn lead{{{heading.point}}, heading, to_speed};
  if (to_speed < speed) {
    const double distance =
        (speed * speed - to_speed * to_speed) / (2 * limits.max_acceleration);
    lead.exit.point += heading.direction * (kSafetyFactor * distance + kInset);
    lead.track.push_back({lead.exit.point});
  }
  lead.track.back().stop = to_speed == 0;
  return lead;
}

// Appends an arc of up to half a circle that turns towards `side`. `forward`
// and `sideways` are the cosine and the sine of its angle.
void Veer(const GridPoint& side, double forward, double sideways, double radius,
          LeadIn& lead) {
  const Heading from = lead.exit;
  lead.exit = {
      from.point + (from.direction * sideways + side * (1 - forward)) * radius,
      from.direction * forward + side * sideways};
  Line samples;
  SampleArc(from, lead.exit, samples);
  Extend(lead.track, samples, 1 / radius);
}

// The turn radius at the lead-in's exit. Nothing if the circle is larger or
// farther away than any map extends, since it is then not worth sampling.
std::optional<double> RadiusFor(const LeadIn& lead,
                                const FlightLimits& limits) {
  const double radius =
      std::max(kSafetyFactor * limits.RadiusAt(lead.speed), kMaxArcError);
  return std::max(radius, MaxComponent(glm::abs(lead.exit.point))) <=
                 limits::kVoxelsPerAxis
             ? std::optional(radius)
             : std::nullopt;
}

// Turns the lead-in until it points at `aim`. Returns false if the aim is
// inside the turning circle.
bool TurnTo(const GridPoint& aim, const FlightLimits& limits, LeadIn& lead) {
  if (lead.speed == 0) {
    lead.exit.direction = UnitOrZero(aim - lead.exit.point);
    return true;
  }
  const GridPoint offset = aim - lead.exit.point;
  const double x = glm::dot(offset, lead.exit.direction);
  const GridPoint off_line = offset - lead.exit.direction * x;
  const double y = glm::length(off_line);
  const bool in_line = y <= 1e-4 * std::abs(x);
  if (in_line && x > 0) return true;
  const std::optional<double> radius = RadiusFor(lead, limits);
  if (!radius) return false;

  // The tangent to the aim, from the circle's centre at (0, r).
  const double r = *radius;
  const double far_squared = x * x + (y - r) * (y - r);
  if (far_squared <= r * r + kMaxArcError) return false;
  const double tangent = std::sqrt(far_squared - r * r);
  const double forward = (tangent * x - r * (y - r)) / far_squared;
  const double sideways = (r * x + tangent * (y - r)) / far_squared;
  const GridPoint side =
      y > 1e-9 * std::abs(x) ? off_line / y : Across(lead.exit.direction);
  if (sideways >= 0) {
    Veer(side, forward, sideways, r, lead);
  } else {
    Veer(side, -1, 0, r, lead);
    Veer(-side, -forward, -sideways, r, lead);
  }
  return true;
}

std::vector<double> SpeedsToTry(double speed, const FlightLimits& limits) {
  const double top = speed <= limits.max_speed ? speed : limits.max_speed;
  std::vector<double> speeds;
  for (const double share : {1.0, 0.8, 0.6, 0.4, 0.2, 0.0}) {
    const double each = top * share;
    if (speeds.empty() || each < speeds.back()) speeds.push_back(each);
  }
  return speeds;
}

// Turning on the spot takes no time, so stopping would often rank as quickest.
// But an agent that is heading roughly the right way should not stop.
bool StopsNeedlessly(const LeadIn& lead, const Heading& heading) {
  return lead.speed == 0 &&
         glm::dot(lead.exit.direction, heading.direction) > 0.25;
}

// An estimate of the time to the end of the path, using this lead-in.
double TimeOf(const LeadIn& lead, const Anchors& anchors, double speed,
              const FlightLimits& limits) {
  double time = (speed - lead.speed) / limits.max_acceleration;
  for (size_t i = 1; i < lead.track.size(); ++i) {
    if (lead.track[i].curvature == 0) continue;
    time += glm::distance(lead.track[i - 1].point, lead.track[i].point) /
            lead.speed;
  }
  double left = glm::distance(lead.exit.point, anchors[lead.aim].point);
  for (size_t i = lead.aim + 1; i < anchors.size(); ++i) {
    left += glm::distance(anchors[i - 1].point, anchors[i].point);
  }
  const double to_regain = limits.max_speed - lead.speed;
  return time + (left + to_regain * to_regain / (2 * limits.max_acceleration)) /
                    limits.max_speed;
}

}  // namespace

std::vector<LeadIn> LeadInsTo(const Anchors& anchors, const Heading& heading,
                              double speed, const FlightLimits& limits) {
  std::vector<LeadIn> leads;
  for (size_t aim = std::min<size_t>(1, anchors.size() - 1);
       aim < anchors.size() && aim <= kAimsTried; ++aim) {
    for (const double to_speed : SpeedsToTry(speed, limits)) {
      LeadIn lead = Brake(heading, speed, to_speed, limits);
      lead.aim = aim;
      if (!TurnTo(anchors[aim].point, limits, lead)) continue;
      lead.rank = {StopsNeedlessly(lead, heading),
                   TimeOf(lead, anchors, speed, limits)};
      leads.push_back(std::move(lead));
    }
    if (anchors[aim].vias > 0) break;
  }
  std::ranges::stable_sort(leads, {}, &LeadIn::rank);
  return leads;
}

std::vector<LeadIn> Evasions(const Heading& heading, double speed,
                             const FlightLimits& limits) {
  const std::vector<double> speeds = SpeedsToTry(speed, limits);
  std::vector<LeadIn> evasions = {Brake(heading, speed, speeds.back(), limits)};
  const LeadIn unbraked = Brake(heading, speed, speeds.front(), limits);
  const std::optional<double> radius = RadiusFor(unbraked, limits);
  if (!radius) return evasions;
  const GridPoint right = Across(heading.direction);
  const GridPoint up = glm::cross(heading.direction, right);
  // Turns of 90°, 53° and 23°.
  for (const auto& [forward, sideways] :
       {std::pair(0.0, 1.0), {0.6, 0.8}, {12.0 / 13, 5.0 / 13}}) {
    for (const GridPoint& side : {right, -right, up, -up, right + up,
                                  right - up, up - right, -right - up}) {
      Veer(glm::normalize(side), forward, sideways, *radius,
           evasions.emplace_back(unbraked));
    }
  }
  return evasions;
}

}  // namespace airlane
