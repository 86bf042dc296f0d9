#include "engine/search/aircraft/aircraft_route.h"

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"
#include "engine/curve/describe.h"
#include "engine/curve/speed_profile.h"
#include "engine/search/aircraft/finishing.h"
#include "engine/search/aircraft/heading_search.h"
#include "engine/search/aircraft/holding.h"
#include "engine/search/ends/diagnosis.h"
#include "engine/search/ends/tolerance.h"
#include "engine/search/planning/request_airspace.h"
#include "engine/search/timing/timed_route.h"
#include "engine/world/altitude.h"

namespace airlane {
namespace {

// What one step counts as in a request's budget. It takes about as long.
constexpr uint32_t kExpansionsPerStep = 24;

// The most steps of a search that only looks for a better answer, or for the
// limit to blame.
constexpr uint32_t kSideSearchSteps = 600;

PathRequest WithoutCurve(PathRequest request) {
  request.curve.reset();
  request.departure.reset();
  request.earlier_path.clear();
  request.report_clearances = false;
  return request;
}

// Replaces a plain path by a curve.
class AircraftRoute {
 public:
  AircraftRoute(const Airspace& airspace, const PathRequest& request,
                FindPathFn find_plain, Path& path)
      : airspace_(airspace),
        request_(request),
        curve_(request.curve.value_or(CurveRequest())),
        find_plain_(find_plain),
        path_(path),
        grid_(airspace.map().grid()),
        limits_(FlightLimits::For(curve_, voxel())),
        hazards_(HazardsOf(airspace.barriers.snapshot, request)),
        airframe_(AirframeFor(limits_)),
        way_{airframe_, airspace} {}

  void Run() {
    const Tolerance tolerance{airspace_.map(), request_.goal_tolerance,
                              request_.goal, request_.goal};
    const auto is_near_goal = [&](const GridPoint& point) {
      return tolerance.IsMetAt(grid_.ToWorld(point));
    };
    const auto find_route = [&](const GridPoint& from, const GridPoint& to) {
      return RouteBetween(from, to);
    };
    Mission mission{Start(),     Legs(),       std::nullopt,
                    curve_.hold, is_near_goal, find_route};
    if (curve_.arrive_heading && path_.status == PathStatus::kComplete) {
      mission.arrive_heading =
          GridPoint(glm::normalize(*curve_.arrive_heading));
    }

    Sortie sortie = Search(way_, mission, StepsLeft());
    if (sortie.outcome == Sortie::Outcome::kNoWay) {
      TryTrueShapes(mission, sortie);
    }
    if (sortie.outcome != Sortie::Outcome::kArrived) {
      Explain(sortie.outcome, mission);
    }
    Flight& flight = sortie.flight;
    Straighten(way_, flight);
    if (request_.departure) {
      MissBodies(mission, sortie.outcome == Sortie::Outcome::kArrived, flight);
    }
    const std::string breach = BreachAt(mission.start);
    if (path_.status != PathStatus::kComplete &&
        path_.status != PathStatus::kPartial) {
      if (!request_.allow_partial ||
          path_.status == PathStatus::kStartBlocked) {
        return DropPoints(path_);
      }
      path_.status = PathStatus::kPartial;
    }
    Store(flight, breach);
  }

 private:
  double voxel() const { return grid_.voxel_size(); }

  Airframe AirframeFor(const FlightLimits& limits) const {
    const double cruise = std::max(
        limits.min_speed, request_.departure.value_or(Departure()).speed);
    return {limits.In(voxel()), cruise / voxel(),
            Axes(airspace_.map().level().up).Raise(PlanPoint(0), 1),
            MaxComponent(grid_.bounds().size()) / voxel()};
  }

  FlightState Start() const {
    double speed = glm::length(curve_.velocity) / voxel();
    // The length of a velocity is seldom exactly the speed that it was made
    // from.
    if (std::abs(speed - airframe_.cruise()) < 1e-9 * speed) {
      speed = airframe_.cruise();
    }
    return {{grid_.ToGrid(path_.points.front()),
             GridPoint(UnitOrZero(curve_.velocity))},
            speed,
            request_.departure.value_or(Departure()).time};
  }

  std::vector<Line> Legs() const {
    std::vector<Line> legs(1);
    for (uint32_t i = 0; i < path_.points.size(); ++i) {
      const GridPoint point = grid_.ToGrid(path_.points[i]);
      legs.back().push_back(point);
      legs.insert(legs.end(),
                  static_cast<size_t>(std::ranges::count(path_.via_indices, i)),
                  {point});
    }
    return legs;
  }

  Line RouteBetween(const GridPoint& from, const GridPoint& to) const {
    const std::vector<Vec3> ends =
        InWorld(airspace_.map(), request_.altitude, {from, to});
    const Path path = find_plain_({.start = ends[0],
                                   .goal = ends[1],
                                   .radius = request_.radius,
                                   .snap_distance = 0,
                                   .max_expansions = request_.max_expansions,
                                   .ignore = request_.ignore,
                                   .forbidden_zones = request_.forbidden_zones,
                                   .altitude = request_.altitude})
                          .value_or(Path());
    Line line;
    for (const Vec3& point : path.points) line.push_back(grid_.ToGrid(point));
    return line;
  }

  uint32_t StepsLeft() const {
    return std::max(1U, (request_.max_expansions -
                         std::min(request_.max_expansions, path_.expansions)) /
                            kExpansionsPerStep);
  }

  Sortie Search(const Clearway& way, const Mission& mission,
                uint32_t most_steps) {
    Sortie sortie = SearchHeadings(way, mission, most_steps);
    path_.expansions =
        std::min(request_.max_expansions,
                 path_.expansions + sortie.steps * kExpansionsPerStep);
    return sortie;
  }

  // An aircraft that is boxed in by voxels may yet graze past the exact shapes.
  // Those are unknown in a tile that is not loaded.
  void TryTrueShapes(const Mission& mission, Sortie& sortie) {
    const Map& map = airspace_.map();
    if (airspace_.trusts_true_shapes || sortie.steps > kSideSearchSteps ||
        !Sweeper::CanJudge(map) || !map.tiling().empty()) {
      return;
    }
    Airspace exact = airspace_;
    exact.trusts_true_shapes = true;
    Sortie grazing = Search({airframe_, exact}, mission,
                            std::min(StepsLeft(), kSideSearchSteps));
    if (grazing.outcome == Sortie::Outcome::kArrived) {
      sortie = std::move(grazing);
    }
  }

  void BlameLimit(const std::string& limit, Failure::End end,
                  std::string message) {
    path_.status = PathStatus::kUnreachable;
    path_.failure = {end, Failure::Cause::kLimit, limit};
    path_.message = std::move(message);
  }

  // The limit without which a short search succeeds, or else the one that sets
  // the width of the turns.
  std::string LimitInTheWay(Mission mission) const {
    if (std::exchange(mission.arrive_heading, std::nullopt) &&
        SearchHeadings(way_, mission, kSideSearchSteps).outcome ==
            Sortie::Outcome::kArrived) {
      return "arrive_heading";
    }
    FlightLimits agile = limits_;
    agile.climb_angle = agile.dive_angle = 90;
    if (agile != limits_) {
      const Airframe airframe = AirframeFor(agile);
      const Sortie sortie =
          SearchHeadings({airframe, airspace_}, mission, kSideSearchSteps);
      const FlightState steepest =
          std::ranges::max(sortie.flight, {}, [&](const FlightState& state) {
            return airframe_.ExcessPitch(state.direction);
          });
      if (sortie.outcome == Sortie::Outcome::kArrived) {
        return PitchLimitFor(steepest);
      }
    }
    const double fastest =
        std::max(mission.start.speed, airframe_.cruise()) * voxel();
    return limits_.RadiusAt(fastest) > 1.001 * limits_.turn_radius
               ? "max_acceleration"
               : "turn_radius";
  }

  std::string PitchLimitFor(const FlightState& state) const {
    return glm::dot(state.direction, airframe_.up()) > 0 ? "climb_angle"
                                                         : "dive_angle";
  }

  void Explain(Sortie::Outcome outcome, const Mission& mission) {
    using Outcome = Sortie::Outcome;
    const std::string limit = LimitInTheWay(mission);
    const char* what = outcome == Outcome::kNoWayOn
                           ? "no arrival leaves room to circle afterwards"
                       : outcome == Outcome::kNoApproach
                           ? "no approach to the goal was found"
                           : "no curve was found";
    const bool is_at_goal =
        outcome == Outcome::kNoWayOn || outcome == Outcome::kNoApproach;
    BlameLimit(limit, is_at_goal ? Failure::End::kGoal : Failure::End::kNone,
               absl::StrCat(what, " within the aircraft's ", limit,
                            ", though a flyer that can hover has a route"));
    if (outcome != Outcome::kOutOfSteps) return;
    path_.status = PathStatus::kBudgetExhausted;
    path_.message = absl::StrCat(BudgetSpentMessage(request_.max_expansions),
                                 ": ", path_.message);
  }

  // A start that is already beyond a limit cannot give a complete path.
  std::string BreachAt(const FlightState& start) {
    const bool is_too_fast =
        start.speed * voxel() > limits_.max_speed * (1 + 1e-9);
    if (!is_too_fast &&
        (start.speed == 0 || airframe_.ExcessPitch(start.direction) <= 0)) {
      return "";
    }
    const std::string limit = is_too_fast ? "max_speed" : PitchLimitFor(start);
    BlameLimit(
        limit, Failure::End::kStart,
        absl::StrCat("the aircraft's velocity at the start is beyond its ",
                     limit));
    return path_.message;
  }

  // If that cannot be done, it cuts the flight off before the first body.
  void MissBodies(const Mission& mission, bool has_arrived, Flight& flight) {
    const Clearway timed = way_.With(&hazards_);
    const TimedPoint start{path_.points.front(), mission.start.time};
    if (const auto met = hazards_.FirstOn(start, start)) {
      return BlameBody(*met->body, PathStatus::kStartBlocked, path_);
    }
    const std::optional<Encounter> met = timed.FirstEncounter(flight);
    if (!met) return;

    Flight circled = flight;
    const bool can_wait = WaitByCircling(timed, circled);
    if (has_arrived) {
      Sortie round =
          Search(timed, mission,
                 std::min(StepsLeft(), (can_wait ? 1 : 8) * kSideSearchSteps));
      if (round.outcome == Sortie::Outcome::kArrived &&
          !(can_wait && circled.back().time < round.flight.back().time)) {
        flight = std::move(round.flight);
        return;
      }
    }
    if (can_wait) {
      flight = std::move(circled);
    } else {
      flight.resize(met->segment + 1);
      BlameBody(*met->body, PathStatus::kUnreachable, path_);
    }
  }

  // Adds the way on to a holding circle, and notes where its parts start.
  void Hold(const FlightState& from, FlightPlan& plan, Flight& samples,
            Curve& indices) {
    WayOn on = FindHoldingCircle(
        way_.With(request_.departure ? &hazards_ : nullptr), from);
    path_.expansions =
        std::min(request_.max_expansions,
                 path_.expansions + on.steps * kExpansionsPerStep);
    on.flight.front().vias = 0;
    const auto append = [&](std::span<const FlightState> flight) {
      const Flight more = SamplesOf(flight, airframe_.radius());
      const FlightPlan part = PlanOf(more);
      samples.insert(samples.end(), more.begin() + 1, more.end());
      plan.track.insert(plan.track.end(), part.track.begin() + 1,
                        part.track.end());
      plan.speeds.insert(plan.speeds.end(), part.speeds.begin() + 1,
                         part.speeds.end());
    };
    indices.arrival = static_cast<uint32_t>(plan.track.size() - 1);
    const std::span<const FlightState> all = on.flight;
    append(all.first(on.circle.value_or(all.size() - 1) + 1));
    if (!on.circle) return;
    indices.circle = static_cast<uint32_t>(plan.track.size() - 1);
    append(all.subspan(*on.circle));
  }

  void Store(const Flight& flight, const std::string& breach) {
    Flight samples = SamplesOf(flight, airframe_.radius());
    FlightPlan plan = PlanOf(samples);
    // With no times to keep, it flies as fast as its limits allow.
    if (!request_.departure) {
      if (auto speeds = PlanSpeeds(limits_.In(voxel()), samples.front().speed,
                                   plan.track)) {
        plan.speeds = *std::move(speeds);
      }
    }
    const size_t arrival = plan.track.size() - 1;
    Curve indices;
    if (curve_.hold) {
      FlightState last = flight.back();
      last.speed = plan.speeds.back();
      if (std::abs(last.speed - airframe_.cruise()) < 1e-9 * last.speed) {
        last.speed = airframe_.cruise();
      }
      Hold(last, plan, samples, indices);
    }
    if (plan.track.size() == 1) {
      plan.track.push_back({.point = samples.front().point,
                            .direction = samples.front().direction});
      plan.speeds.push_back(plan.speeds.front());
      samples.push_back(samples.front());
    }
    plan.breach = breach;
    Curve& curve = path_.curve.emplace(Describe(airspace_.map(), curve_, plan));
    curve.arrival = indices.arrival;
    curve.circle = indices.circle;
    for (size_t i = 0; request_.departure && i < samples.size(); ++i) {
      path_.times.push_back(samples[i].time);
      curve.times[i] = samples[i].time - samples.front().time;
    }
    StorePoints(plan.track, arrival);
  }

  // The ends and the via points keep their exact coordinates.
  void StorePoints(const Track& track, size_t arrival) {
    Polyline flown(track);
    const Line& line = flown.line;
    std::vector<uint32_t>& via_indices = flown.via_indices;
    std::vector<Vec3> points =
        InWorld(airspace_.map(), request_.altitude, line);
    const auto restore = [&](size_t index, const Vec3& exact) {
      if (glm::distance(points[index], exact) < kRounding * voxel()) {
        points[index] = exact;
      }
    };
    restore(arrival, path_.points.back());
    for (size_t i = 0; i < via_indices.size(); ++i) {
      restore(via_indices[i], path_.points[path_.via_indices[i]]);
    }
    points.front() = path_.points.front();
    if (line.size() == 2 && line[0] == line[1]) points.back() = points.front();
    path_.points = std::move(points);
    path_.via_indices = std::move(via_indices);
    Measure(airspace_, request_, line, path_);
  }

  const Airspace& airspace_;
  const PathRequest& request_;
  const CurveRequest curve_;
  FindPathFn find_plain_;
  Path& path_;
  const Grid& grid_;
  const FlightLimits limits_;  // In world units.
  const Hazards hazards_;
  const Airframe airframe_;
  const Clearway way_;
};

}  // namespace

absl::StatusOr<Path> FindAircraftRoute(const LegContext& context,
                                       const PathRequest& request,
                                       FindPathFn find_plain) {
  // Each goal gets a search of its own, but the via points are all in that one.
  PathRequest to_each_goal = request;
  to_each_goal.via.clear();
  const double snap_reach =
      SnapReach(context.snapshot.map(), context.view.layer().radius(),
                request.snap_distance);
  return FindMultiLegPath(
      to_each_goal, snap_reach, [&](PathRequest each) -> absl::StatusOr<Path> {
        each.via = request.via;
        AIRLANE_ASSIGN_OR_RETURN(Path path, find_plain(WithoutCurve(each)));
        if (path.points.empty()) return path;
        AIRLANE_RETURN_IF_ERROR(
            WithAirspace(context, each, path, [&](const Airspace& airspace) {
              AircraftRoute(airspace, each, find_plain, path).Run();
            }));
        return path;
      });
}

}  // namespace airlane
