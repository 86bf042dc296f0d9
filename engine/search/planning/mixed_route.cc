#include "engine/search/planning/mixed_route.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"
#include "engine/search/ends/diagnosis.h"
#include "engine/search/ends/end_finder.h"
#include "engine/search/walking/feet.h"
#include "engine/search/walking/mixed_graph.h"

namespace airlane {
namespace {

using Kind = PathLeg::Kind;
using State = CorridorSearch::State;

constexpr absl::string_view kNoRoom =
    "neither in free air nor on ground that the walker can stand on";

// A walk shorter than this many voxels is left out. The adjacent landing or
// take-off then slants by that distance.
constexpr double kLeastWalk = 2 * kInset;

// The heuristic is unweighted. An overestimate would make the search accept an
// expensive take-off too readily.
constexpr SearchCost kMixedCost = {.straight_weight = 1,
                                   .landmark_weight = 0,
                                   .winding_weight = 0,
                                   .raise_weights_after = 0,
                                   .prefers_large_boxes = false};

struct MixedEnd {
  Place place;  // Its box is a slab if the end is on the ground.
  Vec3 point{0};
  bool moved = false;
};

class MixedRoute {
 public:
  MixedRoute(const MixedContext& context, const PathRequest& request)
      : context_(context),
        grid_(context.snapshot.map().grid()),
        barriers_{context.snapshot, request.ignore, request.forbidden_zones},
        request_(request) {}

  absl::StatusOr<Path> Run(CorridorSearch& search) && {
    const std::optional<MixedEnd> start = Locate(request_.start);
    if (!start) return Blocked(Failure::End::kStart, request_.start);
    const std::optional<MixedEnd> goal = Locate(request_.goal);
    if (!goal) return Blocked(Failure::End::kGoal, request_.goal);
    path_.start_snapped = start->moved;
    path_.goal_snapped = goal->moved;

    MixedGraph graph(grid_, context_.air, context_.ground, request_.mixed_costs,
                     goal->place);
    search.Begin(&context_.air, start->place, Target{goal->place}, kMixedCost,
                 {&graph, &graph});
    AIRLANE_ASSIGN_OR_RETURN(const State state,
                             search.Continue(budget(), context_.interrupt));
    path_.expansions = search.expansions();
    if (state == State::kSearching) return OutOfBudget();
    if (state == State::kExhausted) {
      path_.status = PathStatus::kUnreachable;
      path_.message = "no flying and walking joins the start and the goal";
      return std::move(path_);
    }
    const std::vector<LandingSpot> spots = LandingSpotsOf(search, graph);
    AIRLANE_RETURN_IF_ERROR(Follow(*start, spots, *goal));
    if (path_.status != PathStatus::kComplete) return OutOfBudget();
    if (!spots.empty()) {
      AIRLANE_RETURN_IF_ERROR(TrySingleLocomotion(*start, *goal));
    }
    path_.length = LengthOf(path_.points);
    return std::move(path_);
  }

 private:
  uint32_t budget() const { return request_.max_expansions; }

  double radius() const { return context_.air.layer().radius(); }

  Path Blocked(Failure::End end, const Vec3& point) const {
    Path path;
    Diagnosis(barriers_, radius(), path).Blocked(end, point, {}, kNoRoom);
    return path;
  }

  // Decides whether a start or goal is on the ground or in the air. Within a
  // voxel of the ground it counts as on the ground. Higher up, it counts as in
  // the air if the creature fits there.
  std::optional<MixedEnd> Locate(const Vec3& point) const {
    const GridPoint in_grid = grid_.ToGrid(point);
    const Interrupt interrupt = context_.interrupt;
    const std::optional<Place> air = PlaceAt(context_.air.tree(), {}, in_grid);
    if (air && !context_.ground.Under(in_grid, 1, kInset)) {
      return MixedEnd{*air, point};
    }
    const auto on_foot = [](const Feet& feet) {
      return MixedEnd{{feet.footing.point, feet.footing.stance.slab().box},
                      feet.point,
                      feet.moved};
    };
    if (const auto feet =
            LocateFeet(barriers_, context_.ground, point, 0, interrupt)) {
      return on_foot(*feet);
    }
    const double snap = request_.snap_distance;
    const std::optional<Feet> feet =
        LocateFeet(barriers_, context_.ground, point, snap, interrupt);
    const AltitudeBand any_altitude;
    const std::optional<PathEnd> flying =
        EndFinder(barriers_, context_.air, any_altitude, radius(), snap,
                  interrupt)
            .Find(point);
    if (flying && (!feet || glm::distance(flying->point, point) <
                                glm::distance(feet->point, point))) {
      return MixedEnd{flying->place, flying->point, flying->snapped};
    }
    return feet ? std::optional(on_foot(*feet)) : std::nullopt;
  }

  static std::vector<LandingSpot> LandingSpotsOf(const CorridorSearch& search,
                                                 const MixedGraph& graph) {
    std::vector<LandingSpot> spots;
    std::optional<Place> later;
    search.TraceBack(
        search.Foremost(), [&](const Box& cell, const GridPoint& entry) {
          if (later && later->box.is_slab() != cell.is_slab()) {
            spots.push_back(
                graph.LandingSpotBetween(cell, later->box, later->point));
          }
          later = Place{entry, cell};
        });
    std::reverse(spots.begin(), spots.end());
    return spots;
  }

  absl::Status Follow(const MixedEnd& start,
                      const std::vector<LandingSpot>& spots,
                      const MixedEnd& goal) {
    path_.status = PathStatus::kComplete;
    path_.points = {start.point};
    bool on_foot = start.place.box.is_slab();
    for (const LandingSpot& spot : spots) {
      const Vec3 feet = grid_.ToWorld(spot.footing.point);
      const Vec3 hover = grid_.ToWorld(spot.hover);
      if (!on_foot || !IsAt(feet)) {
        AIRLANE_RETURN_IF_ERROR(GoTo(on_foot ? feet : hover, on_foot));
      }
      AddLeg(on_foot ? Kind::kTakeOff : Kind::kLand,
             {path_.points.back(), on_foot ? hover : feet});
      on_foot = !on_foot;
    }
    if (on_foot && !spots.empty() && IsAt(goal.point)) {
      path_.points.back() = goal.point;
      return absl::OkStatus();
    }
    return GoTo(goal.point, on_foot);
  }

  // The search's costs are approximate, so it may have landed or taken off
  // where only flying, or only walking, is cheaper. This tries that too.
  absl::Status TrySingleLocomotion(const MixedEnd& start,
                                   const MixedEnd& goal) {
    const bool on_foot = start.place.box.is_slab();
    if (on_foot != goal.place.box.is_slab() || path_.expansions == budget()) {
      return absl::OkStatus();
    }
    AIRLANE_ASSIGN_OR_RETURN(const Path leg,
                             Find(start.point, goal.point, on_foot));
    path_.expansions += leg.expansions;
    const MixedCosts& costs = request_.mixed_costs;
    if (leg.status == PathStatus::kComplete &&
        leg.length * (on_foot ? costs.walk : costs.fly) < path_.cost) {
      path_.points = {start.point};
      path_.legs.clear();
      path_.cost = 0;
      AddLeg(on_foot ? Kind::kWalk : Kind::kFly, leg.points);
    }
    return absl::OkStatus();
  }

  // Finds one leg. It gets at least one expansion, since a budget of 0 means
  // "no limit".
  absl::StatusOr<Path> Find(const Vec3& from, const Vec3& to,
                            bool on_foot) const {
    return (on_foot ? context_.walk : context_.fly)(
        {.start = from,
         .goal = to,
         .snap_distance = 0,
         .max_expansions = std::max(budget() - path_.expansions, 1U),
         .ignore = request_.ignore,
         .forbidden_zones = request_.forbidden_zones});
  }

  bool IsAt(const Vec3& point) const {
    return glm::distance(point, path_.points.back()) <
           kLeastWalk * grid_.voxel_size();
  }

  // Appends a leg to `end`. The search has shown that one exists, so only the
  // budget can make this fail.
  absl::Status GoTo(const Vec3& end, bool on_foot) {
    if (path_.status != PathStatus::kComplete) return absl::OkStatus();
    const uint32_t left = budget() - path_.expansions;
    AIRLANE_ASSIGN_OR_RETURN(const Path leg,
                             Find(path_.points.back(), end, on_foot));
    path_.expansions += std::min(leg.expansions, left);
    if (leg.expansions > left || leg.status == PathStatus::kBudgetExhausted) {
      path_.status = PathStatus::kBudgetExhausted;
    } else if (leg.status != PathStatus::kComplete) {
      return absl::InternalError(
          absl::StrCat("a leg failed; please report this: ", leg.message));
    } else {
      AddLeg(on_foot ? Kind::kWalk : Kind::kFly, leg.points);
    }
    return absl::OkStatus();
  }

  void AddLeg(Kind kind, const std::vector<Vec3>& points) {
    const MixedCosts& costs = request_.mixed_costs;
    const auto first = static_cast<uint32_t>(path_.points.size() - 1);
    path_.points.insert(path_.points.end(), points.begin() + 1, points.end());
    path_.legs.push_back(
        {kind, first, static_cast<uint32_t>(path_.points.size() - 1)});
    path_.cost +=
        LengthOf(points) * (kind == Kind::kWalk ? costs.walk : costs.fly) +
        (kind == Kind::kTakeOff ? costs.take_off : 0);
  }

  Path OutOfBudget() const {
    return {.status = PathStatus::kBudgetExhausted,
            .start_snapped = path_.start_snapped,
            .goal_snapped = path_.goal_snapped,
            .message = BudgetSpentMessage(budget()),
            .expansions = path_.expansions};
  }

  const MixedContext& context_;
  const Grid& grid_;
  const Barriers barriers_;
  const PathRequest& request_;
  Path path_;
};

}  // namespace

absl::StatusOr<Path> FindMixedRoute(const MixedContext& context,
                                    const PathRequest& request,
                                    CorridorSearch& search) {
  return MixedRoute(context, request).Run(search);
}

}  // namespace airlane
