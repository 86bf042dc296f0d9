#include "engine/search/leg.h"

#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/octree/sight.h"

namespace airlane {
namespace {

using Outcome = RouteFinder::Outcome;

class Leg {
 public:
  Leg(const LegSetting& setting, const PathRequest& request,
      RouteFinder& finder, Line& line, Path& path)
      : finder_(finder),
        line_(line),
        path_(path),
        snapshot_(setting.snapshot),
        grid_(snapshot_.map().grid()),
        space_(setting.space),
        view_(setting.space.view),
        connectivity_(setting.space.connectivity),
        tolls_(setting.tolls),
        group_(setting.group),
        request_(request),
        band_(request.altitude.InGrid(snapshot_.map())),
        interrupt_{setting.interrupt} {}

  absl::Status Answer() && {
    StartCounting();
    AIRLANE_RETURN_IF_ERROR(Solve());
    path_.expansions = finder_.spent();
    if (request_.trace) path_.trace = TraceOf(record_);
    return interrupt_.status();
  }

 private:
  void StartCounting() {
    record_ = {};
    finder_.Begin({request_.max_expansions == 0 ? RouteFinder::kNoLimit
                                                : request_.max_expansions,
                   &request_.search, &tolls_, request_.curve.has_value(),
                   request_.trace ? &record_ : nullptr});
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
      GroupRoutes* routes = group_ == nullptr ? nullptr : &group_->routes;
      AIRLANE_RETURN_IF_ERROR(Travel(*target, {EarlierLine(), routes}));
    }
    const bool no_way = path_.status == PathStatus::kUnreachable ||
                        path_.status == PathStatus::kGoalBlocked;
    return no_way && request_.allow_partial ? Approach() : absl::OkStatus();
  }

  std::optional<Place> Locate(const Vec3& point, bool& snapped) const {
    const GridPoint in_grid = grid_.ToGrid(point);
    if (auto place = PlaceAt(view_.tree(), band_, in_grid)) return place;
    std::optional<Place> place =
        Snap({snapshot_, request_.ignore, request_.forbidden_zones}, view_,
             band_, point, request_.snap_distance, interrupt_);
    snapped = place.has_value();
    return place;
  }

  std::optional<Place> LocateGoal() {
    if (group_ == nullptr) return Locate(request_.goal, path_.goal_snapped);
    std::optional<Group::Goal>& goal = group_->goal;
    if (!goal) {
      goal.emplace();
      goal->place = Locate(request_.goal, goal->snapped);
    }
    path_.goal_snapped = goal->snapped;
    return goal->place;
  }

  // A curve needs more room than a line is sure to have, and detours know no
  // band.
  Line EarlierLine() const {
    Line line;
    if (request_.curve || band_.is_limited()) return line;
    for (const Vec3& point : request_.earlier_path) {
      line.push_back(grid_.ToGrid(point));
    }
    return line;
  }

  // Returns the target, or else sets the status that says why there is none.
  std::optional<Target> Aim() {
    const std::optional<Place> goal = LocateGoal();
    goal_is_free_ = goal && !path_.goal_snapped;
    goal_ = goal ? goal->point : grid_.ToGrid(request_.goal);
    const double tolerance = request_.goal_tolerance / grid_.voxel_size();
    if (goal && view_.SameComponent(start_.box, goal->box)) {
      return Target{*goal, goal_, tolerance, band_};
    }
    if (glm::distance(start_.point, goal_) <= tolerance) {
      return Target{start_, goal_, tolerance, band_};
    }

    bool any_free = goal.has_value();
    const auto joins_start = [&](const Box& box) {
      any_free = true;
      return view_.SameComponent(start_.box, box);
    };
    const std::optional<Box> near = view_.tree().NearestBox(
        goal_, tolerance, joins_start, interrupt_, band_);
    if (near) {
      return Target{{band_.NearestIn(near->voxels, goal_), *near},
                    goal_,
                    tolerance,
                    band_};
    }
    if (any_free) {
      Unreachable();
    } else {
      Blocked(PathStatus::kGoalBlocked, "goal", request_.goal);
    }
    return std::nullopt;
  }

  absl::Status Travel(const Target& target, Precedents precedents) {
    AIRLANE_ASSIGN_OR_RETURN(
        const Outcome outcome,
        FindPassage({snapshot_, space_, tolls_, interrupt_}, start_, target,
                    precedents, finder_, line_));
    path_.reused = precedents.used;
    if (outcome == Outcome::kArrived) {
      Deliver(PathStatus::kComplete);
    } else if (outcome == Outcome::kOutOfBudget) {
      OutOfBudget();
    } else if (line_.empty()) {
      Unreachable();
    } else {
      path_.status = PathStatus::kUnreachable;
      path_.message =
          "no route within the altitude band joins the start and the goal";
      if (request_.allow_partial) Deliver(PathStatus::kPartial);
    }
    return absl::OkStatus();
  }

  // Flies to the place nearest the goal that can be reached at all.
  absl::Status Approach() {
    AIRLANE_ASSIGN_OR_RETURN(Group::Halt * halt, KnownHalt());
    AIRLANE_ASSIGN_OR_RETURN(const Box box,
                             halt == nullptr ? NearestReachable() : halt->box);
    if (halt == nullptr && group_ != nullptr &&
        group_->halts.size() < Group::kMostHalts) {
      halt = &group_->halts.emplace_back(Group::Halt{box});
    }
    std::string reason = std::move(path_.message);
    AIRLANE_RETURN_IF_ERROR(
        Travel(Target::At({band_.NearestIn(box.voxels, goal_), box}, band_),
               {.group = halt == nullptr ? nullptr : &halt->routes}));
    path_.status = PathStatus::kPartial;
    path_.message = std::move(reason);
    return absl::OkStatus();
  }

  // Null unless an earlier member of the group was cut off with this one.
  absl::StatusOr<Group::Halt*> KnownHalt() const {
    if (group_ == nullptr) return nullptr;
    for (Group::Halt& halt : group_->halts) {
      AIRLANE_ASSIGN_OR_RETURN(const bool reaches, Reaches(halt.box));
      if (reaches) return &halt;
    }
    return nullptr;
  }

  absl::StatusOr<Box> NearestReachable() const {
    absl::StatusOr<bool> reaches = false;
    const auto ends_the_search = [&](const Box& box) {
      reaches = Reaches(box);
      return reaches.value_or(true);
    };
    const std::optional<Box> nearest = view_.tree().NearestBox(
        goal_, kInfinity, ends_the_search, interrupt_, band_);
    AIRLANE_RETURN_IF_ERROR(reaches.status());
    return nearest.value_or(start_.box);
  }

  // Takes no account of the band.
  absl::StatusOr<bool> Reaches(const Box& box) const {
    if (!connectivity_.MayConnect(view_, start_.box, box)) return false;
    return connectivity_.Connects(view_, start_.box, std::span(&box, 1),
                                  interrupt_);
  }

  void Deliver(PathStatus status) {
    path_.status = status;
    const bool ends_at_goal = goal_is_free_ && line_.back() == goal_;
    if (!path_.start_snapped) Restore(request_.start, line_.begin(), line_[1]);
    if (ends_at_goal) {
      Restore(request_.goal, line_.end() - 1, line_[line_.size() - 2]);
    }
    path_.points = ToWorld(line_);
    // The caller gets its own endpoints back, to the last bit.
    if (!path_.start_snapped) path_.points.front() = request_.start;
    if (ends_at_goal) path_.points.back() = request_.goal;
    path_.length = LengthOf(path_.points);
    path_.cost = path_.length + tolls_.Along(line_) * grid_.voxel_size();
    if (request_.trace && record_.raw_line.empty()) record_.raw_line = line_;
  }

  // Takes an end of line_ back to where it was, if PlaceAt() moved it.
  void Restore(const Vec3& original, Line::iterator end,
               const GridPoint& beside) {
    const GridPoint point = grid_.ToGrid(original);
    if (*end == point) return;
    if (InSight(view_.tree(), point, beside)) {
      *end = point;
    } else {
      line_.insert(end == line_.begin() ? end : line_.end(), point);
    }
  }

  std::vector<Vec3> ToWorld(const Line& line) const {
    return InWorld(snapshot_.map(), request_.altitude, line);
  }

  Trace TraceOf(const RouteFinder::Record& record) const {
    Trace trace{.raw_points = ToWorld(record.raw_line)};
    for (const VoxelBox& cell : record.cells) {
      trace.cells.push_back(grid_.ToWorld(cell));
    }
    return trace;
  }

  void OutOfBudget() {
    path_.status = PathStatus::kBudgetExhausted;
    path_.message =
        finder_.spent() == request_.max_expansions
            ? absl::StrCat("the budget of ", request_.max_expansions,
                           " expansions is spent")
            : absl::StrCat("a search with these options stops after ",
                           limits::kCellExpansions, " expansions");
    if (request_.allow_partial) Deliver(PathStatus::kPartial);
  }

  // It counts no expansions, because an earlier request may have spared it all.
  void Unreachable() {
    StartCounting();
    path_.status = PathStatus::kUnreachable;
    path_.message = "no route joins the start and the goal";
  }

  void Blocked(PathStatus status, absl::string_view end, const Vec3& point) {
    const bool in_bounds = grid_.bounds().Contains(point);
    path_.status = in_bounds ? status : PathStatus::kOutOfBounds;
    path_.message = absl::StrCat(
        "the ", end, " is ",
        in_bounds ? WhyBlocked(point) : "outside the map's bounds");
  }

  absl::string_view WhyBlocked(const Vec3& point) const {
    if (!band_.Contains(grid_.ToGrid(point))) {
      return "outside the altitude band";
    }
    return request_.forbidden_zones.empty()
               ? "inside or too near geometry, an obstacle or the bounds"
               : "inside or too near geometry, an obstacle, a forbidden zone "
                 "or the bounds";
  }

  RouteFinder& finder_;
  Line& line_;
  Path& path_;
  const Snapshot& snapshot_;
  const Grid& grid_;
  const Space& space_;
  const View& view_;
  const Connectivity& connectivity_;
  const Tolls& tolls_;
  Group* group_;
  const PathRequest& request_;
  const Band band_;
  StickyInterrupt interrupt_;
  Place start_;
  GridPoint goal_{0};  // After any snap.
  bool goal_is_free_ = false;
  RouteFinder::Record record_;
};

}  // namespace

absl::StatusOr<Path> FindLeg(const LegSetting& setting,
                             const PathRequest& request, RouteFinder& finder,
                             Line& line) {
  Path path;
  AIRLANE_RETURN_IF_ERROR(FindLeg(setting, request, finder, line, path));
  return path;
}

absl::Status FindLeg(const LegSetting& setting, const PathRequest& request,
                     RouteFinder& finder, Line& line, Path& path) {
  return Leg(setting, request, finder, line, path).Answer();
}

}  // namespace airlane
