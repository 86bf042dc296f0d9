#include "tests/support/recast_peer.h"

#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/Recast.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>
#include <stdexcept>

namespace airlane {
namespace {

constexpr int kMostPolygons = 2048;
constexpr int kCornersOfPolygon = 6;

// Heights get finer cells, as Recast's documentation advises.
constexpr float kHeightCells = 2;

void Require(bool success, const char* step) {
  if (!success) throw std::runtime_error(std::string("Recast failed: ") + step);
}

template <typename T>
auto Owned(T* object, void (*release)(T*)) {
  return std::unique_ptr<T, void (*)(T*)>(object, release);
}

// Detour's callback has no context.
thread_local std::mt19937 random_bits;
float RandomShare() {
  return static_cast<float>(random_bits() >> 8) / (1 << 24);
}

struct Meshes {
  decltype(Owned(rcAllocPolyMesh(), rcFreePolyMesh)) polygons =
      Owned(rcAllocPolyMesh(), rcFreePolyMesh);
  decltype(Owned(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail)) detail =
      Owned(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
};

Meshes BuildMeshes(const Level& level, const Walker& walker, float cell) {
  std::vector<glm::vec3> corners;
  for (const Triangle& triangle : level.triangles) {
    for (const Vec3& corner : triangle.corners) corners.emplace_back(corner);
  }
  std::vector<int> indices(corners.size());
  std::iota(indices.begin(), indices.end(), 0);
  const auto corner_count = static_cast<int>(corners.size());
  const int triangles = corner_count / 3;

  const float rise = cell / kHeightCells;
  const auto height = static_cast<int>(std::ceil(walker.height / rise));
  const auto climb = static_cast<int>(std::floor(walker.step / rise));
  const auto radius = static_cast<int>(std::ceil(walker.radius / cell));
  glm::vec3 lo;
  glm::vec3 hi;
  rcCalcBounds(&corners[0].x, corner_count, &lo.x, &hi.x);
  int width = 0;
  int depth = 0;
  rcCalcGridSize(&lo.x, &hi.x, cell, &width, &depth);

  rcContext context(false);
  const auto solid = Owned(rcAllocHeightfield(), rcFreeHeightField);
  Require(rcCreateHeightfield(&context, *solid, width, depth, &lo.x, &hi.x,
                              cell, rise),
          "heightfield");
  std::vector<unsigned char> areas(level.triangles.size());
  rcMarkWalkableTriangles(&context, static_cast<float>(walker.max_slope),
                          &corners[0].x, corner_count, indices.data(),
                          triangles, areas.data());
  Require(rcRasterizeTriangles(&context, &corners[0].x, corner_count,
                               indices.data(), areas.data(), triangles, *solid,
                               climb),
          "spans");
  rcFilterLowHangingWalkableObstacles(&context, climb, *solid);
  rcFilterLedgeSpans(&context, height, climb, *solid);
  rcFilterWalkableLowHeightSpans(&context, height, *solid);

  const auto open =
      Owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
  const auto contours = Owned(rcAllocContourSet(), rcFreeContourSet);
  Meshes meshes;
  Require(rcBuildCompactHeightfield(&context, height, climb, *solid, *open) &&
              rcErodeWalkableArea(&context, radius, *open) &&
              rcBuildDistanceField(&context, *open) &&
              rcBuildRegions(&context, *open, 0, 8 * 8, 20 * 20),
          "regions");
  Require(rcBuildContours(&context, *open, 1.3F, static_cast<int>(12 / cell),
                          *contours) &&
              rcBuildPolyMesh(&context, *contours, kCornersOfPolygon,
                              *meshes.polygons) &&
              rcBuildPolyMeshDetail(&context, *meshes.polygons, *open, 6 * cell,
                                    rise, *meshes.detail),
          "polygons");
  return meshes;
}

}  // namespace

RecastPeer::RecastPeer(const Level& level, const Walker& walker,
                       double voxel_size)
    : walker_(walker),
      mesh_(dtAllocNavMesh(), dtFreeNavMesh),
      query_(dtAllocNavMeshQuery(), dtFreeNavMeshQuery) {
  const Meshes meshes =
      BuildMeshes(level, walker, static_cast<float>(voxel_size));
  const rcPolyMesh& mesh = *meshes.polygons;
  polygons_ = mesh.npolys;
  std::fill_n(mesh.flags, mesh.npolys, 1);

  dtNavMeshCreateParams params{};
  params.verts = mesh.verts;
  params.vertCount = mesh.nverts;
  params.polys = mesh.polys;
  params.polyAreas = mesh.areas;
  params.polyFlags = mesh.flags;
  params.polyCount = mesh.npolys;
  params.nvp = mesh.nvp;
  params.detailMeshes = meshes.detail->meshes;
  params.detailVerts = meshes.detail->verts;
  params.detailVertsCount = meshes.detail->nverts;
  params.detailTris = meshes.detail->tris;
  params.detailTriCount = meshes.detail->ntris;
  params.walkableHeight = static_cast<float>(walker.height);
  params.walkableRadius = static_cast<float>(walker.radius);
  params.walkableClimb = static_cast<float>(walker.step);
  rcVcopy(params.bmin, mesh.bmin);
  rcVcopy(params.bmax, mesh.bmax);
  params.cs = mesh.cs;
  params.ch = mesh.ch;
  params.buildBvTree = true;
  unsigned char* data = nullptr;
  int size = 0;
  Require(dtCreateNavMeshData(&params, &data, &size) &&
              dtStatusSucceed(mesh_->init(data, size, DT_TILE_FREE_DATA)) &&
              dtStatusSucceed(query_->init(mesh_.get(), 2 * kMostPolygons)),
          "navigation mesh");
}

std::vector<PathRequest> RecastPeer::RandomWalks(size_t count,
                                                 uint32_t seed) const {
  random_bits.seed(seed);
  const dtQueryFilter filter;
  const auto draw = [&] {
    dtPolyRef polygon = 0;
    glm::vec3 point;
    // It fails for a point that rounding puts outside its polygon.
    for (int tries = 0; dtStatusFailed(
             query_->findRandomPoint(&filter, RandomShare, &polygon, &point.x));
         ++tries) {
      Require(tries < 8, "random point");
    }
    return Vec3(point);
  };
  std::vector<PathRequest> walks(count, {.snap_distance = 2 * walker_.radius,
                                         .locomotion = Locomotion::kWalk});
  for (PathRequest& walk : walks) {
    walk.start = draw();
    walk.goal = draw();
  }
  return walks;
}

std::optional<std::vector<Vec3>> RecastPeer::Find(const Vec3& start,
                                                  const Vec3& goal) const {
  const dtQueryFilter filter;
  const glm::vec3 reach(static_cast<float>(2 * walker_.radius));
  std::array<glm::vec3, 2> ends = {glm::vec3(start), glm::vec3(goal)};
  std::array<dtPolyRef, 2> polygons{};
  for (size_t i = 0; i < 2; ++i) {
    const glm::vec3 asked = ends[i];
    query_->findNearestPoly(&asked.x, &reach.x, &filter, &polygons[i],
                            &ends[i].x);
    if (polygons[i] == 0) return std::nullopt;
  }
  std::array<dtPolyRef, kMostPolygons> corridor;
  int length = 0;
  query_->findPath(polygons[0], polygons[1], &ends[0].x, &ends[1].x, &filter,
                   corridor.data(), &length, kMostPolygons);
  if (length == 0 || corridor[static_cast<size_t>(length - 1)] != polygons[1]) {
    return std::nullopt;
  }

  std::array<glm::vec3, kMostPolygons> corners;
  int count = 0;
  query_->findStraightPath(&ends[0].x, &ends[1].x, corridor.data(), length,
                           &corners[0].x, nullptr, nullptr, &count,
                           kMostPolygons);
  return std::vector<Vec3>(corners.begin(), corners.begin() + count);
}

}  // namespace airlane
