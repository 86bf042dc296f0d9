#include "engine/spatial/tactics/place_search.h"

#include <numeric>
#include <queue>

#include "engine/base/status_macros.h"
#include "engine/search/ends/end_finder.h"
#include "engine/search/planning/access_check.h"
#include "engine/search/reuse/route_tree.h"
#include "engine/spatial/tactics/surroundings.h"
#include "engine/world/altitude.h"

namespace airlane {
namespace {

// A cube gets one sample once its side is at most this share of its distance
// from the focus.
constexpr double kSpacing = 0.5;

// If those samples find nothing, the search divides the cubes of the near
// misses, and then all the others. Each of the two takes at most this many
// samples.
constexpr size_t kMoreSamples = 300;

// The most paths that are searched for, besides one for each place asked for.
constexpr size_t kMostPaths = 96;

// An estimate may be this much longer than the path.
constexpr double kEstimateError = 1.15;

class PlaceSearch {
 public:
  PlaceSearch(const Snapshot& snapshot, const View& view,
              const RegionTree& regions, const PathEnd& start,
              const PlaceRequest& request, const Criterion& criterion,
              Planner& planner, Interrupt interrupt)
      : snapshot_(snapshot),
        grid_(snapshot.map().grid()),
        tree_(view.tree()),
        regions_(regions),
        start_(start),
        home_(regions.ComponentAt(start.place.box.voxels.lo)),
        surroundings_(Surroundings(view, start.place,
                                   request.distance / grid_.voxel_size())),
        request_(request),
        access_(*request.access),
        criterion_(criterion),
        planner_(planner),
        interrupt_(interrupt),
        band_(InGrid(snapshot.map(), access_.altitude)),
        width_(2 * access_.radius.value_or(view.layer().radius())),
        no_costs_(snapshot, {}),
        routes_(tree_, no_costs_, start.place.point) {
    if (width_ == 0) width_ = grid_.voxel_size();
  }

  Places Run() && {
    Sample(start_.point, {.level = 0});
    PushCube(tree_.cube());
    Drain(std::numeric_limits<size_t>::max());
    const std::vector<Cube> first = std::move(sampled_);
    for (const size_t most = samples_ + kMoreSamples;
         found_.empty() && !near_misses_.empty() && samples_ < most &&
         !interrupt_();) {
      for (const Cube& cube : std::exchange(near_misses_, {})) Divide(cube);
      Drain(most);
    }
    if (found_.empty()) {
      for (const Cube& cube : first) Divide(cube);
      Drain(samples_ + kMoreSamples);
    }
    std::ranges::stable_sort(found_, {}, &Item::distance);
    Places places;
    for (const Item& item : found_) {
      places.points.push_back(item.point);
      places.distances.push_back(item.distance);
    }
    return places;
  }

 private:
  struct Item {
    enum class Stage : uint8_t { kCube, kSampled, kEstimated, kMeasured };

    double distance;
    uint32_t order;  // Breaks ties.
    Stage stage;
    Cube cube{};
    Vec3 point{0};

    bool operator<(const Item& other) const {
      return std::tie(other.distance, other.order) < std::tie(distance, order);
    }
  };

  void Push(double distance, Item::Stage stage, const Vec3& point,
            const Cube& cube) {
    open_.push({distance, pushes_++, stage, cube, point});
  }

  // Once it has that many samples, it takes no more, but finishes those that it
  // has.
  void Drain(size_t most_samples) {
    while (!open_.empty() && found_.size() < request_.count &&
           paths_ < kMostPaths + request_.count && !interrupt_()) {
      const Item item = open_.top();
      open_.pop();
      if (item.stage != Item::Stage::kCube) {
        Advance(item);
      } else if (samples_ < most_samples) {
        OpenCube(item.cube);
      }
    }
  }

  VoxelBox VoxelsOf(const Cube& cube) const {
    return cube.voxels().Clipped(tree_.extent()).Clipped(band_.voxels());
  }

  static double DistanceTo(const Aabb& box, const Vec3& point) {
    return glm::distance(point, glm::clamp(point, box.lo, box.hi));
  }

  void PushCube(const Cube& cube) {
    const VoxelBox voxels = VoxelsOf(cube);
    if (voxels.empty()) return;
    const Aabb box = grid_.ToWorld(voxels);
    const double distance = DistanceTo(box, start_.point);
    if (distance <= request_.distance && criterion_.MayHold(box)) {
      Push(distance, Item::Stage::kCube, Vec3(0), cube);
    }
  }

  void Divide(const Cube& cube) {
    for (unsigned child = 0; child < 8 && cube.level > 0; ++child) {
      PushCube(cube.Child(child));
    }
  }

  bool IsHome(const Box& box) const {
    return surroundings_ ? surroundings_->contains(box.key())
                         : regions_.ComponentAt(box.voxels.lo) == home_;
  }

  void OpenCube(const Cube& cube) {
    const VoxelBox voxels = VoxelsOf(cube);
    const GridPoint center = voxels.center();
    const std::optional<Box> middle = tree_.BoxAt(Voxel(center));
    const bool is_middle_home = middle && IsHome(*middle);
    if (middle ? !is_middle_home && middle->voxels.Contains(voxels)
               : !tree_.AnyFreeIn(voxels)) {
      return;
    }
    const double side = cube.side() * grid_.voxel_size();
    const double wanted = kSpacing * std::max(DistanceTo(grid_.ToWorld(voxels),
                                                         criterion_.focus()),
                                              3 * width_);
    if (side > wanted && cube.level > 0) return Divide(cube);

    // The sample is the reachable point nearest to the cube's centre.
    std::optional<GridPoint> nearest;
    const auto consider = [&](const Box& box) {
      const GridPoint point =
          band_.Clamp(box.voxels.Clipped(voxels).NearestInside(center, 0.25));
      if ((!nearest ||
           LengthSquared(point - center) < LengthSquared(*nearest - center)) &&
          IsHome(box)) {
        nearest = point;
      }
    };
    if (is_middle_home) {
      consider(*middle);
    } else {
      tree_.ForEachBoxIn(voxels, consider);
    }
    if (!nearest) return;
    sampled_.push_back(cube);
    const Vec3 own = grid_.ToWorld(*nearest);
    const Vec3 point = criterion_.NearestAllowed(own);
    if (point != own) {
      const std::optional<Place> moved =
          PlaceAt(tree_, band_, grid_.ToGrid(point));
      if (!moved || !IsHome(moved->box)) return;
    }
    Sample(point, cube);
  }

  bool IsCrowded(const Vec3& point) const {
    const auto is_near = [&](const Vec3& other) {
      return LengthSquared(point - other) < width_ * width_;
    };
    return std::ranges::any_of(request_.taken, is_near) ||
           std::ranges::any_of(found_, is_near, &Item::point);
  }

  void Sample(const Vec3& point, const Cube& cube) {
    ++samples_;
    if (criterion_.MayAccept(point)) {
      Promote({0, 0, Item::Stage::kSampled, cube, point},
              glm::distance(point, start_.point));
    }
  }

  // Queues the item at that distance, unless that is too far.
  void Promote(const Item& item, double distance) {
    const double longest =
        request_.distance *
        (item.stage == Item::Stage::kEstimated ? kEstimateError : 1);
    if (distance <= longest && distance < kInfinity) {
      Push(distance, item.stage, item.point, item.cube);
    } else if (distance <=
               longest + 2 * item.cube.side() * grid_.voxel_size()) {
      near_misses_.push_back(item.cube);
    }
  }

  // The length of the path to a point, whose route then joins the tree.
  double Measure(const Vec3& point) {
    ++paths_;
    const PathRequest request{.start = request_.at,
                              .goal = point,
                              .radius = access_.radius,
                              .ignore = access_.ignore,
                              .forbidden_zones = access_.forbidden_zones,
                              .altitude = access_.altitude};
    const Path path = planner_
                          .Find(snapshot_, planner_.Parse(snapshot_, request),
                                interrupt_, Planner::Cause::kNotNeeded)
                          .value_or(Path());
    if (path.status != PathStatus::kComplete || path.goal_snapped) {
      return kInfinity;
    }
    Line route;
    for (const Vec3& corner : path.points) {
      route.push_back(grid_.ToGrid(corner));
    }
    std::ranges::reverse(route);
    hint_ = routes_.Add(route);
    return path.length;
  }

  void Advance(Item item) {
    using Stage = Item::Stage;
    if (IsCrowded(item.point)) return near_misses_.push_back(item.cube);
    if (item.stage == Stage::kMeasured) return found_.push_back(item);
    if (item.stage == Stage::kSampled) {
      const GridPoint own = grid_.ToGrid(item.point);
      if (const auto corner = routes_.CornerFor(own, hint_)) {
        hint_ = *corner;
        item.stage = Stage::kEstimated;
        return Promote(
            item, routes_.CostVia(own, routes_.at(hint_)) * grid_.voxel_size());
      }
    }
    if (!criterion_.Accepts(item.point)) {
      return near_misses_.push_back(item.cube);
    }
    item.stage = Stage::kMeasured;
    Promote(item, Measure(item.point));
  }

  const Snapshot& snapshot_;
  const Grid& grid_;
  const Octree& tree_;
  const RegionTree& regions_;
  const PathEnd& start_;
  const RegionTree::Handle home_;
  const std::optional<absl::flat_hash_set<uint64_t>> surroundings_;
  const PlaceRequest& request_;
  const Access& access_;
  const Criterion& criterion_;
  Planner& planner_;
  Interrupt interrupt_;
  const Band band_;
  double width_;
  const ZoneCosts no_costs_;
  RouteTree routes_;
  RouteTree::Corner hint_ = RouteTree::kRoot;

  std::priority_queue<Item> open_;
  std::vector<Cube> sampled_;
  std::vector<Cube>
      near_misses_;  // Their samples were partly good, or a little too far.
  std::vector<Item> found_;
  uint32_t pushes_ = 0;
  size_t samples_ = 0;
  size_t paths_ = 0;
};

}  // namespace

absl::StatusOr<Places> SearchPlaces(const Snapshot& snapshot,
                                    const PlaceRequest& request,
                                    const Criterion& criterion,
                                    Planner& planner, Interrupt interrupt) {
  const Access& access = *request.access;
  AIRLANE_ASSIGN_OR_RETURN(const size_t layer,
                           CheckAccess(snapshot.map(), access));
  AIRLANE_ASSIGN_OR_RETURN(
      const ViewPtr view,
      snapshot.ViewFor({layer, access.ignore, access.forbidden_zones},
                       interrupt));
  AIRLANE_ASSIGN_OR_RETURN(const RegionTree regions,
                           RegionTree::Of(view->tree(), interrupt));
  const StickyInterrupt sticky{interrupt};
  const std::optional<PathEnd> start =
      EndFinder({snapshot, access.ignore, access.forbidden_zones}, *view,
                access.altitude, access.radius.value_or(view->layer().radius()),
                kDefaultSnap, sticky)
          .Find(request.at);
  AIRLANE_RETURN_IF_ERROR(sticky.status());
  if (!start) {
    return absl::InvalidArgumentError(
        "the agent's own place, `at`, is not free; start from the nearest free "
        "point");
  }
  return sticky.Unless<Places>(PlaceSearch(snapshot, *view, regions, *start,
                                           request, criterion, planner, sticky)
                                   .Run());
}

}  // namespace airlane
