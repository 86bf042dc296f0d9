#include "engine/search/path.h"

namespace airlane {

absl::string_view ToString(PathStatus status) {
  switch (status) {
    case PathStatus::kComplete:
      return "complete";
    case PathStatus::kPartial:
      return "partial";
    case PathStatus::kUnreachable:
      return "unreachable";
    case PathStatus::kBudgetExhausted:
      return "budget_exhausted";
    case PathStatus::kStartBlocked:
      return "start_blocked";
    case PathStatus::kGoalBlocked:
      return "goal_blocked";
    case PathStatus::kOutOfBounds:
      return "out_of_bounds";
    case PathStatus::kSuperseded:
      return "superseded";
    case PathStatus::kInvalid:
      break;
  }
  return "invalid";
}

absl::string_view ToString(PathLeg::Kind kind) {
  constexpr absl::string_view kNames[] = {"fly", "land", "walk", "take_off"};
  return kNames[static_cast<size_t>(kind)];
}

absl::string_view ToString(Failure::End end) {
  constexpr absl::string_view kNames[] = {"none", "start", "goal", "via"};
  return kNames[static_cast<size_t>(end)];
}

absl::string_view ToString(Failure::Cause cause) {
  constexpr absl::string_view kNames[] = {"level", "bounds", "obstacle", "zone",
                                          "altitude"};
  return kNames[static_cast<size_t>(cause)];
}

}  // namespace airlane
