#include "engine/search/timing/timed_route.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"
#include "engine/search/ends/diagnosis.h"
#include "engine/search/planning/request_airspace.h"
#include "engine/search/timing/safe_intervals.h"
#include "engine/world/rebuild.h"

namespace airlane {
namespace {

// How many resting bodies may be tried as obstacles.
constexpr int kMostDetours = 4;

// A detour is not worth its rebuild unless the delay is this share of the
// flight.
constexpr double kLongDelay = 0.25;

double ArrivalOf(const Path& path) {
  return path.status == PathStatus::kComplete ? path.times.back() : kInfinity;
}

// Gives the plain path its times, and returns the first body that it would have
// met at full speed.
absl::StatusOr<std::optional<Encounter>> Time(const LegContext& context,
                                              const PathRequest& request,
                                              Path& path) {
  const Departure departure = request.departure.value_or(Departure());
  const Hazards hazards = HazardsOf(context.snapshot, request);
  path.times = {departure.time};
  for (size_t i = 1; i < path.points.size(); ++i) {
    path.times.push_back(path.times.back() +
                         glm::distance(path.points[i - 1], path.points[i]) /
                             departure.speed);
  }
  const std::optional<Encounter> first =
      hazards.FirstAlong(path.points, path.times);
  if (!first) return first;
  if (first->time <= departure.time) {
    BlameBody(*first->body, PathStatus::kStartBlocked, path);
    DropPoints(path);
    return std::nullopt;
  }

  AIRLANE_RETURN_IF_ERROR(
      WithAirspace(context, request, path, [&](const Airspace& airspace) {
        const uint32_t budget =
            request.max_expansions -
            std::min(request.max_expansions, path.expansions);
        TimedWay way =
            FindSafeWay(airspace, hazards, path, departure, *first, budget);
        path.expansions += way.expansions;
        path.points = std::move(way.points);
        path.times = std::move(way.times);
        path.via_indices = std::move(way.via_indices);
        Line line;
        for (const Vec3& point : path.points) {
          line.push_back(airspace.map().grid().ToGrid(point));
        }
        Measure(airspace, request, line, path);
        if (way.blocker == nullptr) return;
        const bool is_spent = way.expansions >= budget;
        BlameBody(
            *way.blocker,
            is_spent ? PathStatus::kBudgetExhausted : PathStatus::kUnreachable,
            path);
        if (is_spent) {
          path.message =
              BudgetSpentMessage(request.max_expansions) + ": " + path.message;
        }
        if (request.allow_partial) {
          path.status = PathStatus::kPartial;
        } else {
          DropPoints(path);
        }
      }));
  return first;
}

// Null if the body is too large to be an obstacle.
absl::StatusOr<SnapshotPtr> WithBodyAsObstacle(const Snapshot& snapshot,
                                               const Encounter& met,
                                               double margin,
                                               Interrupt interrupt) {
  const Timetable& timetable = *met.body->timetable;
  const Solid solid = timetable.SolidAt(met.own_time());
  const Grid& grid = snapshot.map().grid();
  // No other obstacle's name has a space in it.
  Obstacle obstacle{"body " + met.body->name, "", solid, solid,
                    margin + timetable.precision() + grid.voxel_size() / 16};
  for (const Layer& layer : snapshot.map().layers()) {
    if (!CheckObstacleSize(grid, layer, PropOf(obstacle)).ok()) return nullptr;
  }
  if (!CheckFootprint(snapshot.map(), PropOf(obstacle)).ok()) return nullptr;
  Contents contents = snapshot.contents();
  contents.obstacles.Put(std::move(obstacle));
  size_t chunks = 0;
  return snapshot.Next(contents, chunks, interrupt);
}

}  // namespace

Hazards HazardsOf(const Snapshot& snapshot, const PathRequest& request) {
  const Map& map = snapshot.map();
  const Departure departure = request.departure.value_or(Departure());
  const double radius = request.radius.value_or(map.layers().front().radius());
  return {snapshot.contents().schedules,
          request.ignore,
          {radius + departure.margin + kInset * map.grid().voxel_size(),
           departure.time_margin},
          /*is_for_search=*/true};
}

void BlameBody(const ScheduledBody& body, PathStatus status, Path& path) {
  const bool is_at_start = status == PathStatus::kStartBlocked;
  path.status = status;
  path.failure = {is_at_start ? Failure::End::kStart : Failure::End::kNone,
                  Failure::Cause::kBody, body.name};
  path.message = is_at_start
                     ? absl::StrCat("the start is too near body \"", body.name,
                                    "\" at the time of departure")
                     : absl::StrCat("no time was found to get past body \"",
                                    body.name, "\"");
}

absl::StatusOr<Path> FindTimedRoute(const LegContext& context,
                                    const PathRequest& request,
                                    FindPlainPathIn find) {
  AIRLANE_ASSIGN_OR_RETURN(Path best, find(context.snapshot, request));
  if (best.points.empty()) return best;
  const Departure departure = request.departure.value_or(Departure());
  const double soon_enough =
      departure.time + (1 + kLongDelay) * best.length / departure.speed;
  AIRLANE_ASSIGN_OR_RETURN(std::optional<Encounter> met,
                           Time(context, request, best));

  SnapshotPtr world;
  for (int i = 0;
       i < kMostDetours && met && ArrivalOf(best) > soon_enough &&
       met->body->timetable->RestsUntil(met->own_time()) > met->own_time();
       ++i) {
    AIRLANE_ASSIGN_OR_RETURN(
        world, WithBodyAsObstacle(world != nullptr ? *world : context.snapshot,
                                  *met, departure.margin, context.interrupt));
    if (world == nullptr) break;
    AIRLANE_ASSIGN_OR_RETURN(Path detour, find(*world, request));
    if (detour.status != PathStatus::kComplete ||
        detour.start_snapped != best.start_snapped ||
        detour.goal_snapped != best.goal_snapped) {
      break;
    }
    AIRLANE_ASSIGN_OR_RETURN(met, Time(context, request, detour));
    best.expansions = detour.expansions += best.expansions;
    if (ArrivalOf(detour) < ArrivalOf(best)) best = std::move(detour);
  }
  return best;
}

}  // namespace airlane
