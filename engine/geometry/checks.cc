#include "engine/geometry/checks.h"

#include <array>
#include <charconv>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"

namespace airlane {
namespace {

bool InRange(double value) { return std::abs(value) <= limits::kMagnitude; }

}  // namespace

absl::Status CheckPoint(absl::string_view field, const Vec3& point) {
  if (InRange(point.x) && InRange(point.y) && InRange(point.z)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      field, " must be finite and within ", FormatNumber(limits::kMagnitude),
      " of zero, but is ", ToString(point)));
}

absl::Status CheckBox(absl::string_view field, const Aabb& box) {
  AIRLANE_RETURN_IF_ERROR(
      CheckPoint(absl::StrCat("the low corner of ", field), box.lo));
  AIRLANE_RETURN_IF_ERROR(
      CheckPoint(absl::StrCat("the high corner of ", field), box.hi));
  if (MinComponent(box.size()) > 0) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the low corner of ", field, " (", ToString(box.lo),
                   ") must be below the high corner (", ToString(box.hi),
                   ") on every axis"));
}

absl::Status CheckPositive(absl::string_view field, double value) {
  if (value > 0 && InRange(value)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      field, " must be positive and at most ", FormatNumber(limits::kMagnitude),
      ", but is ", FormatNumber(value)));
}

absl::Status CheckNotNegative(absl::string_view field, double value) {
  if (value >= 0 && InRange(value)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      field, " must be from 0 to ", FormatNumber(limits::kMagnitude),
      ", but is ", FormatNumber(value)));
}

absl::Status CheckRate(absl::string_view field, double value) {
  if (value > 0 && value < limits::kMinRate) {
    return absl::InvalidArgumentError(
        absl::StrCat(field, " must be at least ", limits::kMinRate));
  }
  return CheckPositive(field, value);
}

absl::Status CheckTime(absl::string_view field, double seconds) {
  if (std::abs(seconds) <= limits::kMagnitude) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(field, " must be within ", FormatNumber(limits::kMagnitude),
                   " seconds of 0, but is ", FormatNumber(seconds)));
}

absl::Status CheckCount(absl::string_view field, size_t count, size_t most) {
  if (count >= 1 && count <= most) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(field, " must be from 1 to ", most, ", but is ", count));
}

absl::Status CheckLifetime(absl::string_view field,
                           std::chrono::nanoseconds life) {
  if (life.count() >= 0 && life <= limits::kMaxLifetime) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      field, " must be from 0 to ", limits::kMaxLifetime.count() / 24,
      " days, but is ",
      FormatNumber(std::chrono::duration<double>(life).count()), " seconds"));
}

std::string FormatNumber(double value) {
  const double size = std::abs(value);
  std::array<char, 64> text{};
  const auto format = size >= 1e-15 && size < 1e21 ? std::chars_format::fixed
                                                   : std::chars_format::general;
  return {
      text.data(),
      std::to_chars(text.data(), text.data() + text.size(), value, format).ptr};
}

std::string ToString(const Vec3& point) {
  return absl::StrFormat("%.9g,%.9g,%.9g", point.x, point.y, point.z);
}

}  // namespace airlane
