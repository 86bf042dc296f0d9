// Trigonometry that gives the same bits on every processor, which the standard
// library's does not. Angles are in radians. Errors are below 1e-13.
#pragma once

#include <cmath>
#include <numbers>

namespace airlane {

inline constexpr double kDegree = std::numbers::pi / 180;

struct Angle {
  // For up to a whole turn either way.
  static Angle Of(double radians) {
    constexpr int kHalvings = 4;
    const double x = radians / (1 << kHalvings);
    Angle angle{1, 1};
    for (int n = 14; n > 0; n -= 2) {
      angle.cosine = 1 - angle.cosine * x * x / (n * (n - 1));
      angle.sine = 1 - angle.sine * x * x / (n * (n + 1));
    }
    angle.sine *= x;
    for (int i = 0; i < kHalvings; ++i) {
      angle = {1 - 2 * angle.sine * angle.sine, 2 * angle.sine * angle.cosine};
    }
    return angle;
  }

  double cosine;
  double sine;
};

// As std::atan2().
inline double ArcTangent(double y, double x) {
  if (x < 0) return (y < 0 ? -1 : 1) * std::numbers::pi - ArcTangent(y, -x);
  if (y == 0) return 0;
  constexpr int kHalvings = 4;
  for (int i = 0; i < kHalvings; ++i) x += std::sqrt(x * x + y * y);
  const double t = y / x;
  double sum = 0;
  for (int n = 15; n > 0; n -= 2) sum = 1.0 / n - sum * t * t;
  return sum * t * (1 << kHalvings);
}

}  // namespace airlane
