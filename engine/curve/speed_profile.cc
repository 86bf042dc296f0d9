#include "engine/curve/speed_profile.h"

#include <algorithm>
#include <cmath>

namespace airlane {
namespace {

// A new sample keeps this far from the old ones, unless the agent would crawl
// without it.
constexpr double kLeastSpacing = 1.0 / 64;

// All speeds here are squared, since those change linearly with distance.

std::vector<double> SpeedCaps(const FlightLimits& limits, const Track& track) {
  std::vector<double> caps(track.size(), limits.max_speed * limits.max_speed);
  for (size_t i = 1; i < track.size(); ++i) {
    if (track[i].stop) caps[i] = 0;
    if (track[i].curvature == 0) continue;
    const double on_arc = limits.max_acceleration / track[i].curvature;
    caps[i - 1] = std::min(caps[i - 1], on_arc);
    caps[i] = std::min(caps[i], on_arc);
  }
  caps.back() = std::min(caps.back(), limits.min_speed * limits.min_speed);
  return caps;
}

}  // namespace

double MaxSquaredSpeed(double known, double length, double curvature,
                       double acceleration) {
  const double gain = 2 * length * acceleration;
  const double k = 4 * length * length * curvature * curvature;
  const double slack = (1 + k) * gain * gain - k * known * known;
  return std::max(known, (known + std::sqrt(std::max(0.0, slack))) / (1 + k));
}

std::optional<std::vector<double>> PlanSpeeds(const FlightLimits& limits,
                                              double start_speed,
                                              Track& track) {
  const double acceleration = limits.max_acceleration;
  const auto length_to = [&](size_t i) {
    return glm::distance(track[i - 1].point, track[i].point);
  };
  std::vector<double> squares = SpeedCaps(limits, track);
  // An agent may start above the maximum speed, if it can brake in a straight
  // line.
  if (track.size() > 1 && track[1].curvature == 0) squares[0] = kInfinity;
  for (size_t i = track.size() - 1; i > 0; --i) {
    squares[i - 1] = std::min(
        squares[i - 1], MaxSquaredSpeed(squares[i], length_to(i),
                                        track[i].curvature, acceleration));
  }
  if (start_speed * start_speed > squares[0] * (1 + 1e-9)) return std::nullopt;
  squares[0] = start_speed * start_speed;

  Track timed = {track.front()};
  std::vector<double> speeds = {start_speed};
  for (size_t i = 1; i < track.size(); ++i) {
    const double length = length_to(i);
    const double first = squares[i - 1];
    const double last = squares[i] = std::min(
        squares[i],
        MaxSquaredSpeed(first, length, track[i].curvature, acceleration));
    const double peak = std::min(limits.max_speed * limits.max_speed,
                                 (first + last) / 2 + acceleration * length);
    const auto insert = [&](double along, double square) {
      const GridPoint& from = track[i - 1].point;
      timed.push_back({from + (track[i].point - from) * (along / length)});
      speeds.push_back(std::sqrt(square));
    };
    if (track[i].curvature == 0 && peak >= std::max(first, last)) {
      const double rise = (peak - first) / (2 * acceleration);
      const double top = std::max(kLeastSpacing, rise);
      const double drop =
          length - std::max(kLeastSpacing, (peak - last) / (2 * acceleration));
      if (drop - top > kLeastSpacing) {
        if (peak > first) insert(top, peak);
        if (peak > last) insert(drop, peak);
      } else if (peak > 4 * std::max(first, last) ||
                 std::min(rise, length - rise) > kLeastSpacing) {
        insert(std::max(rise, std::min(kLeastSpacing, length / 2)), peak);
      }
    }
    timed.push_back(track[i]);
    speeds.push_back(std::sqrt(last));
  }
  track.swap(timed);
  return speeds;
}

}  // namespace airlane
