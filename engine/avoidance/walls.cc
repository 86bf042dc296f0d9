#include "engine/avoidance/walls.h"

#include "engine/octree/sight.h"
#include "engine/surface/trace_line.h"
#include "engine/world/altitude.h"
#include "engine/world/barriers.h"

namespace airlane {
namespace {

std::optional<Contact> ContactOf(const SweepProbe& probe) {
  if (!probe.found()) return std::nullopt;
  return Contact{probe.score(), probe.normal()};
}

// A straight walk, as far as the ground allows.
struct GroundTrace {
  GroundTrace(const Grid& grid, const Ground& ground, const Vec3& from,
              const Vec3& to) {
    const double step = std::max(1.0, InVoxels(ground.gait().step));
    const GridPoint start = grid.ToGrid(from);
    const std::optional<Footing> footing = ground.Under(start, step, step);
    if (!footing) return;
    stance = footing->stance;
    // A start on the line between two columns may count as in either.
    const PlanPoint low(stance.column);
    const PlanPoint first =
        glm::clamp(ground.axes().Flat(start), low, low + (1 - kRounding));
    const PlanPoint last = ground.axes().Flat(grid.ToGrid(to));
    is_whole =
        TraceLine(ground, stance, first, last, 0,
                  [&](const Stance&, double, double leave) { share = leave; });
    end = first + (last - first) * share;
  }

  Stance stance;  // Has no tile if the start is not on the ground.
  PlanPoint end{0};
  double share = 0;
  bool is_whole = false;
};

}  // namespace

std::optional<Contact> Walls::Sweep(const Vec3& from, const Vec3& to) const {
  std::optional<Contact> first;
  if (ground != nullptr || !IsOpen(from, to)) {
    first = SweepBarriers(from, to, radius);
  }
  if (snapshot->contents().bodies.size() == 0) return first;

  const Vec3 lift = ground == nullptr ? Vec3(0) : up() * radius;
  SweepProbe probe(from + lift, to + lift, radius + skin(),
                   SweepProbe::Overlap::kMayBeLeft);
  snapshot->DescendBodies(probe, [&](const Body& body) {
    if (probe.Bound(body.solid.bounds()) < probe.score() && Avoids(body) &&
        body.solid.Examine(probe) &&
        (!first || probe.score() < first->distance)) {
      first = {probe.score(), probe.normal(), &body};
    }
  });
  return first;
}

std::optional<Contact> Walls::SweepBarriers(const Vec3& from, const Vec3& to,
                                            double flyer_radius) const {
  const Map& map = snapshot->map();
  if (ground == nullptr) {
    const double reach = flyer_radius + map.level().triangle_error + skin();
    SweepProbe probe(from, to, reach, SweepProbe::Overlap::kMayBeLeft);
    Barriers{*snapshot, access->ignore, access->forbidden_zones}.Examine(probe);
    if (access->altitude.is_limited()) {
      probe.TryOutside(InWorld(map, access->altitude).Grown(reach));
    }
    return ContactOf(probe);
  }
  const GroundTrace trace(map.grid(), *ground, from, to);
  if (trace.is_whole) return std::nullopt;
  if (trace.stance.tile == nullptr) return Contact{0, UnitOrZero(from - to)};
  // The wall is the side of the last cell at which the walk stopped.
  const PlanPoint heading = ground->axes().Flat(GridPoint(to - from));
  const PlanPoint ahead =
      (trace.end - PlanPoint(trace.stance.column) - 0.5) * glm::sign(heading);
  const int axis = ahead.x >= ahead.y ? 0 : 1;
  PlanPoint normal(0);
  normal[axis] = -glm::sign(heading[axis]);
  return Contact{trace.share * glm::distance(from, to),
                 Vec3(ground->axes().Raise(normal, 0))};
}

bool Walls::IsOpen(const Vec3& from, const Vec3& to) const {
  const Map& map = snapshot->map();
  if (ground != nullptr) {
    // The walk may end on another storey.
    const std::optional<Vec3> end = Walk(from, to);
    return end && glm::distance(*end, to) <= InVoxels(ground->gait().height) /
                                                 2 * map.grid().voxel_size();
  }
  return tree != nullptr &&
         (!access->altitude.is_limited() ||
          InWorld(map, access->altitude).Contains(to)) &&
         InSight(*tree, map.grid().ToGrid(from), map.grid().ToGrid(to)) &&
         snapshot->ShipOn(from, to, radius + 2 * skin()) == nullptr &&
         (access->forbidden_zones.empty() ||
          !IsObstructed(from, to, radius + 2 * skin()));
}

bool Walls::IsObstructed(const Vec3& from, const Vec3& to,
                         double distance) const {
  const auto near = [&](const Aabb& box) {
    return box.Grown(distance).IsCrossedBy(from, to);
  };
  bool obstructed = false;
  snapshot->obstacles().ForEachWhere(near, [&](const Obstacle& obstacle) {
    obstructed = obstructed || (obstacle.InForce(access->ignore) &&
                                obstacle.solid.IsNear(from, to, distance));
  });
  if (obstructed || access->forbidden_zones.empty()) return obstructed;
  snapshot->contents().zones.ForEachWhere(near, [&](const Zone& zone) {
    obstructed = obstructed || (zone.HasAny(access->forbidden_zones) &&
                                zone.solid.IsNear(from, to, distance));
  });
  return obstructed;
}

std::optional<Vec3> Walls::Walk(const Vec3& from, const Vec3& to) const {
  const Grid& grid = snapshot->map().grid();
  const GroundTrace trace(grid, *ground, from, to);
  if (!trace.is_whole) return std::nullopt;
  const int axis = ground->axes().up();
  Vec3 feet = to;
  feet[axis] =
      grid.ToWorld(ground->FootingIn(trace.stance, trace.end).point)[axis];
  return feet;
}

const Octree* TreeFor(const Snapshot& snapshot, double radius) {
  const std::vector<Layer>& layers = snapshot.map().layers();
  for (size_t layer = 0; layer < layers.size(); ++layer) {
    if (layers[layer].radius() >= radius) return &snapshot.view(layer).tree();
  }
  return nullptr;
}

}  // namespace airlane
