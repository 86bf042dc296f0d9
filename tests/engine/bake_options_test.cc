// What a bake does beyond drawing surfaces: filling, seeds, its own choice of
// voxel size, and stopping.

#include "engine/bake/layout.h"
#include "tests/support/matchers.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Two closed boxes that overlap, one that is inside out, and one with no lid.
class Boxes : public testing::Test {
 protected:
  Boxes() {
    AddBoxMesh(level_, Vec3(2), Vec3(40));
    AddBoxMesh(level_, Vec3(30), Vec3(50));
    AddBoxMesh(level_, {60, 2, 2}, {70, 12, 12});
    for (size_t i = 24; i < 36; ++i) {
      std::swap(level_.triangles[i].corners[0], level_.triangles[i].corners[1]);
    }
    AddBoxMesh(level_, {60, 30, 30}, {70, 40, 40});
    level_.triangles.resize(46);
    options_.warn = [this](const std::string& warning) {
      warnings_.push_back(warning);
    };
  }

  // Outside; in the first, the overlap, the second, the inverted one and the
  // open one.
  std::vector<bool> FreePlaces() {
    const MapPtr map = Bake(level_, options_).value();
    std::vector<bool> free;
    for (const Voxel& voxel : {Voxel(75, 60, 5), Voxel(20), Voxel(35),
                               Voxel(45), Voxel(65, 7, 7), Voxel(65, 35, 35)}) {
      free.push_back(map->layers()[0].tree().BoxAt(voxel).has_value());
    }
    return free;
  }

  Level level_;
  BakeOptions options_{.bounds = Aabb{Vec3(0), Vec3(80)}};
  std::vector<std::string> warnings_;
};

TEST_F(Boxes, AreHollowByDefault) {
  EXPECT_THAT(FreePlaces(), testing::Each(true));
}

TEST_F(Boxes, AreFilledIfTheyAreClosed) {
  options_.filled = {{0, 1000}};
  EXPECT_THAT(FreePlaces(),
              ElementsAre(true, false, false, false, false, true));
  EXPECT_THAT(warnings_,
              ElementsAre(HasSubstr(
                  "1 of the 4 connected pieces to fill are not closed")));
}

TEST_F(Boxes, AreFilledOnlyWhereAsked) {
  options_.filled = {{12, 12}};
  EXPECT_THAT(FreePlaces(), ElementsAre(true, true, false, false, true, true));
  options_.filled = {{0, 12}, {11, 5}};
  EXPECT_THAT(Bake(level_, options_), IsInvalid("must not overlap"));
}

TEST_F(Boxes, AreFilledWhenEachFaceIsAnObject) {
  for (size_t i = 0; i < 12; i += 2) options_.filled.push_back({i, 2});
  EXPECT_THAT(FreePlaces(), ElementsAre(true, false, false, true, true, true));
  EXPECT_THAT(warnings_, testing::IsEmpty());
}

TEST_F(Boxes, KeepOnlyWhatTheSeedsReach) {
  options_.seeds = {Vec3(10), {65, 7, 7}, Vec3(2)};
  EXPECT_THAT(FreePlaces(),
              ElementsAre(false, true, false, false, true, false));
  EXPECT_THAT(
      warnings_,
      ElementsAre(HasSubstr("seed 2,2,2 is inside or too near geometry")));

  options_.seeds = {Vec3(-5)};
  EXPECT_THAT(Bake(level_, options_),
              IsInvalid("seed -5,-5,-5 is outside the bounds"));
  options_.seeds = {Vec3(10)};
  options_.filled = {{0, 12}};
  EXPECT_THAT(Bake(level_, options_), IsInvalid("no seed is free"));
}

TEST_F(Boxes, StopBakingWheneverInterrupted) {
  options_.seeds = {Vec3(10)};
  options_.threads = 1;
  int polls = 0;
  int allowed = 1 << 30;
  options_.interrupt = [&] { return ++polls > allowed; };
  ASSERT_THAT(Bake(level_, options_), IsOk());
  const int all = polls;
  for (allowed = all - 1; allowed >= 0;
       allowed -= allowed > all - 30 ? 1 : all / 20) {
    polls = 0;
    EXPECT_THAT(Bake(level_, options_), Fails(absl::StatusCode::kCancelled, ""))
        << allowed;
  }
}

TEST(ChooseVoxelSize, SuitsTheRadiusAndTheLevel) {
  const auto chosen = [](double side, std::vector<double> radii) {
    Level level;
    AddQuad(level, Vec3(0), {0, 0, side}, {side, 0, 0});
    return ChooseVoxelSize(level, {.radii = std::move(radii)});
  };
  EXPECT_EQ(chosen(100, {2, 0.5}), 0.25);
  EXPECT_EQ(chosen(10'000, {0, 45}), 20);
  EXPECT_EQ(chosen(100, {0}), 0.25);
  EXPECT_EQ(chosen(10'000, {0.5}), 5);

  Level voxels;
  AddVoxels(voxels).cell_size = 3;
  EXPECT_EQ(ChooseVoxelSize(voxels, {.radii = {1}}), 3);
}

}  // namespace
}  // namespace airlane
