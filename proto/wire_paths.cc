#include <algorithm>
#include <array>

#include "engine/base/overloaded.h"
#include "engine/base/status_macros.h"
#include "engine/search/planning/request_options.h"
#include "proto/wire_access.h"

namespace airlane {
namespace {

// In the order of PathStatus.
constexpr std::array<v1::PathStatus, kPathStatusCount> kWireStatuses = {
    v1::PATH_STATUS_COMPLETE,      v1::PATH_STATUS_PARTIAL,
    v1::PATH_STATUS_UNREACHABLE,   v1::PATH_STATUS_BUDGET_EXHAUSTED,
    v1::PATH_STATUS_START_BLOCKED, v1::PATH_STATUS_GOAL_BLOCKED,
    v1::PATH_STATUS_OUT_OF_BOUNDS, v1::PATH_STATUS_SUPERSEDED,
    v1::PATH_STATUS_INVALID};

using Field = const google::protobuf::FieldDescriptor*;

// The proto's field for each of kScalarOptions.
const std::vector<Field>& ScalarFields() {
  static const auto& fields = *new std::vector<Field>([] {
    std::vector<Field> found;
    found.reserve(kScalarOptions.size());
    for (const ScalarOption& option : kScalarOptions) {
      found.push_back(
          v1::PathQuery::descriptor()->FindFieldByName(option.name));
      GOOGLE_CHECK(found.back() != nullptr)
          << "PathQuery lacks " << option.name;
    }
    return found;
  }());
  return fields;
}

void WriteScalars(const PathRequest& request, v1::PathQuery& out) {
  const auto& proto = *v1::PathQuery::GetReflection();
  for (size_t i = 0; const Field field : ScalarFields()) {
    const Overloaded set{
        [&](bool value) { proto.SetBool(&out, field, value); },
        [&](uint32_t value) { proto.SetUInt32(&out, field, value); },
        [&](double value) { proto.SetDouble(&out, field, value); }};
    std::visit([&](auto m) { set(request.*m); }, kScalarOptions[i++].field);
  }
}

void ReadScalars(const v1::PathQuery& query, PathRequest& out) {
  const auto& proto = *v1::PathQuery::GetReflection();
  for (size_t i = 0; const Field field : ScalarFields()) {
    const Overloaded get{
        [&](bool& value) { value = proto.GetBool(query, field); },
        [&](uint32_t& value) { value = proto.GetUInt32(query, field); },
        [&](double& value) { value = proto.GetDouble(query, field); }};
    std::visit([&](auto m) { get(out.*m); }, kScalarOptions[i++].field);
  }
}

// Failure::End and Failure::Cause have the same values as the proto's enums.
void WriteFailure(const Failure& failure, v1::Failure& out) {
  out.set_end(static_cast<v1::Failure::End>(failure.end));
  out.set_cause(static_cast<v1::Failure::Cause>(failure.cause));
  out.set_name(failure.name);
  if (!failure.bounds.empty()) ToWire(failure.bounds, *out.mutable_bounds());
}

// Returns nullopt for an end or a cause that only a newer server knows.
std::optional<Failure> ReadFailure(const v1::Failure& failure) {
  if (!v1::Failure::End_IsValid(failure.end()) ||
      !v1::Failure::Cause_IsValid(failure.cause())) {
    return std::nullopt;
  }
  return Failure{static_cast<Failure::End>(failure.end()),
                 static_cast<Failure::Cause>(failure.cause()), failure.name(),
                 failure.has_bounds() ? FromWire(failure.bounds()) : Aabb()};
}

// A cast converts these enums. The proto's kinds of leg are numbered one
// higher.
static_assert(static_cast<int>(Locomotion::kWalk) == v1::LOCOMOTION_WALK &&
              static_cast<int>(Locomotion::kMixed) == v1::LOCOMOTION_MIXED);
static_assert(
    static_cast<int>(PathLeg::Kind::kFly) + 1 == v1::PathLeg::KIND_FLY &&
    static_cast<int>(PathLeg::Kind::kLand) + 1 == v1::PathLeg::KIND_LAND &&
    static_cast<int>(PathLeg::Kind::kWalk) + 1 == v1::PathLeg::KIND_WALK &&
    static_cast<int>(PathLeg::Kind::kTakeOff) + 1 ==
        v1::PathLeg::KIND_TAKE_OFF);

void WriteWalking(const PathRequest& request, v1::PathQuery& out) {
  out.set_locomotion(static_cast<v1::Locomotion>(request.locomotion));
  WriteChoice(request.walker, out);
  if (request.mixed_costs == MixedCosts()) return;
  v1::MixedCosts& costs = *out.mutable_mixed_costs();
  costs.set_fly(request.mixed_costs.fly);
  costs.set_walk(request.mixed_costs.walk);
  costs.set_take_off(request.mixed_costs.take_off);
}

absl::Status ReadWalking(const v1::PathQuery& query, PathRequest& out) {
  if (!v1::Locomotion_IsValid(query.locomotion())) {
    return Missing("a locomotion that this server knows");
  }
  out.locomotion = static_cast<Locomotion>(query.locomotion());
  out.walker = ReadChoice(query.walker());
  const v1::MixedCosts& costs = query.mixed_costs();
  out.mixed_costs = {costs.has_fly() ? costs.fly() : 1,
                     costs.has_walk() ? costs.walk() : 1, costs.take_off()};
  return absl::OkStatus();
}

void WriteLegs(const Path& path, v1::Path& out) {
  for (const PathLeg& leg : path.legs) {
    v1::PathLeg& each = *out.add_legs();
    each.set_kind(
        static_cast<v1::PathLeg::Kind>(static_cast<int>(leg.kind) + 1));
    each.set_first(leg.first);
    each.set_last(leg.last);
  }
}

void ReadLegs(const v1::Path& path, Path& out) {
  for (const v1::PathLeg& leg : path.legs()) {
    if (leg.kind() < v1::PathLeg::KIND_FLY ||
        leg.kind() > v1::PathLeg::KIND_TAKE_OFF) {
      out = {.message = "the path has a kind of leg that needs a newer client"};
      return;
    }
    out.legs.push_back(
        {static_cast<PathLeg::Kind>(leg.kind() - 1), leg.first(), leg.last()});
  }
}

}  // namespace

void ToWire(const Ignore& ignore, v1::Ignore& out) {
  ToWire(ignore.names, *out.mutable_names());
  ToWire(ignore.tags, *out.mutable_tags());
}

Ignore FromWire(const v1::Ignore& ignore) {
  return {{ignore.names().begin(), ignore.names().end()},
          {ignore.tags().begin(), ignore.tags().end()}};
}

v1::PathStatus ToWire(PathStatus status) {
  return kWireStatuses[static_cast<size_t>(status)];
}

PathStatus FromWire(v1::PathStatus status) {
  const auto* known = std::ranges::find(kWireStatuses, status);
  return known == kWireStatuses.end()
             ? PathStatus::kInvalid
             : static_cast<PathStatus>(known - kWireStatuses.begin());
}

void ToWire(const PathRequest& request, v1::PathQuery& out) {
  ToWire(request.start, *out.mutable_start());
  ToWire(request.goal, *out.mutable_goal());
  WriteAccess(request, out);
  WriteSnap(request.snap_distance, out);
  WriteScalars(request, out);
  for (const ZoneCost& cost : request.zone_costs) {
    v1::ZoneCost& each = *out.add_zone_costs();
    each.set_tag(EscapeName(cost.tag));
    each.set_multiplier(cost.multiplier);
  }
  ToWire(request.other_goals, *out.mutable_other_goals());
  ToWire(request.via, *out.mutable_via());
  if (request.curve) ToWire(*request.curve, *out.mutable_curve());
  if (request.search != SearchOptions()) {
    ToWire(request.search, *out.mutable_search());
  }
  WriteWalking(request, out);
  ToWire(request.earlier_path, *out.mutable_earlier_path());
}

absl::StatusOr<PathRequest> FromWire(const v1::PathQuery& query) {
  if (!query.has_start()) return Missing("start");
  if (!query.has_goal()) return Missing("goal");
  PathRequest request{.start = FromWire(query.start()),
                      .goal = FromWire(query.goal()),
                      .snap_distance = ReadSnap(query),
                      .other_goals = FromWire(query.other_goals()),
                      .via = FromWire(query.via()),
                      .earlier_path = FromWire(query.earlier_path())};
  for (const v1::ZoneCost& cost : query.zone_costs()) {
    request.zone_costs.push_back({cost.tag(), cost.multiplier()});
  }
  if (query.has_curve()) request.curve = FromWire(query.curve());
  if (query.has_search()) {
    AIRLANE_ASSIGN_OR_RETURN(request.search, FromWire(query.search()));
  }
  ReadAccess(query, request);
  ReadScalars(query, request);
  AIRLANE_RETURN_IF_ERROR(ReadWalking(query, request));
  return request;
}

void ToWire(const GroupRequest& group, v1::FindGroupPathsRequest& out) {
  ToWire(group.each, *out.mutable_query());
  out.mutable_query()->clear_start();
  ToWire(group.starts, *out.mutable_starts());
}

absl::StatusOr<GroupRequest> FromWire(
    const v1::FindGroupPathsRequest& request) {
  v1::PathQuery query = request.query();
  if (query.has_start()) {
    return absl::InvalidArgumentError(
        "a group's query takes no start; put each in starts");
  }
  query.mutable_start();
  AIRLANE_ASSIGN_OR_RETURN(PathRequest each, FromWire(query));
  return GroupRequest{FromWire(request.starts()), std::move(each)};
}

void ToWire(const Path& path, v1::Path& out) {
  out.set_status(ToWire(path.status));
  ToWire(path.points, *out.mutable_points());
  out.set_length(path.length);
  out.set_start_snapped(path.start_snapped);
  out.set_goal_snapped(path.goal_snapped);
  if (!path.message.empty()) out.set_message(path.message);
  out.set_expansions(path.expansions);
  ToWire(path.search_time, *out.mutable_search_time());
  out.set_cost(path.cost);
  out.set_goal_index(path.goal_index);
  out.mutable_via_indices()->Assign(path.via_indices.begin(),
                                    path.via_indices.end());
  out.mutable_clearances()->Assign(path.clearances.begin(),
                                   path.clearances.end());
  if (path.curve) ToWire(*path.curve, *out.mutable_curve());
  if (path.trace) ToWire(*path.trace, *out.mutable_trace());
  WriteLegs(path, out);
  out.set_reused(path.reused);
  if (path.failure) WriteFailure(*path.failure, *out.mutable_failure());
}

Path FromWire(const v1::Path& path, const v1::Revision& revision) {
  Path out{
      .status = FromWire(path.status()),
      .points = FromWire(path.points()),
      .length = path.length(),
      .start_snapped = path.start_snapped(),
      .goal_snapped = path.goal_snapped(),
      .message = path.message(),
      .expansions = path.expansions(),
      .revision = revision.number(),
      .search_time = FromWire(path.search_time()),
      .cost = path.cost(),
      .goal_index = path.goal_index(),
      .via_indices = {path.via_indices().begin(), path.via_indices().end()},
      .clearances = {path.clearances().begin(), path.clearances().end()},
      .reused = path.reused()};
  if (path.has_curve()) out.curve = FromWire(path.curve());
  if (path.has_trace()) out.trace = FromWire(path.trace());
  ReadLegs(path, out);
  if (path.has_failure()) out.failure = ReadFailure(path.failure());
  return out;
}

void ToWire(const Route& route, v1::Route& out) {
  ToWire(route.points, *out.mutable_points());
  WriteAccess(route, out);
}

Route FromWire(const v1::Route& route) {
  Route out{FromWire(route.points())};
  ReadAccess(route, out);
  return out;
}

void ToWire(const Blockage& blockage, v1::Blockage& out) {
  out.set_segment(static_cast<uint32_t>(blockage.segment));
  out.set_obstacle(blockage.obstacle);
  out.set_zone(blockage.zone);
}

Blockage FromWire(const v1::Blockage& blockage) {
  return {blockage.segment(), blockage.obstacle(), blockage.zone()};
}

}  // namespace airlane
