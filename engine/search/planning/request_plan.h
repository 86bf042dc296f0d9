// A path request that has been checked against one map. Parse() is the only way
// to get one, so the code that takes a plan has nothing left to check.
#pragma once

#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "engine/bake/map.h"
#include "engine/search/path.h"
#include "engine/search/planning/request_options.h"

namespace airlane {

// Immutable.
class RequestPlan {
 public:
  // These fail with INVALID_ARGUMENT, and name the field that is wrong or that
  // this kind of request does not take.
  static absl::StatusOr<RequestPlan> Parse(
      const Map& map, const PathRequest& request,
      uint32_t max_expansions = limits::kExpansions);
  static absl::StatusOr<RequestPlan> Parse(const Map& map,
                                           const GroupRequest& group,
                                           uint32_t max_expansions);

  // Its budget of expansions is neither 0 nor above the limit given to Parse().
  const PathRequest& request() const { return request_; }
  RequestKind kind() const { return kind_; }

  // The plan for a part of the route: `part` may differ only in its places and
  // budget, or by asking for less.
  RequestPlan With(const PathRequest& part) const {
    RequestPlan plan = *this;
    plan.request_ = part;
    return plan;
  }

  // Indices of the map's layers and walkers. Only a walk or a mixed route has a
  // walker.
  size_t layer() const { return layer_; }
  size_t walker() const { return walker_; }

 private:
  RequestPlan(PathRequest request, RequestKind kind)
      : request_(std::move(request)), kind_(kind) {}

  absl::Status Resolve(const Map& map, uint32_t max_expansions);

  PathRequest request_;
  RequestKind kind_;
  size_t layer_ = 0;
  size_t walker_ = 0;
};

// The answer to a request that is wrong.
inline Path InvalidPath(const absl::Status& why, uint64_t revision) {
  return {.message = std::string(why.message()), .revision = revision};
}

}  // namespace airlane
