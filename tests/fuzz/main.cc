// airlane-fuzz: libFuzzer on the readers that are our own. AIRLANE_FUZZ_TARGET
// names one. The last argument is the folder of its corpus, which this seeds.

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "client/import/glb.h"
#include "client/import/obj_file.h"
#include "client/import/ply_file.h"
#include "client/import/query_file.h"
#include "client/import/stl_file.h"
#include "client/import/voxel_file.h"
#include "engine/bake/bake.h"
#include "engine/format/airmap.h"
#include "engine/format/bytes.h"
#include "engine/format/container.h"
#include "engine/search/pathfinder.h"
#include "engine/world/snapshot.h"
#include "engine/world/world.h"

namespace airlane {
namespace {

constexpr size_t kMemoryLimit = size_t{8} << 20;

void Require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "finding: %s\n", what);
  std::abort();
}

// A map that has been accepted must be safe to use as a server does.
void Use(const std::shared_ptr<const Map>& map) {
  Require(map->MemoryBytes() <= kMemoryLimit, "the map is over its limit");
  const Aabb& bounds = map->grid().bounds();
  const double voxel = map->grid().voxel_size();
  World world(map);
  world.Apply(AddObstacle{"ball", Sphere{2 * voxel}, {bounds.center()}})
      .IgnoreError();
  int polls = 0;
  Pathfinder()
      .Find(*world.snapshot(),
            {.start = bounds.lo + bounds.size() * 0.2,
             .goal = bounds.hi - bounds.size() * 0.2,
             .snap_distance = 3 * voxel,
             .allow_partial = true,
             .max_volumes = 1,
             .margin = voxel,
             .curve = CurveRequest()},
            [&] { return ++polls > 20; })
      .IgnoreError();
}

// The input is a list of sections, each a tag, a 16-bit length and a payload.
// It is packed with a right checksum, as an attacker would.
void FuzzAirmap(absl::string_view input) {
  DecodeAirmap(input, 1, kMemoryLimit).IgnoreError();
  std::vector<Section> sections;
  for (ByteReader in(input); in.ok() && !in.done();) {
    Section section{std::string(in.GetBytes(4))};
    section.payload = std::string(in.GetBytes(in.Get<uint16_t>()));
    if (in.ok()) sections.push_back(std::move(section));
  }
  const std::string file = PackSections(sections).value();
  const bool outlined = OutlineAirmap(file, kMemoryLimit).ok();
  if (const auto map = DecodeAirmap(file, 1, kMemoryLimit); map.ok()) {
    Require(outlined, "a sound map has no outline");
    Use(*map);
  }
}

std::vector<std::string> AirmapSeeds() {
  Level level;
  level.engine = "godot";
  level.triangles = {{{Vec3(5, 0, 0), Vec3(5, 9, 0), Vec3(5, 0, 9)}}};
  const std::vector<Vec3> corners = {Vec3(0), {2, 0, 0}, {0, 2, 0}, {0, 0, 2}};
  for (const Shape& shape :
       {Shape(Sphere{1}), Shape(Cuboid{Vec3(2)}), Shape(Capsule{1, 2}),
        Shape(Hull{corners}), Shape(Mesh{corners, {{0, 1, 2}}})}) {
    level.solids.push_back(Solid::Create(shape, {Vec3(8)}).value());
  }
  VoxelModel model{.size = Voxel(4), .listed = {}};
  model.List(Voxel(1));
  level.voxels = std::make_shared<VoxelModel>(model);
  const Aabb bounds{Vec3(0), {60, 14, 14}};
  const VolumePlan plan{
      {{"a", {Vec3(0), Vec3(14)}, 1}, {"b", {{32, 0, 0}, bounds.hi}, 2}}};

  std::vector<std::string> seeds;
  for (const BakeOptions& options :
       {BakeOptions{.radii = {0, 1}, .bounds = bounds},
        BakeOptions{.walkers = {{1, 3, 1}}, .bounds = bounds, .plan = plan}}) {
    const std::string file =
        EncodeAirmap(*Bake(level, options).value()).value();
    Allowance allowance(kMemoryLimit);
    const std::vector<Section> sections =
        UnpackSections(file, allowance).value();
    ByteWriter out;
    for (const Section& section : sections) {
      out.PutBytes(section.tag);
      out.Put(static_cast<uint16_t>(section.payload.size()));
      out.PutBytes(section.payload);
    }
    seeds.insert(seeds.end(), {file, out.bytes()});
  }
  return seeds;
}

void FuzzVoxels(absl::string_view input) {
  absl::StatusOr<VoxelModel> model = ParseVoxelFile(input);
  if (!model.ok()) return;
  Level level;
  level.voxels = std::make_shared<VoxelModel>(*std::move(model));
  Require(level.Check().ok(), "the voxel model is not sound");
  Bake(std::move(level),
       {.threads = 1, .memory_limit_bytes = kMemoryLimit / 16})
      .IgnoreError();
}

void FuzzQueries(absl::string_view input) {
  const auto queries = ParseQueries(input, 1 + input.size() % 3);
  if (!queries.ok()) return;
  for (const Query& query : *queries) {
    Require(
        !glm::any(glm::isnan(query.start)) && !glm::any(glm::isnan(query.goal)),
        "a query is not a number");
  }
}

void FuzzMeshes(absl::string_view input) {
  ParseObjFile(input).IgnoreError();
  ParseStlFile(input).IgnoreError();
  ParsePlyFile(input).IgnoreError();
  if (IsGlb(input)) UnpackGlb(input).IgnoreError();
}

std::vector<std::string> MeshSeeds() {
  const std::string ply =
      " 1.0\nelement vertex 3\nproperty uchar x\nproperty uchar y\nproperty "
      "uchar z\n"
      "element face 1\nproperty list uchar char vertex_indices\nend_header\n";
  const std::string stl =
      "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 "
      "0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n";
  const std::string obj =
      "o a\ng b c\nusemtl d\nv 0 0 0\nv 2 0 0\nv 1 1 0\nv 2 2 0\nf 1/1 2 3 "
      "\\\n-1\n";
  return {obj,
          stl,
          std::string(80, ' ') + '\1' + std::string(53, '\0'),
          "ply\nformat ascii" + ply + "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n",
          "ply\nformat binary_big_endian" + ply + "abcdefghi\3\1\2\1",
          PackGlb({"{}", "data"})};
}

struct Target {
  void (*fuzz)(absl::string_view);
  std::vector<std::string> seeds;
};

void (*chosen)(absl::string_view) = nullptr;

void Choose(const char* name, const std::string& corpus) {
  const std::map<std::string, Target> targets = {
      {"airmap", {FuzzAirmap, AirmapSeeds()}},
      {"3dmap",
       {FuzzVoxels,
        {"voxel 20 4 4\n17 2 3\n", "rev_voxel 40 40 2 # note\r\n1 1 1\r\n"}}},
      {"queries",
       {FuzzQueries,
        {"# note\n0 0 0 1 1 1e2 -1\n",
         "version 1\nA.3dmap\n1 2 3 4 5 6 7.5 1.1\n"}}},
      {"meshes", {FuzzMeshes, MeshSeeds()}}};
  const auto target = targets.find(name == nullptr ? "" : name);
  Require(target != targets.end(),
          "AIRLANE_FUZZ_TARGET must be airmap, 3dmap, queries or meshes");
  chosen = target->second.fuzz;
  for (const std::string& seed : target->second.seeds) {
    std::ofstream(corpus + "/" + ContentHash(seed), std::ios::binary) << seed;
  }
}

}  // namespace
}  // namespace airlane

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  airlane::Choose(std::getenv("AIRLANE_FUZZ_TARGET"), (*argv)[*argc - 1]);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  airlane::chosen({reinterpret_cast<const char*>(data), size});
  return 0;
}
