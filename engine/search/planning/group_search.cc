#include "engine/search/planning/group_search.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/search/flying/leg.h"
#include "engine/search/planning/shaping.h"

namespace airlane {
namespace {

// The farthest go first, so that their routes pass those who come after.
std::vector<std::pair<double, size_t>> OrderOf(const std::vector<Vec3>& starts,
                                               const Vec3& goal) {
  std::vector<std::pair<double, size_t>> order;
  order.reserve(starts.size());
  for (const Vec3& start : starts) {
    const double squared = LengthSquared(start - goal);
    order.emplace_back(std::isnan(squared) ? 0 : -squared, order.size());
  }
  std::sort(order.begin(), order.end());
  return order;
}

// Fills in an empty path. Fails only if interrupted.
absl::Status FindMember(const LegSetting& setting, const PathRequest& request,
                        RouteFinder& finder, Line& line, Path& path) {
  if (setting.interrupt()) return absl::CancelledError("search interrupted");
  if (const absl::Status wrong = CheckPoint("start", request.start);
      !wrong.ok()) {
    path.message = std::string(wrong.message());
    return absl::OkStatus();
  }
  AIRLANE_RETURN_IF_ERROR(FindLeg(setting, request, finder, line, path));
  if (path.points.empty() || !AsksForShaping(request)) return absl::OkStatus();
  const auto find = [&](const PathRequest& leg) {
    return FindLeg(setting, leg, finder, line);
  };
  return ShapePath(setting, request, find, path);
}

}  // namespace

absl::StatusOr<std::vector<Path>> FindMembers(const Snapshot& snapshot,
                                              const RequestPlan& plan,
                                              const std::vector<Vec3>& starts,
                                              RouteFinder& finder, Line& line,
                                              Interrupt interrupt) {
  auto began = std::chrono::steady_clock::now();
  PathRequest request = plan.request();
  AIRLANE_ASSIGN_OR_RETURN(
      const ViewPtr view,
      snapshot.ViewFor({plan.layer(), request.ignore, request.forbidden_zones},
                       interrupt));
  const Tolls tolls(snapshot, {});
  Group shared;
  const LegSetting setting{snapshot, *view, tolls, interrupt, &shared};

  std::vector<Path> paths(starts.size());
  for (const auto& [rank, member] : OrderOf(starts, request.goal)) {
    Path& path = paths[member];
    request.start = starts[member];
    AIRLANE_RETURN_IF_ERROR(FindMember(setting, request, finder, line, path));
    const auto now = std::chrono::steady_clock::now();
    path.revision = snapshot.revision();
    path.search_time = now - std::exchange(began, now);
  }
  return paths;
}

}  // namespace airlane
