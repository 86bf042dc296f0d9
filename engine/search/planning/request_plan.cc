#include "engine/search/planning/request_plan.h"

#include "absl/strings/str_format.h"
#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/search/planning/access_check.h"
#include "engine/search/planning/motion_check.h"

namespace airlane {
namespace {

absl::Status CheckFactor(absl::string_view field, double value, double least) {
  if (value >= least && value <= limits::kMultiplier) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat(
      "%s must be from %s to %s, but is %s", field, FormatNumber(least),
      FormatNumber(limits::kMultiplier), FormatNumber(value)));
}

absl::Status CheckPoints(absl::string_view field,
                         const std::vector<Vec3>& points, size_t most) {
  AIRLANE_RETURN_IF_ERROR(CheckLength(field, points.size(), most));
  for (const Vec3& point : points) {
    if (CheckPoint(field, point).ok()) continue;
    return CheckPoint(absl::StrCat("each point of ", field), point);
  }
  return absl::OkStatus();
}

absl::Status CheckPlaces(const PathRequest& request) {
  AIRLANE_RETURN_IF_ERROR(CheckPoint("start", request.start));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("goal", request.goal));
  AIRLANE_RETURN_IF_ERROR(
      CheckPoints("other_goals", request.other_goals, limits::kGoals - 1));
  AIRLANE_RETURN_IF_ERROR(CheckPoints("via", request.via, limits::kViaPoints));
  if (request.earlier_path.size() == 1) {
    return absl::InvalidArgumentError("earlier_path needs two or more points");
  }
  AIRLANE_RETURN_IF_ERROR(CheckPoints("earlier_path", request.earlier_path,
                                      limits::kEarlierPoints));
  return CheckSnap(request.snap_distance);
}

absl::Status CheckCosts(const PathRequest& request) {
  AIRLANE_RETURN_IF_ERROR(
      CheckLength("zone_costs", request.zone_costs.size(), limits::kZoneRules));
  for (const ZoneCost& cost : request.zone_costs) {
    AIRLANE_RETURN_IF_ERROR(CheckName("a zone's tag", cost.tag));
    AIRLANE_RETURN_IF_ERROR(
        CheckFactor("a zone's multiplier", cost.multiplier, 1));
  }
  AIRLANE_RETURN_IF_ERROR(CheckLength(
      "forbidden_links", request.forbidden_links.size(), limits::kZoneRules));
  for (const std::string& tag : request.forbidden_links) {
    AIRLANE_RETURN_IF_ERROR(CheckName("a link's tag", tag));
  }
  const MixedCosts& costs = request.mixed_costs;
  AIRLANE_RETURN_IF_ERROR(CheckFactor("the cost of flying", costs.fly, 1));
  AIRLANE_RETURN_IF_ERROR(CheckFactor("the cost of walking", costs.walk, 1));
  AIRLANE_RETURN_IF_ERROR(
      CheckNotNegative("the cost of taking off", costs.take_off));
  AIRLANE_RETURN_IF_ERROR(
      CheckFactor("weight", request.search.weight.value_or(1), 0));
  return CheckFactor("large_cell_bias", request.search.large_cell_bias, 0);
}

struct AnyValue {
  template <typename T>
  operator T() const;  // NOLINT(google-explicit-constructor)
};

// The most values with which a struct can be initialised.
template <typename Struct, typename... Values>
constexpr size_t FieldCount() {
  if constexpr (requires { Struct{Values()..., AnyValue()}; }) {
    return FieldCount<Struct, Values..., AnyValue>();
  }
  return sizeof...(Values);
}

absl::Status Unsupported(RequestKind kind, absl::string_view option) {
  const char* name = kind == kFlight  ? "flight"
                     : kind == kGroup ? "group"
                     : kind == kWalk  ? "walk"
                                      : "mixed route";
  return absl::InvalidArgumentError(
      absl::StrFormat("a %s cannot have %s", name, option));
}

// The options that request_options.h does not list, because they are more than
// one number or switch.
absl::Status CheckCompoundOptions(const PathRequest& request,
                                  RequestKind kind) {
  // A new field of PathRequest fails to compile here. If it is one number or
  // switch, give it a row in request_options.h. Otherwise give it a row below,
  // and raise this count.
  constexpr size_t kOtherFields = 18;
  static_assert(FieldCount<PathRequest>() ==
                kScalarOptions.size() + kOtherFields);

  struct Option {
    bool is_set;
    const char* phrase;
    int taken_by;
  };
  const SearchOptions& search = request.search;
  // Every kind takes start, goal, radius, snap_distance, ignore,
  // forbidden_zones.
  for (const Option& option :
       {Option{request.locomotion != Locomotion::kFly,
               "walkers, which have distance fields", kWalk | kMixed},
        {request.walker != WalkerChoice(), "a walker", kWalk | kMixed},
        {request.mixed_costs != MixedCosts(), "mixed_costs", kMixed},
        {!request.forbidden_links.empty(), "forbidden_links",
         kFlight | kWalk | kMixed},
        {request.curve.has_value(), "a curve", kFlight},
        {request.departure.has_value(), "a departure", kFlight},
        {request.altitude.is_limited(), "an altitude band", kFlight | kGroup},
        {!request.zone_costs.empty(), "zone_costs", kFlight},
        {!request.via.empty(), "via points", kFlight | kWalk | kMixed},
        {!request.other_goals.empty(), "other_goals", kFlight | kWalk | kMixed},
        {!request.earlier_path.empty(), "an earlier_path",
         kFlight | kWalk | kMixed},
        {search != SearchOptions(), "search options", kFlight | kWalk},
        {search.graph != Graph::kBoxes, "another graph", kFlight},
        {search.waypoints != Waypoints::kFaces, "other waypoints", kFlight},
        {search.smoothing != Smoothing::kFull, "other smoothing", kFlight}}) {
    if (option.is_set && (option.taken_by & kind) == 0) {
      return Unsupported(kind, option.phrase);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckScalarOptions(const PathRequest& request, RequestKind kind) {
  for (const ScalarOption& option : kScalarOptions) {
    const double value = option.ValueIn(request);
    if (value == 0) continue;
    AIRLANE_RETURN_IF_ERROR(CheckNotNegative(option.name, value));
    if ((option.taken_by & kind) == 0) return Unsupported(kind, option.name);
  }
  return absl::OkStatus();
}

absl::StatusOr<size_t> WalkerFor(const Map& map, const PathRequest& request) {
  WalkerChoice choice = request.walker;
  if (request.locomotion == Locomotion::kWalk && request.radius) {
    AIRLANE_RETURN_IF_ERROR(CheckNotNegative("radius", *request.radius));
    AIRLANE_RETURN_IF_ERROR(
        CheckNotNegative("a walker's radius", choice.radius));
    choice.radius = std::max(choice.radius, *request.radius);
  }
  return ChooseWalker(map.walkers(), choice);
}

}  // namespace

absl::StatusOr<RequestPlan> RequestPlan::Parse(const Map& map,
                                               const PathRequest& request,
                                               uint32_t max_expansions) {
  const RequestKind kind = request.locomotion == Locomotion::kFly    ? kFlight
                           : request.locomotion == Locomotion::kWalk ? kWalk
                                                                     : kMixed;
  RequestPlan plan(request, kind);
  AIRLANE_RETURN_IF_ERROR(plan.Resolve(map, max_expansions));
  return plan;
}

absl::StatusOr<RequestPlan> RequestPlan::Parse(const Map& map,
                                               const GroupRequest& group,
                                               uint32_t max_expansions) {
  AIRLANE_RETURN_IF_ERROR(
      CheckLength("starts", group.starts.size(), limits::kPathsPerBatch));
  RequestPlan plan(group.each, kGroup);
  plan.request_.start = Vec3(0);  // Each member's own is checked in its turn.
  AIRLANE_RETURN_IF_ERROR(plan.Resolve(map, max_expansions));
  return plan;
}

absl::Status RequestPlan::Resolve(const Map& map, uint32_t max_expansions) {
  AIRLANE_RETURN_IF_ERROR(CheckCompoundOptions(request_, kind_));
  AIRLANE_RETURN_IF_ERROR(CheckScalarOptions(request_, kind_));
  AIRLANE_RETURN_IF_ERROR(CheckPlaces(request_));
  AIRLANE_RETURN_IF_ERROR(CheckCosts(request_));
  AIRLANE_RETURN_IF_ERROR(CheckMotion(map, request_));
  AIRLANE_RETURN_IF_ERROR(
      CheckRestrictions(map, request_.forbidden_zones, request_.altitude));
  AIRLANE_ASSIGN_OR_RETURN(
      layer_, CheckAgent(map, kind_ == kWalk ? std::nullopt : request_.radius,
                         request_.ignore));
  if (kind_ == kWalk || kind_ == kMixed) {
    AIRLANE_ASSIGN_OR_RETURN(walker_, WalkerFor(map, request_));
  }
  uint32_t& budget = request_.max_expansions;
  if (budget == 0 || budget > max_expansions) budget = max_expansions;
  return absl::OkStatus();
}

}  // namespace airlane
