#include "engine/octree/region_builder.h"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "engine/base/disjoint_sets.h"

namespace airlane {
namespace {

constexpr uint64_t kFaceCount = 6;

Region WholeOf(const VoxelBox& box) {
  return {box, static_cast<float>(box.volume())};
}

void Absorb(const Region& part, Region& whole) {
  whole.bounds = whole.bounds.Including(part.bounds);
  whole.volume += part.volume;
}

uint32_t OwnerOfBox(const Node& chunk, size_t box) {
  const std::vector<uint32_t>& owners = chunk.regions.get()->owners;
  return owners.empty() ? 0 : owners[box];
}

// Grows `into` to include `portal`, if both join the same two regions. Returns
// whether they do.
bool TryMerge(const RegionPortal& portal, RegionPortal& into) {
  if (portal.low != into.low || portal.high != into.high) return false;
  into.bounds = into.bounds.Including(portal.bounds);
  return true;
}

}  // namespace

std::unique_ptr<NodeRegions> RegionBuilder::Build(
    const Subtree& subtree) const {
  static std::atomic<uint64_t> serials = kFaceCount;
  auto built = std::make_unique<NodeRegions>();
  if (subtree.is_branch()) {
    BuildBranch(subtree, *built);
  } else {
    BuildChunk(subtree, *built);
  }
  built->serial = ++serials;
  return built;
}

uint32_t RegionBuilder::CountIn(const Subtree& subtree) {
  if (subtree.node == nullptr) return 0;
  if (subtree.node->is_open()) return 1;
  return static_cast<uint32_t>(subtree.node->regions.get()->regions.size());
}

Region RegionBuilder::RegionIn(const Subtree& subtree, uint32_t index) const {
  return subtree.node->is_open()
             ? WholeOf(subtree.cube.voxels().Clipped(extent_))
             : subtree.node->regions.get()->regions[index];
}

uint32_t RegionBuilder::IndexAt(const Subtree& leaf, const Voxel& voxel) {
  if (leaf.node->is_open() || leaf.node->regions.get()->owners.empty()) {
    return 0;
  }
  const Voxel cell = leaf.cube.CellsOver({voxel, voxel + 1}).lo;
  return OwnerOfBox(*leaf.node, *leaf.node->chunk()->BoxIndexAt(cell));
}

// A flood fill. The boxes that it has reached gather at the front of `order`.
void RegionBuilder::BuildChunk(const Subtree& chunk, NodeRegions& built) const {
  const std::vector<LocalBox>& boxes = chunk.node->chunk()->boxes;
  std::vector<uint32_t> order(boxes.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<uint32_t> owners(boxes.size());
  for (size_t next = 0, reached = 0; next < order.size(); ++next) {
    const LocalBox box = boxes[order[next]];
    const Region part = WholeOf(BoxIn(chunk.cube, box));
    if (next == reached) {
      built.regions.push_back(part);
      ++reached;
    } else {
      Absorb(part, built.regions.back());
    }
    owners[order[next]] = static_cast<uint32_t>(built.regions.size() - 1);
    for (size_t other = reached; other < order.size(); ++other) {
      if (box.SharesFaceWith(boxes[order[other]])) {
        std::swap(order[other], order[reached++]);
      }
    }
  }
  if (built.regions.size() > 1) built.owners = std::move(owners);
}

void RegionBuilder::BuildBranch(const Subtree& branch,
                                NodeRegions& built) const {
  uint32_t members = 0;
  for (unsigned i = 0; i < 8; ++i) {
    built.first_member[i] = members;
    members += CountIn(branch.Child(i));
  }

  DisjointSets sets(members);
  for (int axis = 0; axis < 3; ++axis) {
    for (unsigned low = 0; low < 8; ++low) {
      const unsigned high = low | 1U << axis;
      if (low == high) continue;
      ForEachPortal(branch.Child(low), branch.Child(high), axis,
                    [&](const RegionPortal& portal) {
                      sets.Join(built.first_member[low] + portal.low,
                                built.first_member[high] + portal.high);
                    });
    }
  }

  built.owners.assign(members, NodeRegions::kNoOwner);
  for (unsigned i = 0; i < 8; ++i) {
    const Subtree child = branch.Child(i);
    for (uint32_t index = 0; index < CountIn(child); ++index) {
      const Region part = RegionIn(child, index);
      if (child.cube.voxels().Contains(part.bounds.Grown(1))) continue;
      const uint32_t member = built.first_member[i] + index;
      uint32_t& owner = built.owners[sets.Find(member)];
      if (owner == NodeRegions::kNoOwner) {
        owner = static_cast<uint32_t>(built.regions.size());
        built.regions.push_back(part);
      } else {
        Absorb(part, built.regions[owner]);
      }
      built.owners[member] = owner;
    }
  }
}

void RegionBuilder::ForEachPortal(const Subtree& low, const Subtree& high,
                                  int axis, Visit visit) const {
  if (low.node == nullptr || high.node == nullptr) return;
  if (!low.is_branch() && !high.is_branch()) {
    JoinLeaves(low, high, visit);
  } else if (low.cube.level != high.cube.level && !low.node->is_open() &&
             !high.node->is_open()) {
    JoinChildren(low, high, axis, visit);
  } else {
    for (const RegionPortal& portal : PortalsBetween(low, high, axis).portals) {
      visit(portal);
    }
  }
}

const FacePortals& RegionBuilder::PortalsBetween(const Subtree& low,
                                                 const Subtree& high,
                                                 int axis) const {
  // All open neighbours across one face give the same portals, so the face's
  // number serves as their serial number.
  const auto serial_of = [&](const Subtree& side, int face) {
    return side.node->is_open() ? static_cast<uint64_t>(face)
                                : side.node->regions.get()->serial;
  };
  const uint64_t low_serial = serial_of(low, 2 * axis);
  const uint64_t high_serial = serial_of(high, 2 * axis + 1);
  const uint64_t older = std::min(low_serial, high_serial);
  const Subtree& newer = older == low_serial ? high : low;
  const Published<FacePortals>* slot = &newer.node->regions.get()->faces;
  for (; slot->get() != nullptr; slot = &slot->get()->next) {
    if (slot->get()->neighbour == older) return *slot->get();
  }

  auto made = std::make_unique<FacePortals>(FacePortals{older});
  std::vector<RegionPortal>& portals = made->portals;
  JoinChildren(low, high, axis, [&](const RegionPortal& portal) {
    if (portals.empty() || !TryMerge(portal, portals.back())) {
      portals.push_back(portal);
    }
  });
  std::ranges::sort(portals, {}, [](const RegionPortal& portal) {
    return std::pair(portal.low, portal.high);
  });
  size_t kept = 0;
  for (const RegionPortal& portal : portals) {
    if (kept == 0 || !TryMerge(portal, portals[kept - 1])) {
      portals[kept++] = portal;
    }
  }
  portals.resize(kept);
  portals.shrink_to_fit();
  for (;; slot = &slot->get()->next) {
    const FacePortals& face = slot->Publish(made);
    if (face.neighbour == older) return face;
  }
}

void RegionBuilder::JoinLeaves(const Subtree& low, const Subtree& high,
                               Visit visit) const {
  struct Piece {
    VoxelBox box;
    uint32_t region;
  };
  using Pieces = absl::InlinedVector<Piece, 32>;
  const auto gather = [this](const Subtree& leaf, const Cube& beside,
                             Pieces& pieces) {
    if (leaf.node->is_open()) {
      pieces.push_back({leaf.cube.voxels().Clipped(extent_), 0});
      return;
    }
    const LocalBox face(leaf.cube.CellsOver(
        beside.voxels().Grown(1).Clipped(leaf.cube.voxels())));
    const std::vector<LocalBox>& boxes = leaf.node->chunk()->boxes;
    for (size_t i = 0; i < boxes.size(); ++i) {
      if (!boxes[i].Overlaps(face)) continue;
      pieces.push_back({BoxIn(leaf.cube, boxes[i]), OwnerOfBox(*leaf.node, i)});
    }
  };
  Pieces near;
  Pieces far;
  gather(low, high.cube, near);
  gather(high, low.cube, far);
  std::optional<RegionPortal> portal;
  for (const Piece& from : near) {
    for (const Piece& to : far) {
      if (!from.box.SharesFaceWith(to.box)) continue;
      const RegionPortal next{from.region, to.region, from.box.Clipped(to.box)};
      if (portal && TryMerge(next, *portal)) continue;
      if (portal) visit(*portal);
      portal = next;
    }
  }
  if (portal) visit(*portal);
}

// Descends into whichever sides are branches. A leaf is paired, whole, with
// each child of the branch beside it.
void RegionBuilder::JoinChildren(const Subtree& low, const Subtree& high,
                                 int axis, Visit visit) const {
  const auto part_of = [](const Subtree& side, unsigned child) {
    return side.is_branch() ? side.Child(child) : side;
  };
  const auto owner_in = [](const Subtree& side, unsigned child,
                           uint32_t index) {
    return side.is_branch() ? OwnerOf(side, child, index) : index;
  };
  for (unsigned far = 0; far < 8; ++far) {
    const unsigned near = far | 1U << axis;
    if (near == far) continue;
    ForEachPortal(part_of(low, near), part_of(high, far), axis,
                  [&](const RegionPortal& portal) {
                    visit({owner_in(low, near, portal.low),
                           owner_in(high, far, portal.high), portal.bounds});
                  });
  }
}

}  // namespace airlane
