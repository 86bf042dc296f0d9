#include "client/import/triangulate.h"

#include <algorithm>

#include "tests/support/scenes.h"

namespace airlane {
namespace {

// The triangles' signed areas always add up to the polygon's, so their plain
// areas do only if none spills over or overlaps.
void ExpectExactCover(std::vector<Vec3> polygon, double area) {
  for (size_t turn = 0; turn < 2 * polygon.size(); ++turn) {
    if (turn == polygon.size()) std::reverse(polygon.begin(), polygon.end());
    std::rotate(polygon.begin(), polygon.begin() + 1, polygon.end());
    std::vector<Triangle> triangles;
    Triangulate(polygon, triangles);
    double covered = 0;
    for (const Triangle& triangle : triangles) {
      covered += triangle.SurfaceArea();
    }
    ASSERT_DOUBLE_EQ(covered, area) << "turn " << turn;
  }
}

TEST(Triangulate, LeavesADoorwayOpen) {
  ExpectExactCover({{-8, 0, 0},
                    {-8, -8, 0},
                    {8, -8, 0},
                    {8, 0, 0},
                    {4, 0, 0},
                    {4, 4, 0},
                    {0, 4, 0},
                    {0, -4, 0},
                    {-4, -4, 0},
                    {-4, 0, 0}},
                   128);
}

TEST(Triangulate, LeavesAWindowOpenThatASlitLeadsTo) {
  ExpectExactCover({{0, 0, 0},
                    {0, 9, 0},
                    {0, 9, 9},
                    {0, 0, 9},
                    {0, 0, 0},
                    {0, 3, 3},
                    {0, 3, 6},
                    {0, 6, 6},
                    {0, 6, 3},
                    {0, 3, 3}},
                   72);
}

TEST(Triangulate, FansAPolygonThatIsNotFlat) {
  const std::vector<Vec3> polygon = {
      {0, 0, 0}, {4, 0, 1}, {4, 4, 0}, {0, 4, 1}};
  std::vector<Triangle> triangles;
  Triangulate(polygon, triangles);
  EXPECT_EQ(triangles,
            (std::vector<Triangle>{{{polygon[0], polygon[1], polygon[2]}},
                                   {{polygon[0], polygon[2], polygon[3]}}}));
}

class Skyline : public SeededTest {};

// Columns that reach both up and down, with many corners in line or repeated.
TEST_P(Skyline, IsCoveredExactly) {
  for (int i = 0; i < 50; ++i) {
    std::vector<Vec3> top;
    std::vector<Vec3> bottom;
    double area = 0;
    for (int x = UniformInt(2, 9); x > 0; --x) {
      const int up = UniformInt(1, 4);
      const int down = UniformInt(-3, 0);
      top.insert(top.end(), {{x, 7, up}, {x - 1, 7, up}});
      bottom.insert(bottom.end(), {{x, 7, down}, {x - 1, 7, down}});
      area += up - down;
    }
    top.insert(top.end(), bottom.rbegin(), bottom.rend());
    ExpectExactCover(top, area);
  }
}

AIRLANE_RUN_WITH_SEEDS(Skyline, 4);

}  // namespace
}  // namespace airlane
