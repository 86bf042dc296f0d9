// Baking and inspecting through the real programs.

#include <grpcpp/create_channel.h>

#include "airlane/v1/bakes.grpc.pb.h"
#include "client/import/level_file.h"
#include "engine/format/container.h"
#include "engine/format/file.h"
#include "tests/e2e/command.h"
#include "tests/e2e/live_server.h"
#include "tests/support/level_files.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

using absl::StatusCode;
using testing::HasSubstr;

class Baking : public testing::Test {
 protected:
  const TempDirectory files_;
  const std::string level_ = files_.Write("a.fbx", FbxText());
  const std::string scene_ = files_.Write("scene.toml", R"(
    engine = "unreal"
    radii = [30]
    seeds = [[0, 0, 0]]
    [[file]]
    path = "a.fbx"
    [[shape]]
    capsule = [50, 100]
    at = [3000, 300, 300]
    [[volume]]
    name = "near"
    bounds = [[0, 0, 0], [2000, 1000, 1000]]
    voxel_size = 20
    [[volume]]
    name = "far"
    bounds = [[2500, 0, 0], [3500, 1000, 1000]]
    voxel_size = 40
  )");
  const std::string map_ = files_ / "a.airmap";
};

TEST_F(Baking, SaysWhatItChoseAndWhatItLeftOut) {
  const std::string bake =
      "bake " + level_ + " " + files_.Write("b.dae", ColladaText()) + " -o " +
      map_ + " --engine unity --radius 0.5 --exclude lake --exclude tree*";
  const Outcome outcome = Airlane(bake + " --explain");
  EXPECT_THAT(outcome.err, HasSubstr("chose voxel size 0.25"));
  EXPECT_THAT(outcome.out,
              HasSubstr("a.fbx: Wall/Lake, layer fluids, 1 triangle: left out "
                        "(excluded by \"lake\")"));
  const Json baked = JsonOf(bake);
  EXPECT_EQ(baked["triangles"], 2);
  EXPECT_EQ(baked["bounds"], Json::parse("[[-7.5,-0.5,0.5],[1.5,58,6.5]]"));
  EXPECT_THAT(baked["warnings"].at(0), HasSubstr("\"tree*\" matches nothing"));
}

TEST_F(Baking, FlagsOverrideAScene) {
  const Json baked = JsonOf("bake " + scene_ + " -o " + map_ +
                            " --radius 10 --gap blocked --seed 3000,900,900 "
                            "--volume 2000,0,0,2500,500,500,80");
  EXPECT_EQ(baked["radii"], Json::parse("[10]"));
  EXPECT_EQ(baked["volumes"].at(2)["name"], "volume-3");
  const std::string route =
      "route --map " + map_ + " --from 50,50,50 --to 3400,900,900";
  EXPECT_EQ(JsonOf(route)["status"], "complete");
  EXPECT_EQ(JsonOf(route + " --max-volumes 2")["status"], "unreachable");
  ExpectFailure("bake " + scene_ + " -o " + map_ + " --scale 2", 1,
                "keys of their own");
  ExpectFailure("bake " + scene_ + " -o " + level_, 1,
                "it is the input itself");
  ExpectFailure("bake " + scene_ + " -o " + map_ + " --engine source", 2,
                "unreal");
}

TEST_F(Baking, InspectCountsRegionsAndMemory) {
  const std::string room =
      files_.Write("room.3dmap", "rev_voxel 40 20 20\n1 1 1\n1 1 2\n30 5 5\n");
  JsonOf("bake " + room + " -o " + map_ + " --scale 2");
  const Json layer = JsonOf("inspect " + map_)["layers"].at(0);
  EXPECT_EQ(layer["regions"], Json::parse(R"([
      {"volume": 16, "boxes": 1, "bounds": [[2,2,2],[4,4,6]], "point": [3,3,4]},
      {"volume": 8, "boxes": 1, "bounds": [[60,10,10],[62,12,12]], "point": [61,11,11]}])"));
  EXPECT_EQ(
      layer["nodes_by_level"].back(),
      Json::parse(
          R"({"side": 32, "branches": 0, "open": 0, "chunks": 2, "blocked": 6})"));
  EXPECT_EQ(layer["uniform_grid_bytes"], 16'000);
  EXPECT_EQ(layer["full_octree_bytes"], 299'593);
  EXPECT_THAT(Airlane("inspect " + map_ + " --regions 1").out,
              HasSubstr("and 1 smaller"));
}

TEST_F(Baking, ExportsLieOverTheLevel) {
  JsonOf("bake " + level_ + " -o " + map_ +
         " --engine unreal --voxel-size 30 --exclude lake --bounds "
         "-140,60,-40,740,640,1040");
  for (const std::string name : {"o.gltf", "o.glb", "o.obj"}) {
    JsonOf("inspect " + map_ + " --export " + files_ / name +
           " --show voxels,boxes,paths --from 0,200,300 --to 0,500,300");
    const auto expect_bounds = [&](const std::string& part,
                                   const Aabb& expected, double within) {
      const Aabb bounds = ImportScene({.files = {{files_ / name}},
                                       .engine = "unreal",
                                       .include = {part}})
                              .value()
                              .level.Bounds();
      EXPECT_LE(MaxComponent(glm::max(glm::abs(bounds.lo - expected.lo),
                                      glm::abs(bounds.hi - expected.hi))),
                within)
          << name << " " << part;
    };
    expect_bounds("voxels", {{100, 300, 200}, {500, 400, 800}}, 30.01);
    expect_bounds("boxes", {{-140, 60, -40}, {740, 640, 1040}}, 31);
    expect_bounds("paths", {{0, 200, 300}, {0, 500, 300}}, 7.51);
  }
  ExpectFailure("inspect " + map_ + " --export " + files_ / "o.fbx", 1,
                "expected .gltf, .glb or .obj");
  ExpectFailure(
      "inspect " + map_ + " --export " + files_ / "o.obj --show paths", 1,
      "--from");
}

TEST_F(Baking, TheServerBakesTheSameBytes) {
  LiveServer server;
  const std::string at = " --server " + server.address();
  JsonOf("bake " + scene_ + " -o " + map_);
  const Json map = JsonOf("map bake m " + scene_ + at);
  EXPECT_EQ(map["content_hash"], ContentHash(ReadFile(map_).value()));
  EXPECT_EQ(map["state"], "ready");
  EXPECT_EQ(map["up"], "z");

  EXPECT_EQ(JsonLines("map volumes m" + at).size(), 2);
  EXPECT_EQ(JsonOf("map volumes m --within 2100,0,0,2500,0,0" + at)["name"],
            "far");
  EXPECT_THAT(JsonLines("map volumes m --within 2100,0,0,2400,9,9" + at),
              testing::IsEmpty());
  JsonOf("world create w --map m" + at);
  EXPECT_EQ(
      JsonOf(
          "route --world w --from 50,50,50 --to 3400,900,900 --max-volumes 1" +
          at)["status"],
      "unreachable");

  ExpectFailure("map bake n " + level_ + " --voxel-size 0.001" + at, 1,
                "raise the voxel size");
  EXPECT_EQ(JsonOf("map get n" + at)["state"], "failed");
}

TEST_F(Baking, SearchesGoOnUntilABakeIsCancelled) {
  LiveServer server;
  server.Host("w", TwoRooms());
  Client& client = server.client();
  Level vast;
  AddQuad(vast, Vec3(0), {0, 900, 4000}, {4000, 700, 0});
  int reports = 0;
  const auto cancel_soon = [&](double share) {
    if (share == 0 || ++reports > 1) return;
    EXPECT_EQ(client.GetMap("m").value().bake.state, MapState::kBaking);
    EXPECT_EQ(client.FindPath("w", kThroughTheDoor).value().value.status,
              PathStatus::kComplete);
    EXPECT_EQ(server.Metric("airlane_baking_maps"), 1);
    EXPECT_THAT(client.CancelBake("m"), IsOk());
  };
  EXPECT_THAT(client.BakeMap("m", vast, {.progress = cancel_soon}),
              Fails(StatusCode::kCancelled, "cancelled"));
  const auto has_failed = [&](const char* name) {
    return Eventually([&] {
      return client.GetMap(name).value().bake.state == MapState::kFailed;
    });
  };
  EXPECT_TRUE(has_failed("m"));

  bool begun = false;
  EXPECT_THAT(client.BakeMap("n", vast,
                             {.progress = [&](double) { begun = true; },
                              .interrupt = [&] { return begun; }}),
              Fails(StatusCode::kCancelled, "cancelled"));
  EXPECT_TRUE(has_failed("n"));
  EXPECT_EQ(server.Metric("airlane_failed_maps"), 2);
}

TEST_F(Baking, AStreamThatIsWrongOrCutShortMakesNoMap) {
  LiveServer server;
  v1::BakeService::Stub stub(grpc::CreateChannel(
      server.address(), grpc::InsecureChannelCredentials()));
  const auto message_for =
      [&](std::initializer_list<v1::BakeMapRequest> parts) {
        grpc::ClientContext context;
        const auto stream = stub.BakeMap(&context);
        for (const v1::BakeMapRequest& part : parts) stream->Write(part);
        stream->WritesDone();
        const grpc::Status status = stream->Finish();
        EXPECT_EQ(status.error_code(), grpc::INVALID_ARGUMENT);
        return status.error_message();
      };
  v1::BakeMapRequest settings;
  settings.mutable_settings()->set_name("m");
  v1::BakeMapRequest geometry;
  v1::Mesh& mesh = *geometry.mutable_geometry()->add_meshes();
  EXPECT_THAT(message_for({geometry}), HasSubstr("start with its settings"));
  EXPECT_THAT(message_for({settings, settings}), HasSubstr("only geometry"));
  EXPECT_THAT(message_for({settings, geometry}), HasSubstr("before its `end`"));
  mesh.mutable_indices()->Resize(3, 7);
  EXPECT_THAT(message_for({settings, geometry}), HasSubstr("uses vertex 7"));
  EXPECT_EQ(server.client().GetMap("m").value().content_hash, "");
}

}  // namespace
}  // namespace airlane
