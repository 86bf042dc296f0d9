#include "client/inspect/overlay.h"

#include "absl/strings/str_cat.h"

namespace airlane {
namespace {

constexpr size_t kMostBoxes = 1'000'000;

// Adds a box with the edges u, v and w. They must be right-handed, so that its
// faces point outward.
void AddBlock(const Vec3& corner, const Vec3& u, const Vec3& v, const Vec3& w,
              Mesh& mesh) {
  constexpr uint32_t kFaces[][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
  const auto first = static_cast<uint32_t>(mesh.vertices.size());
  for (int i = 0; i < 8; ++i) {
    const Vec3 steps(i & 1, i >> 1 & 1, i >> 2);
    mesh.vertices.push_back(corner + u * steps.x + v * steps.y + w * steps.z);
  }
  for (const auto& [a, b, c, d] : kFaces) {
    mesh.triangles.push_back({first + a, first + b, first + c});
    mesh.triangles.push_back({first + a, first + c, first + d});
  }
}

class BoxDrawing {
 public:
  BoxDrawing(Overlay blank, const Aabb& within)
      : overlay_(std::move(blank)), within_(within) {}

  void Add(const Aabb& whole) {
    const Aabb box = whole.Clipped(within_);
    const Vec3 size = box.size();
    if (MinComponent(size) <= 0 || ++count_ > kMostBoxes) return;
    AddBlock(box.lo, {size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z},
             overlay_.mesh);
  }

  absl::StatusOr<Overlay> Finish() && {
    if (count_ <= kMostBoxes) return std::move(overlay_);
    return absl::ResourceExhaustedError(
        absl::StrCat("the ", overlay_.name, " would be ", count_,
                     " blocks, and the limit is ", kMostBoxes,
                     "; choose a part with --within"));
  }

 private:
  Overlay overlay_;
  Aabb within_;
  size_t count_ = 0;
};

}  // namespace

absl::StatusOr<Overlay> DrawBlockedVoxels(const Grid& grid, const Octree& tree,
                                          const Aabb& within) {
  BoxDrawing drawing({"voxels", {0.9, 0.3, 0.2, 0.6}},
                     within.Clipped(grid.ToWorld(tree.extent())));
  tree.ForEachNode([&](const Node* node, const Cube& cube) {
    const Aabb box = grid.ToWorld(cube.voxels());
    if (node == nullptr) drawing.Add(box);
    if (node == nullptr || node->is_open() || node->is_branch() ||
        !box.Touches(within)) {
      return;
    }
    for (const LocalBox& cells : MergeFreeVoxels(~node->chunk()->blocked)) {
      drawing.Add(grid.ToWorld(cube.VoxelsOf(cells.voxels())));
    }
  });
  return std::move(drawing).Finish();
}

absl::StatusOr<Overlay> DrawFreeBoxes(const Grid& grid, const Octree& tree,
                                      const Aabb& within) {
  BoxDrawing drawing({"boxes", {0.2, 0.6, 0.9, 0.15}}, within);
  tree.ForEachBoxIn(
      grid.VoxelsTouching(within, tree.extent()), [&](const Box& box) {
        drawing.Add(grid.ToWorld(box.voxels).Grown(-grid.voxel_size() / 32));
      });
  return std::move(drawing).Finish();
}

Overlay DrawPaths(std::span<const Path> paths, double thickness) {
  Overlay overlay{"paths", {1, 0.85, 0.1, 1}};
  for (const Path& path : paths) {
    for (size_t i = 1; i < path.points.size(); ++i) {
      const Vec3 along = path.points[i] - path.points[i - 1];
      if (along == Vec3(0)) continue;
      const Vec3 other =
          std::abs(along.x) < std::abs(along.y) ? Vec3(1, 0, 0) : Vec3(0, 1, 0);
      const Vec3 u = glm::normalize(glm::cross(other, along)) * thickness;
      const Vec3 v = glm::cross(glm::normalize(along), u);
      AddBlock(path.points[i - 1] - (u + v) / 2.0, u, v, along, overlay.mesh);
    }
  }
  return overlay;
}

}  // namespace airlane
