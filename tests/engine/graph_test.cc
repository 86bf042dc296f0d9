// What a search stands on: neighbours, landmarks and its queue.

#include <algorithm>

#include "engine/base/tournament.h"
#include "engine/graph/wavefront.h"
#include "tests/support/scenes.h"

namespace airlane {
namespace {

TEST(Landmarks, SeeTheWayRoundAWall) {
  const MapPtr map = TwoRooms();
  const Layer& layer = map->layers()[0];
  const Box a = layer.tree().BoxAt({20, 2, 2}).value();
  const Box b = layer.tree().BoxAt({44, 2, 2}).value();
  double estimate = 0;
  for (size_t i = 0; i < Landmarks::kCount; ++i) {
    estimate = std::max<double>(estimate,
                                std::abs(layer.landmarks().at(a.id).from[i] -
                                         layer.landmarks().at(b.id).from[i]));
  }
  const double shortest = glm::distance(a.voxels.center(), {30, 28, 28}) + 4 +
                          glm::distance({34, 28, 28}, b.voxels.center());
  EXPECT_GT(estimate,
            1.5 * glm::distance(a.voxels.center(), b.voxels.center()));
  EXPECT_LT(estimate, 1.05 * shortest);
}

class RandomGraph : public SeededTest {
 protected:
  // With voxels of three sizes.
  RandomGraph() {
    RandomScene(level_, options_);
    const Aabb bounds = options_.bounds.value_or(Aabb());
    const double voxel = options_.voxel_size.value_or(0);
    options_.plan.gap_voxel_size = 2 * voxel;
    options_.plan.volumes = {
        {"fine", {bounds.lo, PointIn(bounds.Grown(-voxel))}, voxel / 2},
        {"plain", {bounds.center(), bounds.hi}, voxel}};
  }

  Level level_;
  BakeOptions options_;
};

TEST_P(RandomGraph, ListsEachNeighbourOnceAndTheBulkiestFirst) {
  const MapPtr map = Bake(level_, options_).value();
  const Layer& layer = map->layers()[0];
  layer.tree().ForEachBoxIn(layer.tree().extent(), [&](const Box& box) {
    ASSERT_EQ(layer.graph().box(box.id).voxels, box.voxels);
    std::vector<BoxId> expected;
    layer.tree().ForEachBoxIn(box.voxels.Grown(1), [&](const Box& other) {
      if (other.voxels.SharesFaceWith(box.voxels)) expected.push_back(other.id);
    });
    std::vector<BoxId> listed;
    Bulk last = Bulk::kLarge;
    for (const Link link : layer.graph().neighbours(box.id)) {
      listed.push_back(link.id());
      ASSERT_LE(link.bulk(), last);
      last = link.bulk();
    }
    std::sort(listed.begin(), listed.end());
    ASSERT_EQ(listed, expected);
  });
}

TEST_P(RandomGraph, LandmarksReachEveryBoxAlikeOnAnyNumberOfThreads) {
  options_.threads = 1;
  const MapPtr alone = Bake(level_, options_).value();
  options_.threads = 3;
  const MapPtr shared = Bake(level_, options_).value();
  const Layer& layer = alone->layers()[0];
  for (BoxId box = 0; box < layer.graph().size(); ++box) {
    const auto& distances = layer.landmarks().at(box).from;
    ASSERT_EQ(distances, shared->layers()[0].landmarks().at(box).from);
    for (const float distance : distances) ASSERT_TRUE(std::isfinite(distance));
  }
}

TEST_P(RandomGraph, AWavefrontCoversItsComponentAndNeverBeatsAStraightLine) {
  const MapPtr map = Bake(level_, options_).value();
  const Layer& layer = map->layers()[0];
  const Skeleton skeleton(layer.graph(), 1);
  const auto component_of = [&](HubId hub) {
    return layer.components().of(skeleton.box(hub));
  };
  const HubId source = 0;
  const std::vector<Arrival> arrivals =
      SpreadWavefront(skeleton, std::span(&source, 1), NeverInterrupt);
  for (HubId hub = 0; hub < skeleton.size(); ++hub) {
    const glm::vec3& center = skeleton.center(hub);
    if (component_of(hub) != component_of(source)) continue;
    ASSERT_NE(arrivals[hub].bend, glm::vec3(0)) << "hub " << hub;
    ASSERT_GE(arrivals[hub].DistanceTo(center),
              glm::distance(skeleton.center(source), center) - 1e-3F);
  }
}

TEST_P(RandomGraph, ATournamentKeepsTheLeastKeyAsItWidens) {
  Tournament tournament;
  tournament.Reset();
  const auto any_key = [&] {
    return static_cast<uint64_t>(UniformInt(0, 1'000'000));
  };
  std::vector<uint64_t> keys;
  for (int reach = 0; reach < 3000; ++reach) {
    keys.push_back(any_key());
    tournament.Add(keys.size() - 1, keys.back());
    if (Chance(0.02)) {
      tournament.SetFirst(keys.size(),
                          [&](size_t each) { return keys[each] = any_key(); });
    }
    if (Chance(0.3)) {
      const auto lowered = static_cast<size_t>(UniformInt(0, reach));
      tournament.Add(lowered, keys[lowered] /= 2);
    }
    const auto least = std::min_element(keys.begin(), keys.end());
    ASSERT_EQ(tournament.least(), *least);
    const bool takes = Chance(0.3);
    const auto slot = static_cast<size_t>(takes ? least - keys.begin()
                                                : UniformInt(0, reach));
    keys[slot] = takes ? Tournament::kNone : any_key();
    tournament.Set(slot, keys[slot]);
    ASSERT_EQ(tournament.least(), *std::min_element(keys.begin(), keys.end()));
  }
  tournament.Reset();
  EXPECT_EQ(tournament.least(), Tournament::kNone);
}

AIRLANE_RUN_WITH_SEEDS(RandomGraph, 4);

}  // namespace
}  // namespace airlane
