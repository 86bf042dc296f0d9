#include "engine/inspect/cell_pages.h"

#include <bit>
#include <numeric>
#include <utility>

#include "engine/inspect/octant.h"

namespace airlane {
namespace {

// Fills one page. A page starts at a Morton key, so a descent can take up where
// the last one ended.
class Pager {
 public:
  explicit Pager(const CellQuery& query) : query_(query) {}

  // Whether the octant belongs to this page. Counts one unit of work, and ends
  // the page if the work has run out.
  bool Admits(const Octant& octant) {
    const Cube& cube = octant.cube();
    if (page_.next != 0 || cube.end_key() <= query_.page ||
        !octant.voxels().Overlaps(query_.within)) {
      return false;
    }
    if (++work_ > query_.work) page_.next = cube.first_key();
    return page_.next == 0;
  }

  // Descends into each octant for which `visit` returns true.
  void Descend(const Octant& octant,
               absl::FunctionRef<bool(const Octant&)> visit) {
    if (!Admits(octant) || !visit(octant)) return;
    for (unsigned i = 0; i < 8; ++i) Descend(octant.Child(i), visit);
  }

  // Visits the boxes of the page that overlap the query's range.
  void ForEachBox(const Octree& tree,
                  absl::FunctionRef<void(const Box&)> visit) {
    Descend(Octant(tree), [&](const Octant& octant) {
      if (octant.cube().level < query_.finest_level) return false;
      if (!octant.is_terminal()) return true;
      tree.ForEachBoxIn(octant.voxels().Clipped(query_.within), visit);
      return false;
    });
  }

  void Spend(size_t work) { work_ += work; }

  void Add(const VoxelBox& voxels, uint32_t value) {
    page_.cells.push_back({GridPoint(voxels.lo), GridPoint(voxels.hi), value});
  }

  void AddIfLevelFits(const VoxelBox& voxels, int level, uint32_t value) {
    if (level >= query_.finest_level && level <= query_.coarsest_level) {
      Add(voxels, value);
    }
  }

  CellPage Finish() && { return std::move(page_); }

 private:
  const CellQuery& query_;
  CellPage page_;
  size_t work_ = 0;
};

int LevelOf(const VoxelBox& box) {
  return static_cast<int>(
      std::bit_width(static_cast<unsigned>(MaxComponent(box.hi - box.lo) - 1)));
}

CellPage ListNodes(const Octree& tree, const CellQuery& query, Fill wanted) {
  Pager pager(query);
  pager.Descend(Octant(tree), [&](const Octant& octant) {
    const int level = octant.cube().level;
    const bool is_mixed = octant.blocked() == Fill::kSome;
    if (is_mixed && level > query.finest_level) return true;
    if (is_mixed ? wanted == Fill::kAll && octant.HasSolid()
                 : octant.blocked() == wanted) {
      pager.AddIfLevelFits(octant.voxels(), level,
                           static_cast<uint32_t>(level));
    }
    return false;
  });
  return std::move(pager).Finish();
}

uint32_t HashOf(const ChunkVoxels& voxels) {
  return static_cast<uint32_t>(
      std::accumulate(voxels.leaves.begin(), voxels.leaves.end(), uint64_t{1},
                      [](uint64_t hash, uint64_t leaf) {
                        hash = (hash ^ leaf) * 0x9e3779b97f4a7c15;
                        return hash ^ hash >> 32;
                      }));
}

// `bare` is the bare tree's node for the octant, or the open node that contains
// it. No obstacle changes one that is solid.
void FindRebuilt(const Octant& octant, const Node* bare, Pager& pager) {
  if (bare == nullptr || octant.node() == bare ||
      octant.blocked() == Fill::kNone || !pager.Admits(octant)) {
    return;
  }
  if (octant.is_terminal()) {
    const Node* node = octant.node();
    pager.Add(octant.voxels(),
              node == nullptr ? 0 : HashOf(node->chunk()->blocked));
    pager.Spend(8);
    return;
  }
  for (unsigned i = 0; i < 8; ++i) {
    FindRebuilt(octant.Child(i),
                bare->is_branch() ? bare->children()[i].get() : bare, pager);
  }
}

void AddSlab(const Axes& axes, const Tile& tile, uint32_t index,
             CellPage& page) {
  const Rect& whole = tile.slabs()[index].rect;
  const auto add = [&](const Rect& part) {
    const double height = InVoxels(tile.CellOf(index, part.lo).top);
    page.cells.push_back({axes.Raise(PlanPoint(part.lo), height),
                          axes.Raise(PlanPoint(part.hi), height),
                          static_cast<uint32_t>(whole.area())});
  };
  const Height first = tile.CellOf(index, whole.lo).top;
  bool is_level = true;
  whole.ForEach([&](const Column& column) {
    is_level &=
        std::abs(tile.CellOf(index, column).top - first) < kPerVoxel / 8;
  });
  if (is_level) {
    add(whole);
  } else {
    whole.ForEach([&](const Column& column) { add({column, column + 1}); });
  }
}

}  // namespace

CellPage ListFreeNodes(const View& view, const CellQuery& query) {
  return ListNodes(view.tree(), query, Fill::kNone);
}

CellPage ListSolidNodes(const View& view, const CellQuery& query) {
  return ListNodes(view.tree(), query, Fill::kAll);
}

CellPage ListBoxes(const View& view, const CellQuery& query) {
  Pager pager(query);
  pager.ForEachBox(view.tree(), [&](const Box& box) {
    pager.Spend(1);
    pager.AddIfLevelFits(box.voxels, LevelOf(box.voxels),
                         view.ComponentOf(box));
  });
  return std::move(pager).Finish();
}

CellPage ListPortals(const View& view, const CellQuery& query) {
  Pager pager(query);
  pager.ForEachBox(view.tree(), [&](const Box& box) {
    // Each portal is listed once, by the box on its low side. A vast box beside
    // a surface may have more portals than a page holds, so the rest are
    // dropped.
    size_t left = query.work;
    view.ForEachNeighbour(box, [&](const Box& neighbour) {
      pager.Spend(1);
      const VoxelBox& other = neighbour.voxels;
      if (left == 0 || MinComponent(box.voxels.hi - other.lo) > 0 ||
          !other.Clipped(box.voxels.Grown(1)).Overlaps(query.within)) {
        return;
      }
      --left;
      const VoxelBox portal = box.voxels.Clipped(other);
      pager.AddIfLevelFits(portal, LevelOf(portal), 0);
    });
  });
  return std::move(pager).Finish();
}

CellPage ListRebuiltChunks(const View& view, const View& bare,
                           const CellQuery& query) {
  Pager pager(query);
  FindRebuilt(Octant(view.tree()), bare.tree().root().get(), pager);
  return std::move(pager).Finish();
}

// A page starts at a tile, counted row by row within the range.
CellPage ListGround(const Ground& ground, const CellQuery& query) {
  const Rect tiles =
      TilesOver(ground.axes().Flat(query.within).Clipped(ground.extent()));
  CellPage page;
  size_t work = 0;
  for (uint64_t at = query.page; at < tiles.area(); ++at) {
    if (++work > query.work) {
      page.next = at;
      break;
    }
    const auto row = static_cast<uint64_t>(tiles.hi.x - tiles.lo.x);
    const Tile* tile = ground.tiles().At(tiles.lo + Column(at % row, at / row));
    if (tile == nullptr) continue;
    work += tile->grid().cells.size();
    for (uint32_t i = 0; i < tile->slabs().size(); ++i) {
      if (tile->slabs()[i].box.voxels.Overlaps(query.within)) {
        AddSlab(ground.axes(), *tile, i, page);
      }
    }
  }
  return page;
}

CensusPage TakeCensus(const Octree& tree, uint64_t page) {
  // Counting is much less work than listing.
  const CellQuery query{.within = tree.extent(),
                        .page = page,
                        .work = 4 * limits::kInspectedPerPage};
  Pager pager(query);
  CensusPage census;
  pager.Descend(Octant(tree), [&](const Octant& octant) {
    if (!octant.is_terminal()) return true;
    tree.ForEachBoxIn(octant.voxels(), [&](const Box& box) {
      ++census.boxes;
      census.voxels += box.voxels.volume();
    });
    tree.ForEachLeafIn(octant.voxels(), [&](const VoxelBox& /*leaf*/) {
      ++census.leaves;
      pager.Spend(1);
    });
    return false;
  });
  census.next = std::move(pager).Finish().next;
  return census;
}

}  // namespace airlane
