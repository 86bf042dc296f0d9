#include "engine/world/hazards.h"

namespace airlane {
namespace {

// ScheduledBody::bounds() allows for the body's part of the separation.
template <typename Visit>
void ForEachNear(const Hazards& hazards, const Vec3& from, const Vec3& to,
                 double radius, Visit visit) {
  const Aabb box = Aabb{glm::min(from, to), glm::max(from, to)}.Grown(radius);
  hazards.bodies.ForEachIn(box, [&](const ScheduledBody& body) {
    if (hazards.Counts(body)) visit(body);
  });
}

}  // namespace

bool Hazards::MayCross(const Vec3& from, const Vec3& to) const {
  bool crosses = false;
  ForEachNear(
      *this, from, to, separation.radius, [&](const ScheduledBody& body) {
        const Timetable& timetable = *body.timetable;
        const double reach = separation.radius + timetable.precision() +
                             separation.seconds * timetable.top_speed();
        crosses =
            crosses || timetable.bounds().Grown(reach).IsCrossedBy(from, to);
      });
  return crosses;
}

std::optional<Encounter> Hazards::FirstOn(const TimedPoint& from,
                                          const TimedPoint& to,
                                          double extra) const {
  std::optional<Encounter> first;
  const double radius = separation.radius + extra;
  ForEachNear(*this, from.point, to.point, radius,
              [&](const ScheduledBody& body) {
                const Timetable& timetable = *body.timetable;
                const std::optional<double> time = timetable.FirstContact(
                    {from.point, from.time - body.delay},
                    {to.point, to.time - body.delay},
                    {radius + (is_for_search ? timetable.precision() : 0),
                     separation.seconds});
                if (time && (!first || *time + body.delay < first->time)) {
                  first = {*time + body.delay, &body};
                }
              });
  return first;
}

std::optional<Encounter> Hazards::FirstAlong(
    std::span<const Vec3> points, std::span<const double> times) const {
  for (size_t i = 0; bodies.size() > 0 && i + 1 < points.size(); ++i) {
    if (auto first =
            FirstOn({points[i], times[i]}, {points[i + 1], times[i + 1]})) {
      first->segment = i;
      return first;
    }
  }
  return std::nullopt;
}

}  // namespace airlane
