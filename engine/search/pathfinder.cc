#include "engine/search/pathfinder.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"
#include "engine/octree/sight.h"
#include "engine/search/place.h"
#include "engine/search/request_check.h"

namespace airlane {
namespace {

// Expansions between two polls of the interrupt.
constexpr uint32_t kRound = 128;

// A mended route may be this many times as long as the bare level's.
constexpr double kLongestMend = 1.01;
constexpr uint32_t kDetourBudget = 48;  // In expansions.

using State = CorridorSearch::State;
using Line = std::vector<GridPoint>;

// Cuts a path off before its first blocked segment, but leaves it two points.
void KeepClearPart(const Octree& tree, Line& points) {
  for (size_t i = 1; i < points.size(); ++i) {
    if (InSight(tree, points[i - 1], points[i])) continue;
    points[i] = points[i - 1];
    points.resize(std::max<size_t>(i, 2));
    return;
  }
}

}  // namespace

// One valid request, from its endpoints to its path.
class Pathfinder::Query {
 public:
  Query(Pathfinder& memory, const Snapshot& snapshot, const Space& space,
        const PathRequest& request, Interrupt interrupt)
      : memory_(memory),
        snapshot_(snapshot),
        grid_(snapshot.map().grid()),
        view_(space.view),
        connectivity_(space.connectivity),
        request_(request),
        interrupt_{interrupt} {}

  absl::StatusOr<Path> Answer() && {
    AIRLANE_RETURN_IF_ERROR(Solve());
    // A lookup that was cut short has found nothing, which is no answer.
    if (interrupt_.fired) return absl::CancelledError("search interrupted");
    return std::move(path_);
  }

 private:
  // Remembers that the caller's interrupt has fired.
  struct StickyInterrupt {
    bool operator()() const { return fired = fired || poll(); }

    Interrupt poll;
    mutable bool fired = false;
  };

  absl::Status Solve() {
    const std::optional<Place> start =
        Locate(request_.start, path_.start_snapped);
    if (!start) {
      Blocked(PathStatus::kStartBlocked, "start", request_.start);
      return absl::OkStatus();
    }
    start_ = *start;
    if (const std::optional<Target> target = Aim()) {
      AIRLANE_RETURN_IF_ERROR(Travel(*target));
    }
    const bool no_way = path_.status == PathStatus::kUnreachable ||
                        path_.status == PathStatus::kGoalBlocked;
    return no_way && request_.allow_partial ? Approach() : absl::OkStatus();
  }

  std::optional<Place> Locate(const Vec3& point, bool& snapped) const {
    const GridPoint in_grid = grid_.ToGrid(point);
    if (const std::optional<Box> box = ClearBoxAt(view_.tree(), in_grid)) {
      return Place{in_grid, *box};
    }
    std::optional<Place> place = Snap(snapshot_, view_, request_.ignore, point,
                                      request_.snap_distance, interrupt_);
    snapped = place.has_value();
    return place;
  }

  // Returns the target, or else sets the status that says why there is none.
  std::optional<Target> Aim() {
    const std::optional<Place> goal = Locate(request_.goal, path_.goal_snapped);
    goal_ = goal ? goal->point : grid_.ToGrid(request_.goal);
    const double tolerance = request_.goal_tolerance / grid_.voxel_size();
    if (goal && view_.SameComponent(start_.box, goal->box)) {
      return Target{*goal, goal_, tolerance};
    }
    if (glm::distance(start_.point, goal_) <= tolerance) {
      return Target{start_, goal_, tolerance};
    }

    bool any_free = goal.has_value();
    const auto joins_start = [&](const Box& box) {
      any_free = true;
      return view_.SameComponent(start_.box, box);
    };
    const std::optional<Box> near =
        view_.tree().NearestBox(goal_, tolerance, joins_start, interrupt_);
    if (near) {
      return Target{
          {near->voxels.NearestInside(goal_), *near}, goal_, tolerance};
    }
    if (any_free) {
      Unreachable();
    } else {
      Blocked(PathStatus::kGoalBlocked, "goal", request_.goal);
    }
    return std::nullopt;
  }

  absl::Status Travel(const Target& target) {
    if (SeesStraightTo(view_, target)) {
      Deliver(PathStatus::kComplete, memory_.line_);
      return absl::OkStatus();
    }
    if (connectivity_.knows_enclosures() && IsKnownSealed(target)) {
      Unreachable();
      return absl::OkStatus();
    }
    if (view_.has_obstacles()) {
      AIRLANE_ASSIGN_OR_RETURN(const bool settled, Reconnoitre(target));
      if (settled) return absl::OkStatus();
    }

    AIRLANE_ASSIGN_OR_RETURN(const bool arrived, Search(view_, start_, target));
    if (arrived) {
      Deliver(PathStatus::kComplete, Pull(view_, start_, target));
    } else if (OutOfBudget()) {
      Deliver(PathStatus::kPartial, Pull(view_, start_, target));
    }
    return absl::OkStatus();
  }

  // Obstacles break the sky into many boxes, yet lie on few routes. So this
  // takes the route through the bare level and mends it. If that fails, it asks
  // whether there is any route at all. Returns whether that settled the
  // request.
  absl::StatusOr<bool> Reconnoitre(const Target& target) {
    const View baked(view_.layer());
    bool arrived = true;
    Line& route = memory_.line_;
    if (!SeesStraightTo(baked, target)) {
      const auto in_baked = [&](const Place& place) {
        return Place{place.point,
                     baked.tree().BoxAt(Voxel(place.point)).value_or(Box())};
      };
      const Target aim{in_baked(target.place), target.center, target.tolerance};
      AIRLANE_ASSIGN_OR_RETURN(arrived, Search(baked, in_baked(start_), aim));
      route.swap(Pull(baked, start_, aim));
      if (arrived && Mend(route)) {
        Deliver(PathStatus::kComplete, memory_.mended_);
        return true;
      }
    }

    AIRLANE_ASSIGN_OR_RETURN(
        const bool connected,
        connectivity_.Connects(view_, start_.box, BoxesOf(target), interrupt_));
    if (!connected) {
      Unreachable();
    } else if (!arrived && OutOfBudget()) {
      KeepClearPart(view_.tree(), route);
      Deliver(PathStatus::kPartial, route);
    }
    return !connected || !arrived;
  }

  // Copies a route to memory_.mended_, with a detour for each blocked stretch.
  // Gives up unless they are all quick to find and add little to its length.
  bool Mend(const Line& route) {
    Line& mended = memory_.mended_;
    mended = {route.front()};
    for (size_t i = 1; i < route.size(); ++i) {
      if (InSight(view_.tree(), route[i - 1], route[i])) {
        mended.push_back(route[i]);
        continue;
      }
      while (i + 1 < route.size() && !ClearBoxAt(view_.tree(), route[i])) ++i;
      const std::optional<Box> before = ClearBoxAt(view_.tree(), mended.back());
      const std::optional<Box> after = ClearBoxAt(view_.tree(), route[i]);
      if (!before || !after) return false;
      const Place from{mended.back(), *before};
      const Target to = Target::At({route[i], *after});
      if (!Search(view_, from, to, kDetourBudget).value_or(false)) return false;
      const Line& detour = Pull(view_, from, to);
      mended.insert(mended.end(), detour.begin() + 1, detour.end());
    }
    return LengthOf(mended) <= kLongestMend * LengthOf(route);
  }

  // Leaves the line in memory_.line_.
  bool SeesStraightTo(const View& view, const Target& target) {
    Line& line = memory_.line_;
    line = {start_.point, target.place.point};
    target.Trim(line);
    return InSight(view.tree(), line[0], line[1]);
  }

  // Runs A* within `budget` and what is left of the request's. Returns whether
  // it arrived.
  absl::StatusOr<bool> Search(
      const View& view, const Place& start, const Target& target,
      uint32_t budget = std::numeric_limits<uint32_t>::max()) {
    const uint32_t spent = path_.expansions;
    if (request_.max_expansions > 0)
      budget = std::min(budget, request_.max_expansions - spent);
    CorridorSearch& search = memory_.search_;
    search.Begin(view, start, target, memory_.cost_);
    while (!interrupt_()) {
      const uint32_t round = std::min(kRound, budget - search.expansions());
      const State state = search.Continue(search.expansions() + round);
      path_.expansions = spent + search.expansions();
      if (state != State::kSearching || search.expansions() == budget) {
        return state == State::kArrived;
      }
    }
    return absl::CancelledError("search interrupted");
  }

  // The path through the last search's corridor.
  Line& Pull(const View& view, const Place& start, const Target& target) {
    std::vector<VoxelBox>& corridor = memory_.corridor_;
    memory_.search_.GetCorridor(corridor);
    Line& points = memory_.puller_.Pull(view.tree(), corridor, start.point,
                                        target.EndIn(corridor.back()));
    target.Trim(points);
    return points;
  }

  bool IsKnownSealed(const Target& target) const {
    const auto may_connect = [&](const Box& box) {
      return connectivity_.MayConnect(view_, start_.box, box);
    };
    if (may_connect(target.place.box)) return false;
    const std::vector<Box> boxes = BoxesOf(target);
    return std::none_of(boxes.begin(), boxes.end(), may_connect);
  }

  std::vector<Box> BoxesOf(const Target& target) const {
    std::vector<Box> boxes = {target.place.box};
    if (target.tolerance == 0) return boxes;
    const Vec3 center = grid_.ToWorld(target.center);
    const Aabb around =
        Aabb{center, center}.Grown(target.tolerance * grid_.voxel_size());
    view_.tree().ForEachBoxIn(
        grid_.VoxelsTouching(around, view_.tree().extent()),
        [&](const Box& box) {
          if (target.IsMetIn(box.voxels)) boxes.push_back(box);
        });
    return boxes;
  }

  // Flies to the place nearest the goal that can be reached at all.
  absl::Status Approach() {
    absl::StatusOr<bool> connected = false;
    const auto joins_start = [&](const Box& box) {
      if (!connectivity_.MayConnect(view_, start_.box, box)) return false;
      connected = connectivity_.Connects(view_, start_.box, std::span(&box, 1),
                                         interrupt_);
      return connected.value_or(true);
    };
    const std::optional<Box> nearest =
        view_.tree().NearestBox(goal_, kInfinity, joins_start, interrupt_);
    AIRLANE_RETURN_IF_ERROR(connected.status());
    const Box box = nearest.value_or(start_.box);
    std::string reason = std::move(path_.message);
    AIRLANE_RETURN_IF_ERROR(
        Travel(Target::At({box.voxels.NearestInside(goal_), box})));
    path_.status = PathStatus::kPartial;
    path_.message = std::move(reason);
    return absl::OkStatus();
  }

  void Deliver(PathStatus status, const Line& points) {
    path_.status = status;
    path_.points.reserve(points.size());
    for (const GridPoint& point : points) {
      path_.points.push_back(grid_.ToWorld(point));
    }
    // The caller gets its own endpoints back, to the last bit.
    if (!path_.start_snapped) path_.points.front() = request_.start;
    if (points.back() == grid_.ToGrid(request_.goal)) {
      path_.points.back() = request_.goal;
    }
    path_.length = LengthOf(path_.points);
  }

  // Returns whether the caller wants a partial path.
  bool OutOfBudget() {
    path_.status = PathStatus::kBudgetExhausted;
    path_.message = absl::StrCat("the budget of ", request_.max_expansions,
                                 " expansions is spent");
    return request_.allow_partial;
  }

  // It counts no expansions, because an earlier request may have spared it all.
  void Unreachable() {
    path_.expansions = 0;
    path_.status = PathStatus::kUnreachable;
    path_.message = "no route joins the start and the goal";
  }

  void Blocked(PathStatus status, absl::string_view end, const Vec3& point) {
    const bool in_bounds = grid_.bounds().Contains(point);
    path_.status = in_bounds ? status : PathStatus::kOutOfBounds;
    path_.message = absl::StrCat(
        "the ", end,
        in_bounds ? " is inside or too near geometry, an obstacle or the bounds"
                  : " is outside the map's bounds");
  }

  Pathfinder& memory_;
  const Snapshot& snapshot_;
  const Grid& grid_;
  const View& view_;
  const Connectivity& connectivity_;
  const PathRequest& request_;
  StickyInterrupt interrupt_;
  Place start_;
  GridPoint goal_{0};  // After any snap.
  Path path_;
};

Path Pathfinder::Find(const Snapshot& snapshot, const PathRequest& request) {
  return *Find(snapshot, request, NeverInterrupt);
}

absl::StatusOr<Path> Pathfinder::Find(const Snapshot& snapshot,
                                      const PathRequest& request,
                                      Interrupt interrupt) {
  const auto began = std::chrono::steady_clock::now();
  Path path;
  if (const absl::StatusOr<size_t> layer =
          CheckRequest(snapshot.map(), request);
      layer.ok()) {
    AIRLANE_ASSIGN_OR_RETURN(
        const SpacePtr space,
        snapshot.SpaceFor(*layer, request.ignore, interrupt));
    AIRLANE_ASSIGN_OR_RETURN(
        path, Query(*this, snapshot, *space, request, interrupt).Answer());
  } else {
    path.message = std::string(layer.status().message());
  }
  path.revision = snapshot.revision();
  path.search_time = std::chrono::steady_clock::now() - began;
  return path;
}

}  // namespace airlane
