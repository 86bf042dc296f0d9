#include "tests/support/schedules.h"

#include <glm/gtc/quaternion.hpp>

#include "tests/support/oracle.h"

namespace airlane {
namespace {

glm::dquat UnitOf(const Rotation& rotation) {
  return glm::normalize(
      glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
}

// The top speed of any point that is within `reach` of the body's position.
double TopSpeedOf(const Schedule& schedule, double reach) {
  double top = 0;
  for (size_t i = 1; i < schedule.keys.size(); ++i) {
    const auto& [began, from] = schedule.keys[i - 1];
    const auto& [ended, to] = schedule.keys[i];
    const double angle =
        2 * std::acos(std::min(1.0, std::abs(glm::dot(UnitOf(from.rotation),
                                                      UnitOf(to.rotation)))));
    top = std::max(top,
                   (glm::distance(from.position, to.position) + angle * reach) /
                       (ended - began));
  }
  return top;
}

}  // namespace

MapPtr RailYard() {
  return Bake({}, {.voxel_size = 0.5,
                   .radii = {0.5},
                   .bounds = Aabb{Vec3(0), kRailYard}})
      .value();
}

SetBody Train(double height) {
  return {
      .name = "train",
      .shape = Cuboid{{80, height, 4}},
      .pose = {},
      .schedule = {
          {{0, {{-80, height / 2, 30}}}, {16, {{320, height / 2, 30}}}}, true}};
}

std::vector<SetBody> Asteroids(size_t count) {
  std::mt19937 random(3);
  const auto draw = [&](double least, double most) {
    return least + (most - least) * static_cast<double>(random()) * 0x1p-32;
  };
  std::vector<SetBody> rocks;
  while (rocks.size() < count) {
    SetBody rock{
        "rock-" + std::to_string(rocks.size()), Sphere{draw(1, 3)}, {}};
    if (rocks.size() % 2 == 0) {
      rock.shape = Cuboid{Vec3{draw(2, 5), draw(2, 5), draw(2, 5)}};
    }
    std::vector<Keyframe>& keys = rock.schedule.keys;
    const double middle = draw(70, 170);
    for (double time = draw(-5, 0); keys.size() < 4; time += draw(2, 4)) {
      keys.push_back({time,
                      {{middle + draw(-20, 20), draw(2, 22), draw(14, 46)},
                       {draw(-1, 1), draw(-1, 1), draw(-1, 1), 1}}});
    }
    keys.push_back({keys.back().time + 3, keys.front().pose});
    rock.schedule.loop = true;
    rocks.push_back(std::move(rock));
  }
  return rocks;
}

std::vector<PathRequest> TripsAcross(size_t count, double highest) {
  std::vector<PathRequest> trips;
  for (size_t i = 0; i < count; ++i) {
    const auto share = [i](double step) {
      return std::fmod(static_cast<double>(i) * step, 1);
    };
    trips.push_back(
        {{70 + 100 * share(0.618), 1.5 + (highest - 1.5) * share(0.37),
          2 + 6 * share(0.29)},
         {70 + 100 * share(0.618) + 20 * (share(0.13) - 0.5),
          1.5 + (highest - 1.5) * share(0.71), 52 + 6 * share(0.43)}});
  }
  return trips;
}

Pose PoseAt(const Schedule& schedule, double time) {
  const std::vector<Keyframe>& keys = schedule.keys;
  const double period = keys.back().time - keys.front().time;
  if (schedule.loop) {
    time -= period * std::floor((time - keys.front().time) / period);
  }
  for (size_t i = 1; i < keys.size() && time > keys.front().time; ++i) {
    if (time > keys[i].time) continue;
    const double share =
        (time - keys[i - 1].time) / (keys[i].time - keys[i - 1].time);
    const glm::dquat turn = glm::slerp(UnitOf(keys[i - 1].pose.rotation),
                                       UnitOf(keys[i].pose.rotation), share);
    return {glm::mix(keys[i - 1].pose.position, keys[i].pose.position, share),
            {turn.x, turn.y, turn.z, turn.w}};
  }
  return time > keys.front().time ? keys.back().pose : keys.front().pose;
}

testing::AssertionResult Misses(const SetBody& body,
                                std::span<const Vec3> points,
                                std::span<const double> times, double radius) {
  Oracle at_origin({}, Aabb{Vec3(-1e9), Vec3(1e9)});
  at_origin.Add(body.shape, {});
  const Aabb box = Solid::Create(body.shape, {}).value().bounds();
  const double body_speed =
      TopSpeedOf(body.schedule, glm::length(glm::max(-box.lo, box.hi)));
  const double first = body.schedule.keys.front().time;
  const double period = body.schedule.keys.back().time - first;
  for (size_t i = 1; i < points.size(); ++i) {
    const double seconds = times[i] - times[i - 1];
    const Vec3 velocity =
        seconds > 0 ? (points[i] - points[i - 1]) / seconds : Vec3(0);
    for (double time = times[i - 1]; time <= times[i];) {
      const Pose pose = PoseAt(body.schedule, time);
      const Vec3 offset =
          points[i - 1] + velocity * (time - times[i - 1]) - pose.position;
      const double gap =
          at_origin.Clearance(glm::conjugate(UnitOf(pose.rotation)) * offset) -
          radius;
      if (gap <= 1e-7) {
        return testing::AssertionFailure()
               << body.name << " hits segment " << i - 1 << " at " << time;
      }
      // A looped body may jump at the end of each lap.
      const double jump =
          body.schedule.loop
              ? first + period * (std::floor((time - first) / period) + 1) +
                    1e-9
              : kInfinity;
      time = std::min(jump,
                      time + gap / (body_speed + glm::length(velocity) + 1e-9));
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace airlane
