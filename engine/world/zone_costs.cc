#include "engine/world/zone_costs.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/inlined_vector.h"

namespace airlane {
namespace {

// However large a zone is, about this many cells cover its surface.
constexpr double kCellsOnSurface = 1024;

// Whether the surface of a convex solid may pass through the box.
bool Straddles(const Solid& solid, const Aabb& box) {
  const Vec3 offset = glm::abs(box.center() - solid.ClosestPoint(box.center()));
  if (glm::dot(offset - box.size() * 0.5, offset) > 0) return false;
  for (unsigned i = 0; i < 8; ++i) {
    const Vec3 corner = box.lo + box.size() * Vec3(i & 1, i >> 1 & 1, i >> 2);
    if (solid.Depth(corner) == 0) return true;
  }
  return false;
}

}  // namespace

ZoneCosts::ZoneCosts(const Snapshot& snapshot, std::span<const ZoneCost> costs)
    : grid_(snapshot.map().grid()) {
  if (costs.empty()) return;
  Tags tags;
  for (const ZoneCost& cost : costs) tags.push_back(cost.tag);
  snapshot.contents().zones.ForEachTagged(tags, [&](const Zone& zone) {
    double rate = 0;
    for (const ZoneCost& cost : costs) {
      if (absl::c_linear_search(zone.tags, cost.tag)) {
        rate = std::max(rate, cost.multiplier - 1);
      }
    }
    if (rate == 0) return;
    const double area =
        std::min(zone.solid.form()->SurfaceArea(),
                 zone.solid.bounds().Clipped(grid_.bounds()).SurfaceArea());
    zones_.push_back({&zone.solid, rate,
                      std::sqrt(area / kCellsOnSurface) / grid_.voxel_size()});
  });
  index_ = BoundsIndex(zones_.size(),
                       [&](size_t i) { return zones_[i].solid->bounds(); });
}

ZoneCosts ZoneCosts::Prohibitive() const {
  ZoneCosts costly = *this;
  for (Priced& zone : costly.zones_) zone.rate = std::max(zone.rate, 1000.0);
  return costly;
}

double ZoneCosts::Along(const GridPoint& from, const GridPoint& to) const {
  struct Stretch {
    Interval span;
    double rate;
  };
  absl::InlinedVector<Stretch, 4> stretches;
  absl::InlinedVector<double, 8> cuts;
  const Vec3 a = grid_.ToWorld(from);
  const Vec3 b = grid_.ToWorld(to);
  const Aabb around{glm::min(a, b), glm::max(a, b)};
  index_.AnyIn(around, [&](size_t i) {
    if (!zones_[i].solid->bounds().Touches(around)) return false;
    if (const Interval span = zones_[i].solid->Clip(a, b); !span.empty()) {
      stretches.push_back({span, zones_[i].rate});
      cuts.insert(cuts.end(), {span.enter, span.leave});
    }
    return false;
  });
  if (stretches.empty()) return 0;
  absl::c_sort(cuts);
  double toll = 0;
  for (size_t i = 1; i < cuts.size(); ++i) {
    double rate = 0;
    for (const Stretch& each : stretches) {
      if (each.span.enter <= cuts[i - 1] && cuts[i] <= each.span.leave) {
        rate = std::max(rate, each.rate);
      }
    }
    toll += rate * (cuts[i] - cuts[i - 1]);
  }
  return toll * glm::distance(from, to);
}

double ZoneCosts::Along(std::span<const GridPoint> line) const {
  double toll = 0;
  for (size_t i = 1; i < line.size() && !empty(); ++i) {
    toll += Along(line[i - 1], line[i]);
  }
  return toll;
}

ZoneCosts::Core ZoneCosts::CoreAt(const GridPoint& point) const {
  Core costliest;
  for (const Priced& zone : zones_) {
    const Core core{
        zone.solid->Depth(grid_.ToWorld(point)) / grid_.voxel_size(),
        zone.rate};
    if (std::pair(core.radius * core.rate, core.rate) >
        std::pair(costliest.radius * costliest.rate, costliest.rate)) {
      costliest = core;
    }
  }
  return costliest;
}

bool ZoneCosts::AsksToSplit(const VoxelBox& box) const {
  const int side = MaxComponent(box.hi - box.lo);
  const Aabb bounds = grid_.ToWorld(box);
  return side > 1 && index_.AnyIn(bounds, [&](size_t i) {
    const Priced& zone = zones_[i];
    return side > 2 * zone.detail && zone.solid->bounds().Touches(bounds) &&
           Straddles(*zone.solid, bounds);
  });
}

}  // namespace airlane
