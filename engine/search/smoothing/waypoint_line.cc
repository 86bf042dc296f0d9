#include "engine/search/smoothing/waypoint_line.h"

#include <array>

#include "engine/base/invariant.h"
#include "engine/graph/portal.h"

namespace airlane {
namespace {

// A change is not worth making for less than this share of the line's cost.
constexpr double kWorthwhileSaving = 1e-4;
constexpr int kRounds = 6;

// Waypoints zigzag, so one may be in sight although the one before it is not.
// This is how far to look beyond the last one that could be reached.
constexpr size_t kMaxHiddenWaypoints = 4;

double CostOf(const ZoneCosts& zone_costs,
              std::initializer_list<GridPoint> points) {
  return zone_costs.CostOf({points.begin(), points.size()});
}

// Moves a corner to lower the cost, by pattern search. It tries steps along its
// two segments, across the corner and along the axes, and halves the step when
// none helps.
GridPoint NudgeCorner(const SmoothingSpace& space, const ZoneCosts& zone_costs,
                      const GridPoint& before, GridPoint corner,
                      const GridPoint& after, double least_gain) {
  constexpr int kMostTries = 48;
  double cost = CostOf(zone_costs, {before, corner, after});
  double step = LengthOf(std::array{before, corner, after}) / 4;
  for (int tries = 0; step > 1.0 / 64 && tries < kMostTries; ++tries) {
    const GridPoint back = UnitOrZero(before - corner);
    const GridPoint ahead = UnitOrZero(after - corner);
    const GridPoint sideways = UnitOrZero(glm::cross(back, ahead));
    const double old_cost = cost;
    for (const GridPoint& way :
         {back, ahead, UnitOrZero(back + ahead), sideways, GridPoint(1, 0, 0),
          GridPoint(0, 1, 0), GridPoint(0, 0, 1)}) {
      for (const double length : {step, -step}) {
        const GridPoint moved = space.band().Clamp(corner + way * length);
        const double new_cost = CostOf(zone_costs, {before, moved, after});
        if (new_cost < cost - least_gain && space.Sees(before, moved) &&
            space.Sees(moved, after)) {
          cost = new_cost;
          corner = moved;
        }
      }
    }
    if (cost == old_cost) step /= 2;
  }
  return corner;
}

// Appends the two ends of a cheaper cut across the corner to `line`, or the
// corner itself if there is no such cut.
void Cut(const SmoothingSpace& space, const ZoneCosts& zone_costs,
         const GridPoint& corner, const GridPoint& next, double least_gain,
         Line& line) {
  const GridPoint back = line.back() - corner;
  const GridPoint ahead = next - corner;
  double depth = std::min(glm::length(back), glm::length(ahead));
  while ((depth /= 2) > least_gain + kInset) {
    const GridPoint from = corner + glm::normalize(back) * depth;
    const GridPoint to = corner + glm::normalize(ahead) * depth;
    if (CostOf(zone_costs, {from, to}) <
            CostOf(zone_costs, {from, corner, to}) - least_gain &&
        space.Sees(from, to)) {
      line.insert(line.end(), {from, to});
      return;
    }
  }
  line.push_back(corner);
}

// Appends `next` to `line`, with a new corner before it if that lowers the
// cost. This lets a line bend so as to cross a zone by a shorter way.
void Bend(const SmoothingSpace& space, const ZoneCosts& zone_costs,
          const GridPoint& next, double least_gain, Line& line) {
  const GridPoint from = line.back();
  if (zone_costs.Along(from, next) > least_gain) {
    const GridPoint middle = (from + next) * 0.5;
    const GridPoint moved =
        NudgeCorner(space, zone_costs, from, middle, next, least_gain);
    if (moved != middle) line.push_back(moved);
  }
  line.push_back(next);
}

}  // namespace

Line ThroughWaypoints(const SmoothingSpace& space,
                      std::span<const VoxelBox> corridor,
                      std::span<const GridPoint> entries, Waypoints waypoints) {
  AIRLANE_ASSERT(!corridor.empty() && entries.size() == corridor.size());
  // The fallback points since the last waypoint. Each is sure to see the next,
  // because they lie well within one box, or face each other across a portal.
  Line sure = {space.ClampInto(corridor.front(), space.start())};
  Line line = {space.start()};
  const auto reach = [&](const GridPoint& waypoint) {
    sure.push_back(waypoint);
    for (size_t next = 0; next < sure.size();) {
      size_t seen = sure.size() - 1;
      while (seen > next && !space.Sees(line.back(), sure[seen])) --seen;
      if (sure[seen] != line.back()) line.push_back(sure[seen]);
      next = seen + 1;
    }
    sure.clear();
  };
  for (size_t i = 1; i < corridor.size(); ++i) {
    const Portal portal(corridor[i - 1], corridor[i], space.inset());
    GridPoint crossing = portal.Clamp(entries[i]);
    if (waypoints != Waypoints::kFaces) {
      portal.Cross(line.back(), entries[i], crossing);
    }
    sure.push_back(space.ClampInto(corridor[i - 1], crossing));
    const GridPoint inside = space.ClampInto(corridor[i], crossing);
    if (waypoints == Waypoints::kFaces) {
      reach(inside);
      continue;
    }
    sure.push_back(inside);
    if (i + 1 < corridor.size()) {
      reach(space.ClampInto(corridor[i], corridor[i].center()));
    }
  }
  sure.push_back(space.ClampInto(corridor.back(), space.end()));
  reach(space.end());
  if (line.size() == 1) line.push_back(space.end());
  return line;
}

void SkipWaypoints(const SmoothingSpace& space, const ZoneCosts& zone_costs,
                   Line& line) {
  size_t kept = 0;
  for (size_t at = 0; at + 1 < line.size();) {
    size_t seen = at + 1;
    double cost = CostOf(zone_costs, {line[at], line[seen]});
    for (size_t i = at + 2; i < line.size() && i <= seen + kMaxHiddenWaypoints;
         ++i) {
      cost += CostOf(zone_costs, {line[i - 1], line[i]});
      if (CostOf(zone_costs, {line[at], line[i]}) <= cost + kRounding &&
          space.Sees(line[at], line[i])) {
        seen = i;
      }
    }
    line[++kept] = line[seen];
    at = seen;
  }
  line.resize(kept + 1);
}

void MinimizeCost(const SmoothingSpace& space, const ZoneCosts& zone_costs,
                  Line& line) {
  SkipWaypoints(space, zone_costs, line);
  for (int round = 0; round < kRounds; ++round) {
    const double cost = zone_costs.CostOf(line);
    const double least_gain = cost * kWorthwhileSaving;
    for (size_t i = 1; i + 1 < line.size(); ++i) {
      line[i] = NudgeCorner(space, zone_costs, line[i - 1], line[i],
                            line[i + 1], least_gain / 4);
    }
    Line cut = {line.front()};
    for (size_t i = 1; i + 1 < line.size(); ++i) {
      Cut(space, zone_costs, line[i], line[i + 1], least_gain, cut);
    }
    cut.push_back(line.back());
    line.resize(1);
    for (size_t i = 1; i < cut.size(); ++i) {
      Bend(space, zone_costs, cut[i], least_gain, line);
    }
    SkipWaypoints(space, zone_costs, line);
    if (zone_costs.CostOf(line) > cost - 2 * least_gain) return;
  }
}

}  // namespace airlane
