#include "engine/search/path.h"

#include <algorithm>

namespace airlane {

absl::string_view ToString(PathStatus status) {
  constexpr absl::string_view kNames[] = {
      "complete",         "partial",       "unreachable",
      "budget_exhausted", "start_blocked", "goal_blocked",
      "out_of_bounds",    "superseded",    "invalid"};
  static_assert(std::size(kNames) == kPathStatusCount);
  return kNames[static_cast<size_t>(std::min(status, PathStatus::kInvalid))];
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
  constexpr absl::string_view kNames[] = {"level", "bounds",   "obstacle",
                                          "zone",  "altitude", "tile",
                                          "body",  "limit"};
  return kNames[static_cast<size_t>(cause)];
}

}  // namespace airlane
