#include "engine/search/ends/end_finder.h"

#include <algorithm>

#include "engine/base/limits.h"
#include "engine/world/altitude.h"

namespace airlane {
namespace {

using FromSurface = Map::FromSurface;

// The longest link from an end to a box, in voxels of the local size.
constexpr double kLinkVoxels = 8;

// The most boxes from which one query tries a sphere cast, or a slide.
constexpr int kMostCasts = 128;
constexpr int kMostSlides = 24;

// A surface steeper than 72 degrees is no floor.
constexpr double kFloorUpness = 0.3;

// How deep a game's physics may leave an end in a floor. Airlane has no unit of
// length, so this scales with the smallest agent: 12 cm for a radius of half a
// metre.
double MaxSinkDepth(const Map& map) {
  return std::max(map.layers().front().radius() / 4,
                  map.grid().voxel_size() / 8);
}

// These two depths are multiples of MaxSinkDepth(). An end up to this deep in a
// closed mesh, such as a rock, is moved out even if the mesh is hollow.
constexpr double kDepthInClosedMesh = 1.0 / 8;

// An end up to this deep behind any surface is moved out, if there is no room
// behind the surface.
constexpr double kDepthBehindSurface = 2;

}  // namespace

// The default is enough to move an agent out of the corner between two walls
// and a floor.
double SnapReach(const Map& map, double radius, double snap_distance) {
  if (snap_distance != kDefaultSnap) return snap_distance;
  return 2 * radius + kDepthBehindSurface * MaxSinkDepth(map) +
         (Sweeper::CanJudge(map) ? 0 : 2 * map.grid().coarsest_voxel_size());
}

EndFinder::EndFinder(const Barriers& barriers, const View& view,
                     const AltitudeBand& altitude, double radius,
                     double snap_distance, Interrupt interrupt)
    : barriers_(barriers),
      map_(barriers.snapshot.map()),
      plumb_(map_.plumb()),
      up_(plumb_.up()),
      view_(view),
      altitude_(altitude),
      band_(InGrid(map_, altitude)),
      radius_(radius),
      snaps_by_default_(snap_distance == kDefaultSnap),
      snap_reach_(SnapReach(map_, radius, snap_distance)),
      interrupt_(interrupt) {}

std::optional<PathEnd> EndFinder::Find(const Vec3& point) const {
  if (const std::optional<Place> place =
          PlaceAt(view_.tree(), band_, map_.grid().ToGrid(point))) {
    return PathEnd{.point = point, .place = *place, .eye = point};
  }
  std::optional<PathEnd> end = FindOwnSide(point, nullptr);
  return end || snap_reach_ == 0 ? end : FindFarSide(point);
}

std::optional<PathEnd> EndFinder::FindConnectedTo(const Vec3& point,
                                                  const PathEnd& other) const {
  return FindOwnSide(point, &other);
}

std::optional<PathEnd> EndFinder::FindOwnSide(const Vec3& point,
                                              const PathEnd* other_end) const {
  const Place* other = other_end == nullptr ? nullptr : &other_end->place;
  const bool fits = Sweeper::CanJudge(map_) &&
                    Sweeper(barriers_, altitude_, radius_).Fits(point);
  if (snap_reach_ == 0) {
    return fits ? Link({point, point, other}) : std::nullopt;
  }

  const Vec3 top = RaiseOntoFloor(point);
  const bool is_sunk = top[up_] > point[up_];
  if (fits && !is_sunk) {
    if (auto end = Link({point, point, other})) return end;
  }
  if (auto end = SnapToFront(point, top, other)) {
    // An end buried under a step must not snap into the empty space beside the
    // level.
    if (!IsBuried(top) || HasFloorBelow(end->point)) return end;
  }
  if (!is_sunk) return std::nullopt;

  // The end stays under the floor only if that is playable space, or if the
  // other end is under a floor too. The other end does not count if snapping
  // moved it to a place with no floor below, since it is there by accident.
  BoxQuery under{point, point, other, FromSurface::kEitherSide, true};
  if (other != nullptr) {
    const Vec3 there = map_.grid().ToWorld(other->point);
    // The floor that a point is on does not count.
    Vec3 step_down(0);
    step_down[up_] = -2 * MaxSinkDepth(map_);
    const bool has_floor = HasFloorBelow(there + step_down);
    if (has_floor && !HasFloorBelow(point + step_down)) return std::nullopt;
    under.must_be_in_play = IsInPlay(other->box, there) ||
                            !IsUnderABackFace(there) ||
                            (other_end->snapped && !has_floor);
  }
  const std::optional<PathEnd> joined = fits ? Link(under) : std::nullopt;
  return joined ? joined : Snap(under);
}

// Snaps to the front side of the surfaces at `top`, or else to either side.
std::optional<PathEnd> EndFinder::SnapToFront(const Vec3& point,
                                              const Vec3& top,
                                              const Place* other) const {
  const auto is_behind = [&](const Facet& facet) {
    return facet.Height(top) < 0;
  };
  for (const Vec3& eye :
       EyesBeyond(top, kDepthInClosedMesh * MaxSinkDepth(map_), is_behind)) {
    const bool leaves_a_rock = IsEnclosed(top) && !IsEnclosed(eye);
    // For example, from just outside a cave whose walls have no thickness.
    const bool leaves_a_void = !HasFloorBelow(top) && HasFloorBelow(eye);
    if (!leaves_a_rock && !leaves_a_void) continue;
    if (auto end = Snap({.point = point,
                         .eye = eye,
                         .other = other,
                         .must_be_in_play = !leaves_a_rock})) {
      return end;
    }
  }
  if (auto end = Snap({point, top, other, FromSurface::kBackIsWall})) {
    return end;
  }
  const auto any = [](const Facet& /*facet*/) { return true; };
  return map_.AnyFacetNear(top, map_.SurfaceThickness(top), any)
             ? Snap({point, top, other})
             : std::nullopt;
}

// Snaps through a nearby surface, for an end that has no room on its own side.
std::optional<PathEnd> EndFinder::FindFarSide(const Vec3& point) const {
  const Vec3 top = RaiseOntoFloor(point);
  // An end that stands on a floor must not fall through it.
  const auto is_not_below = [&](const Facet& facet) {
    return UnitOrZero(facet.ClosestPoint(top) - top)[up_] > -kFloorUpness;
  };
  std::vector<Vec3> eyes =
      EyesBeyond(top, kDepthBehindSurface * MaxSinkDepth(map_), is_not_below);
  const double depth = std::max(
      snap_reach_, snaps_by_default_ ? 2 * map_.grid().voxel_size() : 0);
  const Sheets sheets = plumb_.SheetsAt(
      point, IsBuried(top) ? top[up_] : -kInfinity, point[up_] + depth);
  // The ground may be a slab, which has an underside.
  const size_t ground = sheets.size() > 1 && !sheets[0].faces_up ? 1 : 0;
  if (!sheets.empty() && sheets[ground].faces_up &&
      sheets[ground].height > top[up_]) {
    Vec3 on_the_ground = point;
    on_the_ground[up_] = sheets[ground].height;
    eyes.push_back(RaiseOntoFloor(on_the_ground));
  }
  for (const Vec3& eye : eyes) {
    if (auto end =
            Snap({.point = point, .eye = eye, .must_be_in_play = true})) {
      return end;
    }
  }
  return std::nullopt;
}

// A sheet is a surface that the vertical line through the point crosses. The
// lowest one counts as a floor whichever way it faces, as in a room made of a
// plain cube. With default snapping, an end just above a floor counts as on it
// too, so that jitter in a game's physics does not change the answer.
Vec3 EndFinder::RaiseOntoFloor(const Vec3& point) const {
  const double thickness = map_.SurfaceThickness(point);
  const double sink = MaxSinkDepth(map_) + thickness;
  const Sheets sheets =
      plumb_.SheetsAt(point, -kInfinity, point[up_] + 2 * sink,
                      barriers_.SolidsIn(Aabb{point, point}.Grown(sink)));
  const auto is_floor_within = [&](size_t i, double lowest, double highest) {
    return i < sheets.size() && (sheets[i].faces_up || i == 0) &&
           sheets[i].upness >= kFloorUpness && sheets[i].height >= lowest &&
           sheets[i].height <= highest;
  };
  size_t above = 0;
  while (above < sheets.size() &&
         sheets[above].height < point[up_] - thickness) {
    ++above;
  }
  // The nearest floor, unless a ceiling is between it and the point.
  size_t floor = above;
  double nearest = is_floor_within(above, -kInfinity, point[up_] + sink)
                       ? sheets[above].height - point[up_]
                       : kInfinity;
  // An end that is barely into the underside of a slab belongs to that side.
  if (above > 0 && !sheets[above - 1].faces_up && 2 * nearest > sink &&
      point[up_] - sheets[above - 1].height <= kDepthInClosedMesh * sink) {
    nearest = kInfinity;
  }
  for (size_t i = 0; snaps_by_default_ && i < above; ++i) {
    if (!is_floor_within(i, point[up_] - std::min(sink, nearest), kInfinity) ||
        (!sheets[i].faces_up && nearest != kInfinity)) {
      continue;
    }
    floor = i;
    nearest = point[up_] - sheets[i].height;
  }
  if (nearest == kInfinity) return point;
  // Take the highest of any floors just above it, such as a rug.
  const double highest = sheets[floor].height + sink;
  for (size_t i = floor + 1; i < sheets.size(); ++i) {
    if (is_floor_within(i, -kInfinity, highest)) floor = i;
  }
  Vec3 top = point;
  top[up_] = sheets[floor].height + 2 * thickness / sheets[floor].upness;
  return top;
}

std::optional<PathEnd> EndFinder::Link(const BoxQuery& query) const {
  const Sweeper sweeper(barriers_, altitude_, radius_);
  std::optional<PathEnd> end;
  int casts = 0;
  ForBoxesInSight(query, 0, [&](const Place& place, const Vec3& there) {
    if (!sweeper.CanFly(query.point, there)) return ++casts == kMostCasts;
    end = PathEnd{query.point, place, {query.point}, false, query.eye};
    return true;
  });
  return end;
}

std::optional<PathEnd> EndFinder::Snap(const BoxQuery& query) const {
  const Sweeper sweeper(barriers_, altitude_, radius_);
  const Vec3& measured_from = snaps_by_default_ ? query.eye : query.point;
  std::optional<PathEnd> end;
  int slides = 0;
  ForBoxesInSight(
      query, snap_reach_, [&](const Place& place, const Vec3& there) {
        const std::vector<Vec3> way = Sweeper::CanJudge(map_)
                                          ? sweeper.Slide(there, query.eye)
                                          : std::vector{there};
        if (glm::distance(way.back(), measured_from) > snap_reach_) {
          return ++slides == kMostSlides;
        }
        end = PathEnd{way.back(),
                      place,
                      {way.rbegin(), way.rend() - 1},
                      way.back() != query.point,
                      query.eye};
        return true;
      });
  return end;
}

void EndFinder::ForBoxesInSight(const BoxQuery& query, double reach,
                                Accept accept) const {
  const Grid& grid = map_.grid();
  const GridPoint center = grid.ToGrid(query.eye);
  reach += kLinkVoxels *
           grid.VoxelSizeAt(Voxel(grid.root().voxels().NearestInside(center)));
  const std::vector<const Solid*> solids =
      barriers_.SolidsIn(Aabb{query.eye, query.eye}.Grown(reach));

  const auto is_hidden = [&](const Vec3& there) {
    return map_.WallBetween(query.eye, there, query.rule) ||
           std::ranges::any_of(solids, [&](const Solid* solid) {
             return solid->IsEnteredBy(query.eye, there);
           });
  };
  int candidates = 0;
  const auto is_done = [&](const Box& box) {
    if (++candidates > limits::kSnapCandidates) return true;
    const Place place{band_.NearestIn(box.voxels, center), box};
    const Vec3 there = InWorld(map_, altitude_, {place.point}).front();
    return (query.other == nullptr ||
            view_.Connects(query.other->box, box, interrupt_)) &&
           !is_hidden(there) &&
           (!query.must_be_in_play || IsInPlay(box, there)) &&
           accept(place, there);
  };
  view_.tree().NearestBox(center, reach / grid.voxel_size(), is_done,
                          interrupt_, band_);
}

std::vector<Vec3> EndFinder::EyesBeyond(
    const Vec3& point, double depth,
    absl::FunctionRef<bool(const Facet&)> may_cross) const {
  constexpr size_t kMostEyes = 4;
  const double thickness = map_.SurfaceThickness(point);
  std::vector<Vec3> eyes;
  map_.AnyFacetNear(point, depth, [&](const Facet& facet) {
    const double height = std::abs(facet.Height(point));
    const Vec3 inward = facet.ClosestPoint(point) - point;
    // If a triangle's nearest point is on its edge, the point is beside it and
    // not behind it, so the triangle is skipped.
    if (height > thickness && glm::length(inward) < 1.01 * height &&
        may_cross(facet)) {
      eyes.push_back(point + inward * (1 + 2 * thickness / height));
    }
    return eyes.size() == kMostEyes;
  });
  return eyes;
}

bool EndFinder::IsUnderABackFace(const Vec3& point) const {
  const Sheets above = plumb_.SheetsAt(point, point[up_], kInfinity);
  return !above.empty() && !above[0].faces_down;
}

// Whether a line straight up from the point leaves more meshes than it has
// entered. Meshes may touch and overlap, as a wall and its roof do.
bool EndFinder::IsEnclosed(const Vec3& point) const {
  int entered = 0;
  for (const Sheet& sheet : plumb_.SheetsAt(point, point[up_], kInfinity)) {
    entered += (sheet.faces_down ? 1 : 0) - (sheet.faces_up ? 1 : 0);
    if (entered < 0) return true;
  }
  return false;
}

// Whether the point has a floor below it, and the back face of another floor
// within snapping distance above it. A point on a wall does not count as buried
// under that wall's top.
bool EndFinder::IsBuried(const Vec3& point) const {
  const auto is_wall = [&](const Facet& facet) {
    return std::abs(UpnessOf(facet.triangle(), up_)) < kFloorUpness;
  };
  if (map_.AnyFacetNear(point, map_.SurfaceThickness(point), is_wall)) {
    return false;
  }
  const double height = point[up_];
  const Sheets above = plumb_.SheetsAt(point, height, height + snap_reach_);
  if (above.empty() || above[0].faces_down) return false;
  const Sheets below = plumb_.SheetsAt(point, -kInfinity, height);
  return !below.empty() && below.back().faces_up;
}

bool EndFinder::HasFloorBelow(const Vec3& point) const {
  const Sheets below = plumb_.SheetsAt(point, -kInfinity, point[up_]);
  return below.size() == 1 || (!below.empty() && below.back().faces_up);
}

bool EndFinder::IsInPlay(const Box& box, const Vec3& point) const {
  return map_.IsInPlay(view_, box, point);
}

}  // namespace airlane
