#include "client/import/level_file.h"
#include "client/import/obj_file.h"
#include "client/import/query_file.h"
#include "client/import/voxel_file.h"
#include "tests/support/matchers.h"
#include "tests/support/temp_directory.h"

namespace airlane {
namespace {

using testing::ElementsAre;

const std::string kCorners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
const Triangle kTriangle{{Vec3(0), Vec3(1, 0, 0), Vec3(0, 1, 0)}};

std::vector<Triangle> TrianglesIn(const std::string& obj) {
  return *ParseObjFile(obj).value().objects.at(0).surfaces.at(0).triangles;
}

TEST(ObjFile, ReadsEverySpellingOfAFace) {
  for (const std::string& text : {
           kCorners + "f 1 2 3",
           kCorners + "f -3 -2 -1\n",
           kCorners + "vt 0 0\nvn 0 0 1\nf 1/1/1 2//1 3/1\n",
           kCorners + "f 1 2 \\\n 3 # the end\n",
           kCorners + "mtllib missing.mtl\nusemtl stone\nl 1 2\np 1\nf 1 2 3\n",
           "f 1 2 3\n" + kCorners,
           std::string("\xEF\xBB\xBFv\t0 0 0 1\r\n\r\n  v +1 0 0 0.5 0.5 "
                       "0.5\rv 0 1e0 .0\r\nf 1 2 3 \r\n"),
       }) {
    EXPECT_THAT(TrianglesIn(text), ElementsAre(kTriangle)) << text;
  }
}

TEST(ObjFile, CoversAConcavePolygonAndNoMore) {
  const auto triangles = TrianglesIn(
      "v 3 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nv 0 0 0\nv 3 0 0\nf 1 2 3 4 5 6\n");
  double area = 0;
  for (const Triangle& triangle : triangles) area += triangle.SurfaceArea();
  EXPECT_DOUBLE_EQ(area, 5);
}

TEST(ObjFile, NamesTheLineThatIsWrong) {
  for (const char* line :
       {"v 1 2", "v nan 0 0", "v 1,5 0 0", "v 1e30 0 0", "f 1 2", "f 1 2 4",
        "f 0 1 2", "f -4 1 2", "f 1 2 x", "surf 0 1 0 1 1 2 3", "<html>"}) {
    EXPECT_THAT(ParseObjFile(kCorners + line + "\nf 1 2 3\n"),
                IsInvalid("line 4: "))
        << line;
  }
  EXPECT_THAT(ParseObjFile(kCorners + "f 1 \\\n2 3\nv\n"),
              IsInvalid("line 6: "));

  EXPECT_THAT(ParseObjFile(std::string("v\0 \0", 4)), IsInvalid("UTF-16"));
}

TEST(VoxelFile, ListsSolidCellsOrFreeOnes) {
  const VoxelModel solid =
      ParseVoxelFile("voxel 40 2 3\n39 1 2\n39 1 2\n").value();
  const VoxelModel free =
      ParseVoxelFile("rev_voxel 40 2 3\r\n\r\n39\t1 2").value();
  ForEachVoxel({Voxel(0), {40, 2, 3}}, 1, [&](const Voxel& cell) {
    EXPECT_EQ(solid.IsSolid(cell), cell == Voxel(39, 1, 2));
    EXPECT_NE(free.IsSolid(cell), solid.IsSolid(cell));
  });
}

TEST(VoxelFile, NamesTheLineThatIsWrong) {
  for (const std::string line :
       {"1 2", "1 2 3 4", "1 2 x", "1.5 0 0", "-1 0 0", "0 4 0"}) {
    EXPECT_THAT(ParseVoxelFile("voxel 4 4 4\n\n" + line), IsInvalid("line 3: "))
        << line;
  }
  for (const char* header :
       {"0 0 0", "voxel 4 4", "voxel 4 0 4", "voxel 4 4 9999999"}) {
    EXPECT_THAT(ParseVoxelFile(header), IsInvalid("line 1: ")) << header;
  }
  EXPECT_THAT(ParseVoxelFile(""), IsInvalid("empty"));
}

TEST(LevelFile, ScalesBeforeItOffsets) {
  const TempDirectory directory;
  const Placement placement{.scale = 2, .offset = {1e7, 0, -3}};
  const Level mesh =
      ReadLevel(directory.Write("a.OBJ", kCorners + "f 1 2 3\n"), placement)
          .value();
  EXPECT_EQ(mesh.Bounds(), (Aabb{{1e7, 0, -3}, {1e7 + 2, 2, -3}}));
  const Level voxels =
      ReadLevel(directory.Write("a.3dmap", "voxel 1 2 3\n"), placement).value();
  EXPECT_EQ(voxels.Bounds(), (Aabb{{1e7, 0, -3}, {1e7 + 2, 4, 3}}));
}

TEST(LevelFile, KeepsFarVerticesExactly) {
  const TempDirectory directory;
  const Level level =
      ReadLevel(directory.Write("a.obj",
                                "v 5000.0003 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n"))
          .value();
  EXPECT_EQ(level.Bounds().hi.x, 5000.0003);
}

TEST(LevelFile, NamesTheFile) {
  const TempDirectory directory;
  EXPECT_THAT(ReadLevel(directory.Write("a.obj", "v\n")),
              IsInvalid("a.obj: line 1"));
  EXPECT_THAT(ReadLevel(directory.Write("a.obj", kCorners)),
              IsInvalid("a.obj: the file has no faces"));
  EXPECT_THAT(ReadLevel(directory.Write("a.blend", "")),
              IsInvalid("a.blend: unknown level format"));
  EXPECT_THAT(ReadLevel(directory / "b.obj"),
              Fails(absl::StatusCode::kNotFound, "b.obj"));
}

TEST(QueryFile, ReadsPlainRowsAndScenarios) {
  const auto plain =
      ParseQueries("# note\n0 0 0 1 1 1\n\n1 1 1 2 2 2 -1\n-2 2 2 3 3 3.5 9\n",
                   2)
          .value();
  ASSERT_EQ(plain.size(), 2);
  EXPECT_EQ(plain[1].row, 2);
  EXPECT_EQ(plain[1].start, Vec3(-2, 2, 2));
  EXPECT_EQ(plain[1].goal, Vec3(3, 3, 3.5));
  EXPECT_EQ(plain[1].reference_length, 9);

  const auto scenario =
      ParseQueries("version 1\nA.3dmap\n1 2 3 4 5 6 7.5 1.1\n").value();
  ASSERT_EQ(scenario.size(), 1);
  EXPECT_EQ(scenario[0].start, Vec3(1.5, 2.5, 3.5));
}

TEST(QueryFile, ReadsWhatSpreadsheetsSaveAndRandomPointsPrint) {
  for (const char* text :
       {"1.5,2,3,4,5,6", "1.5, 2, 3, 4, 5, 6,", "1,5;2;3;4;5;6\r\n;;;;;\r\n",
        "1,5\t2\t3\t4\t5\t6", R"("1,5","2",3,4,5,6)", "1.5,2,3 4,5,6",
        "1.5,2,3\n4,5,6\n", "Trips of 2026\n\nsx,sy,sz,gx,gy,gz\n1.5,2,3,4,5,6",
        "Name;Goal X (m);Goal Y;Goal Z;from_x;from_y;from_z\nb;4;5;6;1.5;2;3",
        "a b c d e f\n1.5 2 3 4 5 6"}) {
    const absl::StatusOr<std::vector<Query>> queries = ParseQueries(text);
    ASSERT_THAT(queries, IsOk()) << text;
    ASSERT_EQ(queries->size(), 1) << text;
    EXPECT_EQ(queries->front().start, Vec3(1.5, 2, 3)) << text;
    EXPECT_EQ(queries->front().goal, Vec3(4, 5, 6)) << text;
  }
  EXPECT_THAT(ParseQueries("1,,3,4,5,6"), IsInvalid("column 2"));
  EXPECT_THAT(ParseQueries("id,a,b,c,d,e,f\n0,1,2,3,4,5,6"),
              IsInvalid("call them sx"));
}

TEST(QueryFile, NamesTheLineThatIsWrong) {
  EXPECT_THAT(ParseQueries("0 0 0 1 1 1\n0 0 0 1 1\n", 5),
              IsInvalid("line 2: "));
  EXPECT_THAT(ParseQueries("0 0 0 1 1 one\n"), IsInvalid("column 6"));
  for (const char* points :
       {"1 2 3\n4 5 6\n7 8 9\n", R"({"points": [[1,2,3],[4,5,6],[7,8,9]]})"}) {
    EXPECT_EQ(ParseQueries(points).value().at(1).goal, Vec3(1, 2, 3));
    EXPECT_EQ(ParseQueries(points, 1, PointRows::kSingle).value().at(1).start,
              Vec3(4, 5, 6));
  }
  EXPECT_THAT(ParseQueries(R"({"points": [[1, 2]]})"),
              IsInvalid("three numbers"));
  EXPECT_THAT(ParseQueries("version 1\n1 2 3 4 5 6 7 1\n"),
              IsInvalid("map's name"));
  EXPECT_THAT(ParseQueries("#DIV/0!,0,0,1,1,1\n0,0,0,1,1,1\n"),
              IsInvalid("line 1: "));
  EXPECT_THAT(ParseQueries("# nothing\n"), IsInvalid("no queries"));
}

}  // namespace
}  // namespace airlane
