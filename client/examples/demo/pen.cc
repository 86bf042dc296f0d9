#include "client/examples/demo/pen.h"

#include "client/examples/city.h"

namespace airlane {
namespace {

constexpr double kPenWall = 1;
constexpr double kBar = 0.3;
constexpr double kBarSpacing = 1.7;
static_assert(kBarSpacing - kBar < 2 * City::kAgentRadius);

}  // namespace

void AddBox(const Aabb& box, Level& level) {
  level.solids.push_back(
      Solid::Create(Cuboid{box.size()}, {box.center()}).value());
}

void AddPen(const Aabb& room, double door, Level& level) {
  const auto& [in_lo, in_hi] = room;
  const Vec3 lo = in_lo - kPenWall;
  const Vec3 hi = in_hi + Vec3(kPenWall, 0, kPenWall);
  AddBox({lo, {hi.x, in_lo.y, hi.z}}, level);
  AddBox({{lo.x, in_lo.y, lo.z}, {hi.x, hi.y, in_lo.z}}, level);
  AddBox({{lo.x, in_lo.y, in_hi.z}, hi}, level);
  AddBox({{lo.x, in_lo.y, in_lo.z}, {in_lo.x, hi.y, in_hi.z}}, level);

  const Vec3 door_lo = room.center() - door / 2;
  const Vec3 door_hi = room.center() + door / 2;
  const auto add_front = [&](double bottom, double top, double from,
                             double to) {
    AddBox({{in_hi.x, bottom, from}, {hi.x, top, to}}, level);
  };
  add_front(in_lo.y, door_lo.y, in_lo.z, in_hi.z);
  add_front(door_hi.y, hi.y, in_lo.z, in_hi.z);
  if (door > 0) {
    add_front(door_lo.y, door_hi.y, in_lo.z, door_lo.z);
    add_front(door_lo.y, door_hi.y, door_hi.z, in_hi.z);
  }
  for (int bar = 1; bar * kBarSpacing < room.size().x + kBar; ++bar) {
    const double x = in_lo.x + bar * kBarSpacing;
    AddBox({{x - kBar, hi.y - kBar, in_lo.z}, {x, hi.y, in_hi.z}}, level);
  }
}

}  // namespace airlane
