#include "proto/wire_paths.h"

#include "engine/base/overloaded.h"
#include "engine/base/status_macros.h"
#include "engine/search/planning/request_options.h"

namespace airlane {
namespace {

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

}  // namespace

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

void ReadScalars(const v1::PathQuery& query, PathRequest& out,
                 absl::Status& /*error*/) {
  const auto& proto = *v1::PathQuery::GetReflection();
  for (size_t i = 0; const Field field : ScalarFields()) {
    const Overloaded get{
        [&](bool& value) { value = proto.GetBool(query, field); },
        [&](uint32_t& value) { value = proto.GetUInt32(query, field); },
        [&](double& value) { value = proto.GetDouble(query, field); }};
    std::visit([&](auto m) { get(out.*m); }, kScalarOptions[i++].field);
  }
}

void ToWire(const GroupRequest& group, v1::FindGroupPathsRequest& out) {
  ToWire(group.each, *out.mutable_query());
  out.mutable_query()->clear_start();
  ToWire(group.starts, *out.mutable_starts());
}

absl::StatusOr<GroupRequest> TryFromWire(
    const v1::FindGroupPathsRequest& request) {
  v1::PathQuery query = request.query();
  if (query.has_start()) {
    return absl::InvalidArgumentError(
        "a group's query takes no start; put each in starts");
  }
  query.mutable_start();
  AIRLANE_ASSIGN_OR_RETURN(PathRequest each, TryFromWire(query));
  return GroupRequest{FromWire(request.starts()), std::move(each)};
}

Path FromWire(const v1::Path& path, const v1::Revision& revision) {
  absl::StatusOr<Path> out = TryFromWire(path);
  if (!out.ok()) {
    return {.message = "the path has a kind of leg that needs a newer client"};
  }
  out->revision = revision.number();
  if (!v1::Failure::End_IsValid(path.failure().end()) ||
      !v1::Failure::Cause_IsValid(path.failure().cause())) {
    out->failure.reset();
  }
  return *std::move(out);
}

}  // namespace airlane
