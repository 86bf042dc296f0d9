// Checks for numbers that come from outside. Each returns INVALID_ARGUMENT,
// naming `field`, for NaN, infinity, or a value beyond limits::kMagnitude.
#pragma once

#include <chrono>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "engine/geometry/vec.h"

namespace airlane {

absl::Status CheckPoint(absl::string_view field, const Vec3& point);

// Also refuses a box with no volume.
absl::Status CheckBox(absl::string_view field, const Aabb& box);

absl::Status CheckPositive(absl::string_view field, double value);
absl::Status CheckNotNegative(absl::string_view field, double value);

// For a speed, an acceleration or a time step, which must be at least
// limits::kMinRate.
absl::Status CheckRate(absl::string_view field, double value);

// For a time on a world's clock, which may be negative.
absl::Status CheckTime(absl::string_view field, double seconds);

// Accepts 1 to `most`.
absl::Status CheckCount(absl::string_view field, size_t count, size_t most);

// For a time to live or a lease, which may be zero.
absl::Status CheckLifetime(absl::string_view field,
                           std::chrono::nanoseconds life);

// Formats a number with all its digits. It uses an exponent only for magnitudes
// below 1e-15 or from 1e21 up.
std::string FormatNumber(double value);

// "x,y,z", as the command line spells a point.
std::string ToString(const Vec3& point);

}  // namespace airlane
