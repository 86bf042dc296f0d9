#include "engine/search/pathfinder.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"
#include "engine/octree/sight.h"
#include "engine/search/place.h"
#include "engine/search/request_check.h"
#include "engine/search/volume_limit.h"

namespace airlane {

// One valid request, from its endpoints to its path.
class Pathfinder::Query {
 public:
  Query(Pathfinder& memory, const Snapshot& snapshot, const Space& space,
        const PathRequest& request, Interrupt interrupt)
      : finder_(memory.finder_),
        line_(memory.line_),
        snapshot_(snapshot),
        grid_(snapshot.map().grid()),
        view_(space.view),
        connectivity_(space.connectivity),
        request_(request),
        interrupt_{interrupt} {}

  absl::StatusOr<Path> Answer() && {
    finder_.ResetBudget(budget());
    AIRLANE_RETURN_IF_ERROR(Solve());
    path_.expansions = finder_.spent();
    // A lookup that was cut short has found nothing, which is no answer.
    if (interrupt_.fired) return absl::CancelledError("search interrupted");
    return std::move(path_);
  }

 private:
  // The expansions after which it is worth asking whether there is a route.
  static constexpr uint32_t kLongSearch = 256;

  // Remembers that the caller's interrupt has fired.
  struct StickyInterrupt {
    bool operator()() const { return fired = fired || poll(); }

    Interrupt poll;
    mutable bool fired = false;
  };

  uint32_t budget() const {
    return request_.max_expansions == 0 ? RouteFinder::kNoLimit
                                        : request_.max_expansions;
  }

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
      Deliver(PathStatus::kComplete);
      return absl::OkStatus();
    }
    if (connectivity_.knows_enclosures() && IsKnownSealed(target)) {
      Unreachable();
      return absl::OkStatus();
    }
    if (view_.has_obstacles() && Reconnoitre(target)) return absl::OkStatus();

    AIRLANE_ASSIGN_OR_RETURN(
        const bool arrived,
        finder_.Find(view_, start_, target, interrupt_, line_));
    if (arrived) {
      Deliver(PathStatus::kComplete);
    } else {
      OutOfBudget();
    }
    return absl::OkStatus();
  }

  // Obstacles break the sky into many boxes, yet lie on few routes. So this
  // takes the route through the bare level and mends it, or else asks whether
  // there is any route at all. Returns whether that settled the request.
  bool Reconnoitre(const Target& target) {
    std::optional<bool> connected;
    const auto connects = [&] {
      if (!connected) {
        connected =
            connectivity_
                .Connects(view_, start_.box, BoxesOf(target), interrupt_)
                .value_or(false);
      }
      return *connected;
    };

    const View baked(view_.layer());
    bool arrived = true;
    if (!SeesStraightTo(baked, target)) {
      const auto in_baked = [&](const Place& place) {
        return Place{place.point,
                     baked.tree().BoxAt(Voxel(place.point)).value_or(Box())};
      };
      const Target aim{in_baked(target.place), target.center, target.tolerance};
      const auto in_vain = [&] {
        return interrupt_() ||
               (finder_.expanded() >= kLongSearch && !connects());
      };
      arrived = finder_.Find(baked, in_baked(start_), aim, in_vain, line_)
                    .value_or(false);
      if (interrupt_.fired) return true;
      if (arrived && finder_.Mend(view_, connects, interrupt_, line_)) {
        Deliver(PathStatus::kComplete);
        return true;
      }
    }
    if (!connects()) {
      Unreachable();
      return true;
    }
    if (arrived) return false;
    KeepClearPart(view_.tree(), line_);
    OutOfBudget();
    return true;
  }

  // Leaves that line in line_.
  bool SeesStraightTo(const View& view, const Target& target) {
    line_ = {start_.point, target.place.point};
    target.Trim(line_);
    return InSight(view.tree(), line_[0], line_[1]);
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

  void Deliver(PathStatus status) {
    path_.status = status;
    path_.points.reserve(line_.size());
    for (const GridPoint& point : line_) {
      path_.points.push_back(grid_.ToWorld(point));
    }
    // The caller gets its own endpoints back, to the last bit.
    if (!path_.start_snapped) path_.points.front() = request_.start;
    if (line_.back() == grid_.ToGrid(request_.goal)) {
      path_.points.back() = request_.goal;
    }
    path_.length = LengthOf(path_.points);
  }

  void OutOfBudget() {
    path_.status = PathStatus::kBudgetExhausted;
    path_.message = absl::StrCat("the budget of ", request_.max_expansions,
                                 " expansions is spent");
    if (request_.allow_partial) Deliver(PathStatus::kPartial);
  }

  // It counts no expansions, because an earlier request may have spared it all.
  void Unreachable() {
    finder_.ResetBudget(budget());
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

  RouteFinder& finder_;
  Line& line_;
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
    const auto find = [&](const PathRequest& each,
                          const VolumeSet& avoided) -> absl::StatusOr<Path> {
      AIRLANE_ASSIGN_OR_RETURN(
          const SpacePtr space,
          snapshot.SpaceFor(*layer, each.ignore, avoided, interrupt));
      return Query(*this, snapshot, *space, each, interrupt).Answer();
    };
    AIRLANE_ASSIGN_OR_RETURN(
        path,
        FindWithinVolumeLimit(snapshot.map().grid().plan(), request, find));
  } else {
    path.message = std::string(layer.status().message());
  }
  path.revision = snapshot.revision();
  path.search_time = std::chrono::steady_clock::now() - began;
  return path;
}

}  // namespace airlane
