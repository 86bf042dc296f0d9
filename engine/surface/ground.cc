#include "engine/surface/ground.h"

#include <algorithm>
#include <map>
#include <queue>
#include <tuple>

#include "engine/base/parallel_for.h"

namespace airlane {
namespace {

// An entry in the queue of Ground::Nearest(): a tile, a slab or a cell.
struct Candidate {
  double distance;
  uint32_t arrival;  // Breaks ties.
  const Slab* slab;  // Null for a tile.
  Stance stance;     // Its cell is null for a tile or a slab.

  bool operator<(const Candidate& other) const {
    return std::tie(distance, arrival) >
           std::tie(other.distance, other.arrival);
  }
};

}  // namespace

Ground Ground::With(std::span<const Change> changes, int threads) const {
  const std::map<Column, FloorsPtr, TileOrder> changed(changes.begin(),
                                                       changes.end());
  std::vector<Column> stale;  // The tiles whose gates may change.
  for (const auto& [tile, floors] : changes) {
    stale.push_back(tile);
    for (size_t side = 0; side < kSides; ++side) {
      stale.push_back(tile + StepTo(side));
    }
  }
  std::ranges::sort(stale, TileOrder());
  stale.erase(std::unique(stale.begin(), stale.end()), stale.end());

  const auto floors_at = [&](const Column& at) -> FloorsPtr {
    if (changed.contains(at)) return changed.at(at);
    const Tile* tile = tiles_.At(at);
    return tile == nullptr ? nullptr : tile->floors();
  };
  std::vector<TilePtr> joined(stale.size());
  ParallelFor(stale.size(), threads, [&](size_t i) {
    FloorsPtr floors = floors_at(stale[i]);
    if (floors == nullptr) return;
    std::array<const Floors*, kSides> beside{};
    for (size_t side = 0; side < kSides; ++side) {
      beside[side] = floors_at(stale[i] + StepTo(side)).get();
    }
    joined[i] = std::make_shared<const Tile>(std::move(floors), beside, gait_);
  });

  Ground next = *this;
  next.labels_ = std::make_shared<Labels>();
  Totals& totals = next.totals_;
  for (size_t i = 0; i < stale.size(); ++i) {
    const Tile* old = tiles_.At(stale[i]);
    if (old != nullptr) {
      totals.cells -= old->grid().cells.size();
      totals.slabs -= old->slabs().size();
      totals.bytes -= old->MemoryBytes();
    }
    if (const TilePtr& tile = joined[i]) {
      totals.cells += tile->grid().cells.size();
      totals.slabs += tile->slabs().size();
      totals.bytes += tile->MemoryBytes();
    }
    if (old != joined[i].get()) next.tiles_.Set(stale[i], joined[i]);
  }
  return next;
}

Footing Ground::FootingIn(const Box& slab, const PlanPoint& point) const {
  const Tile& tile = TileOf(slab);
  const Column column = ColumnAt(axes_.Flat(slab.voxels).NearestInside(point));
  return FootingIn({&tile, &tile.CellOf(slab.slab_index(), column), column},
                   point);
}

Footing Ground::FootingIn(const Stance& stance, const PlanPoint& point) const {
  const PlanPoint inside =
      Rect{stance.column, stance.column + 1}.NearestInside(point);
  const double height =
      stance.cell->HeightAt(inside - PlanPoint(stance.column) - 0.5);
  return {stance, axes_.Raise(inside, height)};
}

std::optional<Footing> Ground::Under(const GridPoint& point, double drop,
                                     double lift) const {
  const PlanPoint flat = axes_.Flat(point);
  const double height = point[axes_.up()];
  std::optional<Footing> best;
  double least = kInfinity;
  // A point on the line between two columns is in both.
  extent_.Touching(flat - kRounding, flat + kRounding)
      .ForEach([&](const Column& column) {
        const Tile* tile = tiles_.At(column >> kTileBits);
        if (tile == nullptr) return;
        for (const FloorCell& cell : tile->grid().At(column)) {
          const Footing footing = FootingIn({tile, &cell, column}, flat);
          const double above = height - footing.point[axes_.up()];
          if (above < -lift || above > drop || std::abs(above) >= least) {
            continue;
          }
          least = std::abs(above);
          best = footing;
        }
      });
  return best;
}

std::optional<Footing> Ground::Nearest(
    const GridPoint& point, double reach,
    absl::FunctionRef<bool(const Box&)> wanted,
    absl::FunctionRef<bool(const Footing&)> accept, Interrupt interrupt) const {
  const PlanPoint flat = axes_.Flat(point);
  std::priority_queue<Candidate> queue;
  uint32_t arrivals = 0;
  const auto add = [&](double distance, const Slab* slab,
                       const Stance& stance) {
    if (distance <= reach) queue.push({distance, arrivals++, slab, stance});
  };
  const auto open_tile = [&](const Tile& tile) {
    for (const Slab& slab : tile.slabs()) {
      // A slope may dip below the slab's box within a column.
      const VoxelBox& box = slab.box.voxels;
      const GridPoint lo = GridPoint(box.lo) - axes_.Raise(PlanPoint(0), 2);
      add(glm::distance(point, glm::clamp(point, lo, GridPoint(box.hi))), &slab,
          {&tile});
    }
  };
  const auto open_slab = [&](const Tile& tile, const Slab& slab) {
    slab.rect.Touching(flat - reach, flat + reach)
        .ForEach([&](const Column& column) {
          const Stance stance{
              &tile, &tile.CellOf(slab.box.slab_index(), column), column};
          add(glm::distance(point, FootingIn(stance, flat).point), &slab,
              stance);
        });
  };

  tiles_.ForEachIn(
      TilesOver(extent_.Touching(flat - reach, flat + reach)),
      [&](const Tile& tile) {
        add(glm::distance(flat, tile.grid().rect.NearestInside(flat)), nullptr,
            {&tile});
      });
  for (uint32_t step = 1; !queue.empty(); ++step) {
    if (step % 256 == 0 && interrupt()) break;
    const Candidate next = queue.top();
    queue.pop();
    if (next.slab == nullptr) {
      open_tile(*next.stance.tile);
    } else if (next.stance.cell == nullptr) {
      if (wanted(next.slab->box)) open_slab(*next.stance.tile, *next.slab);
    } else if (const Footing footing = FootingIn(next.stance, flat);
               accept(footing)) {
      return footing;
    }
  }
  return std::nullopt;
}

bool Ground::Connects(const Box& a, const Box& b) const {
  Label();
  return ComponentOf(a) == ComponentOf(b);
}

void Ground::Label() const {
  std::call_once(labels_->once, [this] {
    const Rect all = TilesOver(extent_);
    size_t count = 0;
    tiles_.ForEachIn(all, [&](const Tile& tile) {
      labels_->firsts[&tile] =
          std::exchange(count, count + tile.slabs().size());
    });
    labels_->components.resize(count);

    uint32_t component = 0;
    std::vector<const Box*> frontier;
    const auto reach = [&](const Box& slab) {
      uint32_t& label = ComponentOf(slab);
      if (label != 0) return;
      label = component;
      frontier.push_back(&slab);
    };
    tiles_.ForEachIn(all, [&](const Tile& tile) {
      for (const Slab& slab : tile.slabs()) {
        ++component;
        reach(slab.box);
        while (!frontier.empty()) {
          const Box& next = *frontier.back();
          frontier.pop_back();
          for (const Gate& gate : GatesOf(next)) reach(gate.into);
        }
      }
    });
    labels_->done = true;
  });
}

}  // namespace airlane
