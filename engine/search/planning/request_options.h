// The options of a PathRequest that are one number or one switch. Each row
// gives its option a check, a conversion to and from the wire, and a
// command-line flag.
//
// To add such an option:
//   1. Add the field to PathRequest, in engine/search/path.h. Its default
//      must be 0 or false, and mean that the option is not used.
//   2. Add a field of the same name and type to PathQuery, in paths.proto.
//   3. Add a row here.
//   4. Read the field where it takes effect, such as in planner.cc.
//
// An option with more parts has a row in request_plan.cc instead, and is
// listed in proto/wire_paths.h.
#pragma once

#include <array>
#include <cstdint>
#include <variant>

#include "engine/search/path.h"

namespace airlane {

// Bits, so that an option can list the kinds that take it.
enum RequestKind : uint8_t {
  kFlight = 1,
  kGroup = 2,  // Flyers that share a goal.
  kWalk = 4,
  kMixed = 8,  // Flies and walks.
};

struct ScalarOption {
  const char* name;  // That of the field, here and in the proto.

  // A number must be finite, and not negative.
  std::variant<bool PathRequest::*, uint32_t PathRequest::*,
               double PathRequest::*>
      field;

  // A request of any other kind is refused if it sets the option.
  int taken_by;

  const char* flag = nullptr;  // Null if the command has none.
  const char* help = "";

  double ValueIn(const PathRequest& request) const {
    return std::visit([&](auto member) -> double { return request.*member; },
                      field);
  }
};

inline constexpr std::array kScalarOptions = std::to_array<ScalarOption>({
    {"goal_tolerance", &PathRequest::goal_tolerance, kFlight | kGroup | kWalk,
     "--tolerance", "Stop this near the goal, once in sight of it"},
    {"max_expansions", &PathRequest::max_expansions,
     kFlight | kGroup | kWalk | kMixed, "--budget",
     "The most expansions (default: 0, all that are allowed)"},
    {"max_volumes", &PathRequest::max_volumes, kFlight, "--max-volumes",
     "The most volumes to be in (default: 0, no limit)"},
    {"allow_partial", &PathRequest::allow_partial, kFlight | kGroup | kWalk,
     "--partial", "Get as near as possible if there is no whole path"},
    {"margin", &PathRequest::margin, kFlight | kGroup, "--margin",
     "Room to keep beyond the radius, where there is some"},
    {"report_clearances", &PathRequest::report_clearances, kFlight | kGroup,
     "--clearances", "Give each segment's room beyond the radius"},
    {"links", &PathRequest::links, kFlight | kWalk | kMixed, "--links",
     "Let the path take the world's links"},
    {"trace", &PathRequest::trace, kFlight | kWalk},
});

}  // namespace airlane
