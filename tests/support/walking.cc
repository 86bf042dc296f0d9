#include "tests/support/walking.h"

#include <cmath>
#include <numbers>

#include "absl/strings/str_cat.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

const Vec3 kUp(0, 1, 0);

// Level, and at that many eighths of a turn.
Vec3 Heading(double eighths) {
  const double angle = eighths * std::numbers::pi / 4;
  return {std::cos(angle), 0, std::sin(angle)};
}

}  // namespace

Level Yard() {
  Level level;
  AddQuad(level, Vec3(0), {0, 0, 20}, {20, 0, 0});
  return level;
}

MapPtr BakeYard(Level level, std::vector<Walker> walkers, double radius) {
  return Bake(std::move(level), {.voxel_size = kYardVoxel,
                                 .radii = {radius},
                                 .walkers = std::move(walkers),
                                 .bounds = Aabb{Vec3(-2), {22, 12, 22}}})
      .value();
}

// A walker's head may be above the bounds, so these are wider.
WalkJudge::WalkJudge(const Snapshot& snapshot, const Walker& walker)
    : oracle_(snapshot.map().level(),
              snapshot.map().grid().bounds().Grown(4 * walker.height)),
      walker_(walker),
      voxel_(snapshot.map().grid().voxel_size()) {
  snapshot.obstacles().ForEach([this](const Obstacle& obstacle) {
    if (obstacle.enabled) oracle_.Add(obstacle.solid);
  });
}

bool WalkJudge::Touches(const Vec3& from, const Vec3& to) const {
  constexpr double kTouching = 1e-6;
  return oracle_.ClearanceAlong(from, to, kTouching) < kTouching;
}

// Within a column, ground may fall by its slope as well as by a step.
bool WalkJudge::HasGround(const Vec3& feet) const {
  const double slack = 2 * voxel_;
  return Touches(feet + kUp * slack, feet - kUp * (walker_.step + slack));
}

const char* WalkJudge::FaultAt(const Vec3& feet) const {
  bool supported = HasGround(feet);
  for (int way = 0; way < 4 && !supported; ++way) {
    const Vec3 across_a_crack = Heading(way) * (2 * voxel_);
    supported =
        HasGround(feet + across_a_crack) && HasGround(feet - across_a_crack);
  }
  if (!supported) return "there is no ground under";

  const Vec3 crown = feet + kUp * (walker_.height - 1e-3);
  if (Touches(feet + kUp * voxel_, crown)) return "there is no room above";
  for (int way = 0; way < 4 && walker_.radius > 0; ++way) {
    const Vec3 side = Heading(way) * (walker_.radius - 1e-3);
    if (Touches(crown - side, crown + side)) return "the radius is not kept at";
  }
  return nullptr;
}

testing::AssertionResult WalkJudge::IsWalkable(
    std::span<const Vec3> points) const {
  if (points.size() < 2) {
    return testing::AssertionFailure() << "there is no path";
  }
  for (size_t i = 1; i < points.size(); ++i) {
    const Vec3 delta = points[i] - points[i - 1];
    const int samples = static_cast<int>(2 * glm::length(delta) / voxel_) + 1;
    for (int sample = 0; sample <= samples; ++sample) {
      const Vec3 feet = points[i - 1] + delta * (1.0 * sample / samples);
      if (const char* fault = FaultAt(feet)) {
        return testing::AssertionFailure() << fault << " " << ToString(feet);
      }
    }
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult WalkJudge::IsSound(const Path& route,
                                            double radius) const {
  using Kind = PathLeg::Kind;
  size_t at = 0;
  for (const PathLeg& leg : route.legs) {
    if (leg.first != at) break;
    at = leg.last;
    const auto points =
        std::span(route.points).subspan(leg.first, leg.last - leg.first + 1);
    testing::AssertionResult result = testing::AssertionSuccess();
    if (leg.kind == Kind::kFly) {
      result = oracle_.IsFlyable(points, radius);
    } else if (leg.kind == Kind::kWalk) {
      result = IsWalkable(points);
    } else {
      const Vec3& feet =
          leg.kind == Kind::kLand ? points.back() : points.front();
      const Vec3& hover =
          leg.kind == Kind::kLand ? points.front() : points.back();
      if (points.size() != 2 || FaultAt(feet) != nullptr || hover.y < feet.y ||
          std::hypot(hover.x - feet.x, hover.z - feet.z) > voxel_ / 50 ||
          oracle_.Clearance(hover) < radius ||
          (hover.y > feet.y + voxel_ && Touches(feet + kUp * voxel_, hover))) {
        result = testing::AssertionFailure()
                 << "it is not clear at " << ToString(feet);
      }
    }
    if (!result) return result << ", on a leg of kind " << ToString(leg.kind);
  }
  if (at > 0 && at + 1 == route.points.size()) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "the legs do not cover the points";
}

void RandomYardTest::AddRandomStructure(Level& level, const Walker& walker) {
  const double turn = Chance(0.4) ? 2 * UniformInt(0, 3) : Uniform(0, 8);
  const Vec3 onward = Heading(turn);
  const Vec3 across = Heading(turn + 2) * Uniform(1.5, 4);
  Vec3 at = PointIn({Vec3(0), {20, 0, 20}});
  switch (UniformInt(0, 3)) {
    case 0:  // A wall, or a beam.
      at.y = Chance(0.5) ? 0 : Uniform(0.2, 2.5);
      AddQuad(level, at, across * 2.0, kUp * Uniform(0.1, 3));
      return;
    case 1: {  // A ramp, which may be too steep.
      const Vec3 slope = onward * Uniform(2, 6) + kUp * Uniform(0.5, 4);
      AddQuad(level, at, across, slope);
      at += slope;
      break;
    }
    case 2: {  // Stairs, which may be too high, and whose risers may slant.
      Vec3 riser = kUp * (walker.step * Uniform(0.4, 1.2));
      if (Chance(0.4)) riser += onward * Uniform(0, riser.y);
      const Vec3 tread = onward * Uniform(0.4, 0.8);
      for (int stair = UniformInt(2, 8); stair > 0; --stair) {
        AddQuad(level, at, across, riser);
        AddQuad(level, at + riser, across, tread);
        at += riser + tread;
      }
      break;
    }
    default: {
      const AddObstacle prop = RandomProp("");
      level.solids.push_back(Solid::Create(prop.shape, prop.pose).value());
      return;
    }
  }
  AddQuad(level, at, across, onward * Uniform(2, 8));  // A deck at the top.
}

std::unique_ptr<World> RandomYardTest::RandomYard() {
  const Walker walker{Chance(0.15) ? 0 : Uniform(0.1, 0.6), Uniform(1.7, 2.2),
                      Uniform(0.2, 0.5), Uniform(30, 50)};
  Level level = Yard();
  for (int count = UniformInt(4, 14); count > 0; --count) {
    AddRandomStructure(level, walker);
  }
  auto world = std::make_unique<World>(
      Bake(std::move(level), {.voxel_size = Uniform(0.2, 0.35),
                              .radii = {Uniform(0, 0.8)},
                              .walkers = {walker},
                              .bounds = Aabb{{-1.3, -1, -0.9}, {19, 9, 21.1}}})
          .value());
  for (int count = UniformInt(0, 4); count > 0; --count) {
    world->Apply(RandomProp(absl::StrCat("prop-", count))).value();
  }
  return world;
}

AddObstacle RandomYardTest::RandomProp(const std::string& name) {
  if (Chance(0.4)) {
    const Vec3 corner = PointIn({Vec3(0), {18, 0, 18}});
    return BoxObstacle(name, corner,
                       corner + PointIn({{1, 0.1, 1}, {4, 1, 4}}));
  }
  return {name, RandomShape(UniformInt(0, kShapeKinds - 1), 8),
          RandomPose({{0, -1, 0}, {20, 2, 20}})};
}

PathRequest RandomYardTest::RandomWalk() {
  const Aabb places{Vec3(0), {19, 4, 20}};
  PathRequest request = WalkBetween(PointIn(places), PointIn(places));
  request.snap_distance = 4;
  return request;
}

}  // namespace airlane
