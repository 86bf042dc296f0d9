#include "engine/surface/span_field.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>
#include <utility>

#include "engine/base/limits.h"
#include "engine/geometry/prepared_shape.h"
#include "engine/surface/cell_filters.h"
#include "engine/surface/face.h"

namespace airlane {
namespace {

constexpr int kSearchSteps = 40;
constexpr Height kMostSteepHeight = 0x7fff;
constexpr Height kAbyss = std::numeric_limits<Height>::min();

// The argument, from 0 to 1, at which a concave function is greatest.
template <typename Function>
double Peak(Function value_at) {
  double from = 0;
  double to = 1;
  for (int step = 0; step < kSearchSteps; ++step) {
    const double left = from + (to - from) * 0.45;
    const double right = from + (to - from) * 0.55;
    if (value_at(left) < value_at(right)) {
      from = left;
    } else {
      to = right;
    }
  }
  return (from + to) / 2;
}

}  // namespace

Aabb SpanField::Surroundings() const {
  Aabb box = grid_.ToWorld(axes_.Raise(window_, 0, 0))
                 .Grown(2 * kRounding * grid_.voxel_size());
  box.lo[axes_.up()] = -kInfinity;
  box.hi[axes_.up()] = kInfinity;
  return box.Clipped(
      grid_.bounds().Grown((InVoxels(gait_.height) + 1) * grid_.voxel_size()));
}

SpanField::Fragment& SpanField::AddFragment(const Column& column, double low,
                                            double top) {
  const Height base = HeightBelow(low);
  return fragments_.emplace_back(
      Fragment{static_cast<uint32_t>(window_.IndexOf(column)), HeightAbove(top),
               base, base});
}

void SpanField::Add(const Prop& prop) {
  const Solid& solid = *prop.solid;
  const Aabb surroundings = Surroundings().Grown(prop.growth);
  if (!solid.bounds().Touches(surroundings)) return;
  if (const std::optional<Solid::Round> round = solid.AsRound()) {
    AddRound(round->from, round->to, round->radius + prop.growth, prop.firm);
  } else if (solid.form()->is_convex()) {
    const size_t first = fragments_.size();
    const bool thick = solid.thickness() > kWeld * grid_.voxel_size();
    for (const Triangle& face : solid.Faces()) AddFace(face, prop, thick);
    Fill(first);
  } else {
    solid.AnyTriangleIn(surroundings, [&](const Triangle& triangle) {
      AddFace(triangle, prop, false);
      return false;
    });
  }
}

void SpanField::AddFace(const Triangle& triangle, const Prop& prop,
                        bool of_filled) {
  const Face face(grid_, axes_, triangle);
  const double growth = prop.growth / grid_.voxel_size();
  const bool gentle = prop.firm && face.upness() >= gait_.upness;

  // As with voxels, a thin shape blocks even the columns that it only touches,
  // and a broad one does not. That keeps grid-aligned floors and boxes exact.
  const bool broad = of_filled || (gentle && face.breadth() > kWeld);
  face.ForEachPart(
      window_, growth + (broad ? -kRounding : kRounding),
      [&](const Face::Part& part) {
        Fragment& fragment =
            AddFragment(part.column, part.low - growth, part.top + growth);
        fragment.firm = prop.firm;
        fragment.corners = part.corners;
        if (!gentle) return;
        fragment.gentle = true;
        fragment.rise = {static_cast<int16_t>(face.rise().x * kPerVoxel),
                         static_cast<int16_t>(face.rise().y * kPerVoxel)};
      });
}

void SpanField::Fill(size_t first) {
  const std::span<Fragment> shape = std::span(fragments_).subspan(first);
  bases_.resize(window_.area());
  for (const Fragment& fragment : shape) bases_[fragment.column] = kSky;
  for (const Fragment& fragment : shape) {
    bases_[fragment.column] = std::min(bases_[fragment.column], fragment.base);
  }
  for (Fragment& fragment : shape) fragment.base = bases_[fragment.column];
}

// A capsule is a ball swept along a segment. Over one column, the height that
// the ball reaches is a concave function of its place on the segment, so Peak()
// finds the extremes.
void SpanField::AddRound(const Vec3& from, const Vec3& to, double radius,
                         bool firm) {
  const GridPoint a = grid_.ToGrid(from);
  const GridPoint b = grid_.ToGrid(to);
  const double reach = radius / grid_.voxel_size();
  const Rect near = window_.Touching(axes_.Flat(glm::min(a, b)) - reach,
                                     axes_.Flat(glm::max(a, b)) + reach);
  near.ForEach([&](const Column& column) {
    const auto gap_at = [&](double along) {
      const PlanPoint center = axes_.Flat(a + (b - a) * along);
      return glm::distance(
          center, glm::clamp(center, PlanPoint(column), PlanPoint(column + 1)));
    };
    const auto bulge_at = [&](double along) {
      const double gap = gap_at(along);
      return std::sqrt(std::max(0.0, reach * reach - gap * gap));
    };
    const auto height_at = [&](double along, double way) {
      return (a + (b - a) * along)[axes_.up()] + way * bulge_at(along);
    };
    const auto farthest = [&](double way) {
      if (a == b) return 0.0;
      return Peak([&](double along) {
        const double gap = gap_at(along);
        return gap > reach ? -limits::kMagnitude * (1 + gap)
                           : way * height_at(along, way);
      });
    };
    const double nearest =
        a == b ? 0 : Peak([&](double along) { return -gap_at(along); });
    if (gap_at(nearest) > reach) return;
    const double highest = farthest(1);
    const double top = std::max(height_at(highest, 1), height_at(nearest, 1));
    Fragment& fragment = AddFragment(column, top, top);
    fragment.base = HeightBelow(
        std::min(height_at(farthest(-1), -1), height_at(nearest, -1)));
    fragment.firm = firm;
    fragment.gentle = firm && bulge_at(highest) >= gait_.upness * reach;
    if (fragment.gentle) return;
    fragment.corners = CornersWhere(column, [&](const PlanPoint& corner) {
      const Vec3 at(corner, 0);
      return glm::distance(at, ClosestOnSegment({axes_.Flat(a), 0},
                                                {axes_.Flat(b), 0}, at)) <
             reach;
    });
  });
}

void SpanField::AddBlock(const Aabb& block, bool firm) {
  const GridPoint lo = grid_.ToGrid(block.lo);
  const GridPoint hi = grid_.ToGrid(block.hi);
  const double slack = std::min(kRounding, MinComponent(hi - lo) / 4);
  window_.Touching(axes_.Flat(lo) + slack, axes_.Flat(hi) - slack)
      .ForEach([&](const Column& column) {
        Fragment& fragment =
            AddFragment(column, hi[axes_.up()], hi[axes_.up()]);
        fragment.base = HeightBelow(lo[axes_.up()]);
        fragment.gentle = fragment.firm = firm;
        fragment.corners = CornersWhere(column, [&](const PlanPoint& corner) {
          return corner == glm::clamp(corner, axes_.Flat(lo), axes_.Flat(hi));
        });
      });
}

void SpanField::Sort() {
  std::vector<uint32_t> ends(window_.area() + 1);
  for (const Fragment& fragment : fragments_) ++ends[fragment.column + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Fragment> sorted(fragments_.size());
  for (const Fragment& fragment : fragments_) {
    sorted[ends[fragment.column]++] = fragment;
  }
  uint32_t begin = 0;
  for (const uint32_t end : ends) {
    std::sort(sorted.begin() + begin, sorted.begin() + end,
              [](const Fragment& a, const Fragment& b) {
                return std::tie(b.top, a.low, a.rise) <
                       std::tie(a.top, b.low, b.rise);
              });
    begin = end;
  }
  fragments_ = std::move(sorted);
}

// A column is sampled at its corners. If it has steep faces, a gentle face
// counts only if it is exposed at a corner, which rules out buried faces and
// hairline ledges.
const SpanField::Fragment* SpanField::TreadAmong(
    std::span<const Fragment> near) {
  const auto is_buried_at = [&](const Fragment& tread, unsigned corner) {
    return std::ranges::any_of(near, [&](const Fragment& other) {
      return !other.gentle && (other.corners & corner) != 0 &&
             other.top > tread.top + 2;
    });
  };
  const bool has_steep =
      std::ranges::any_of(near, [](const Fragment& fragment) {
        return !fragment.gentle && fragment.corners != 0;
      });
  for (const Fragment& fragment : near) {
    if (!fragment.gentle) continue;
    if (!has_steep) return &fragment;
    for (const unsigned corner : {1U, 2U, 4U, 8U}) {
      if ((fragment.corners & corner) != 0 && !is_buried_at(fragment, corner)) {
        return &fragment;
      }
    }
  }
  return nullptr;
}

// A steep top may be stood on if it is within a step of gentle ground, like the
// edge of a stair or a stone on a floor. A shape that is not firm may never be
// stood on, however low it is, unless firm ground covers it.
SpanField::Top SpanField::MeasureTop(std::span<const Fragment> span,
                                     FloorCell& cell) const {
  cell.top = span.front().top;
  Height low = cell.top;
  // At each corner, ground that reaches it is at least this high.
  std::array<Height, 4> under{kAbyss, kAbyss, kAbyss, kAbyss};
  bool gentle = false;
  size_t near = 0;
  for (; near < span.size() && span[near].top >= low - gait_.step; ++near) {
    const Fragment& fragment = span[near];
    if (!fragment.firm && (!gentle || fragment.top >= low - 2)) {
      return Top::kNotFirm;
    }
    if (!fragment.gentle) continue;
    gentle = true;
    for (size_t i = 0; i < under.size(); ++i) {
      if ((fragment.corners >> i & 1) == 0) continue;
      under[i] = std::max(under[i], fragment.low);
    }
    // Only a face that carries on from the top is part of its slope.
    if (fragment.top < low - 2) continue;
    if (low == cell.top) cell.rise = fragment.rise;
    low = std::min(low, fragment.low);
  }
  // A slope ends where it dives under other ground.
  const Height covered = std::ranges::min(under);
  cell.depth = static_cast<int16_t>(
      std::min(cell.top - std::max(low, covered), 32 * kPerVoxel));
  cell.whole = covered != kAbyss;

  const Fragment* tread = TreadAmong(span.first(near));
  if (tread == nullptr) return Top::kSteep;
  cell.steep_height =
      std::min(cell.top - tread->top, kMostSteepHeight) & kMostSteepHeight;
  return Top::kGentle;
}

CellGrid SpanField::Floors(
    absl::FunctionRef<bool(const Column&, const FloorCell&)> keep) && {
  Sort();
  std::vector<bool> steep;
  auto next = fragments_.cbegin();
  const auto add_cells = [&](const Column& column, auto& cells) {
    const auto in_column = [&] {
      return next != fragments_.cend() &&
             next->column == window_.IndexOf(column);
    };
    for (Height ceiling = kSky; in_column();) {
      // A gap with no head room is as good as solid.
      const auto first = next;
      Height base = next->base;
      for (; in_column() && next->top > base - gait_.height; ++next) {
        base = std::min(base, next->base);
      }
      FloorCell cell{.ceiling = std::exchange(ceiling, base)};
      const Top top = MeasureTop({first, next}, cell);
      if (top != Top::kNotFirm && keep(column, cell)) {
        cells.push_back(cell);
        steep.push_back(top == Top::kSteep);
      }
    }
  };
  return DropCliffs(CellGrid::Build(window_, add_cells), steep, gait_);
}

}  // namespace airlane
