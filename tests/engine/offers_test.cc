// How a member of a group finds the ways onto the routes near it.

#include "engine/search/offers.h"

#include <cmath>
#include <vector>

#include "engine/search/recent_segments.h"
#include "tests/support/matchers.h"

namespace airlane {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(RecentSegmentsTest, RanksByTheNearestPointOfEach) {
  RecentSegments segments;
  EXPECT_THAT(segments.NearestTo({0, 0, 0}), IsEmpty());
  segments.Add({3, 0, 0}, {9, 0, 0});
  segments.Add({-50, 2, 0}, {50, 2, 0});
  segments.Add({0, 0, 1}, {0, 0, 1});
  EXPECT_THAT(segments.NearestTo({0, 0, 0}), ElementsAre(2, 1, 0));
}

TEST(RecentSegmentsTest, KeepsItsNumbersAsItForgetsTheOldest) {
  constexpr uint32_t kCount = 1000;
  constexpr uint32_t kOldest = kCount - RecentSegments::kKept;
  RecentSegments segments;
  for (uint32_t i = 0; i < kCount; ++i) segments.Add({i, 0, 0}, {i, 9, 0});
  EXPECT_THAT(segments.NearestTo({970.1, 4, 0}),
              ElementsAre(970, 971, 969, 972));
  EXPECT_THAT(segments.NearestTo({kOldest - 9, 4, 0}),
              ElementsAre(kOldest, kOldest + 1, kOldest + 2, kOldest + 3));
}

// One route runs 40 voxels to its end, far from the grid's origin.
class OffersTest : public testing::Test {
 protected:
  OffersTest() { routes_.Add({At(40, 0), At(0, 0)}, {At(0, 0)}, 4); }

  static GridPoint At(double x, double y) { return {1e6 + x, 1e6 + y, 0.5}; }

  // In order. The one stretch fills every lane, so repeats are left out.
  static std::vector<GridPoint> PointsOf(Offers offers) {
    std::vector<GridPoint> points;
    while (const auto offer = offers.TakeBest()) {
      points.push_back(offer->junction.point);
      offers.RuleOut(points.back());
    }
    return points;
  }

  GroupRoutes routes_;
};

TEST_F(OffersTest, AreTheEndThenHalfwayThenAbreast) {
  EXPECT_THAT(PointsOf({routes_, At(20, 15)}),
              ElementsAre(At(0, 0), At(10, 0), At(20, 0)));
  EXPECT_THAT(PointsOf({routes_, At(90, 15)}),
              ElementsAre(At(0, 0), At(20, 0), At(40, 0)));
  EXPECT_THAT(PointsOf({routes_, At(-5, 15)}), ElementsAre(At(0, 0)));
}

TEST_F(OffersTest, LeaveOutTheEyeItself) {
  EXPECT_THAT(PointsOf({routes_, At(20, 0)}), ElementsAre(At(0, 0), At(10, 0)));
  EXPECT_THAT(PointsOf({routes_, At(0, 0)}), IsEmpty());
}

TEST_F(OffersTest, TellTheLeastLengthLessTheDoubt) {
  Offers offers(routes_, At(20, 15));
  offers.RuleOut(At(0, 0));
  const Offers::Offer halfway = offers.TakeBest().value_or(Offers::Offer());
  EXPECT_EQ(halfway.least, 20 - 2 - 15);
  EXPECT_EQ(halfway.junction.left, 10);
  EXPECT_EQ(routes_.After(halfway.junction).point, At(0, 0));
}

TEST_F(OffersTest, KnowTheEndsAndWhatWasRuledOut) {
  Offers offers(routes_, At(20, 15));
  EXPECT_TRUE(offers.Knows(At(0, 0)));
  EXPECT_FALSE(offers.Knows(At(0, 9)));
  offers.RuleOut(At(0, 9));
  EXPECT_TRUE(offers.Knows(At(0, 9)));
}

TEST_F(OffersTest, ThatAreTooLongAreWithdrawn) {
  Offers offers(routes_, At(20, 15));
  offers.KeepNoLongerThan(Splat(10 + std::hypot(10.0F, 15.0F) + 0.01F));
  EXPECT_THAT(PointsOf(offers), ElementsAre(At(0, 0), At(10, 0)));
}

TEST_F(OffersTest, BehindABlockerAreWithdrawn) {
  const auto left_by = [&](double x, double y) {
    Offers offers(routes_, At(20, 15));
    offers.RuleOutBehind({Voxel(At(x, y)), 0});
    return PointsOf(offers);
  };
  EXPECT_THAT(left_by(14, 6), ElementsAre(At(0, 0), At(20, 0)));
  EXPECT_THAT(left_by(20, 6), ElementsAre(At(0, 0), At(10, 0)));
  // These lie on the line to an offer, but beyond it and behind the eye.
  EXPECT_EQ(left_by(20, -2).size(), 3);
  EXPECT_EQ(left_by(20, 16).size(), 3);
}

}  // namespace
}  // namespace airlane
