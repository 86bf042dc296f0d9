#include "engine/world/draft.h"

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"
#include "engine/world/edit_checks.h"
#include "engine/world/rebuild.h"

namespace airlane {
namespace {

template <typename Move>
absl::StatusOr<Solid> Moved(const Solid& solid, const Move& move) {
  return Solid::Place(
      solid.form(),
      {move.position, move.rotation.value_or(solid.pose().rotation)});
}

// The name of the registered shape that `shape` refers to, or else empty.
std::string NameIn(const Shape& shape) {
  const auto* named = std::get_if<ShapeName>(&shape);
  return named == nullptr ? "" : named->name;
}

Body AtTime(Body body, double time) {
  body.solid = body.timetable->SolidAt(time);
  body.velocity =
      ClampLength(body.timetable->VelocityAt(time), limits::kMagnitude / 2);
  return body;
}

}  // namespace

template <typename Add, typename Item>
absl::StatusOr<Solid> Draft::Place(const Add& add, const Item* old) const {
  if (const auto* named = std::get_if<ShapeName>(&add.shape)) {
    const NamedShape* registered = contents_.shapes.Find(named->name);
    if (registered == nullptr) return NotFoundByName("shape", named->name);
    return Solid::Place(registered->form, add.pose);
  }
  return old != nullptr && old->solid.shape() == add.shape
             ? Solid::Place(old->solid.form(), add.pose)
             : Solid::Create(add.shape, add.pose);
}

absl::Status Draft::Apply(const Edit& edit) {
  return std::visit([this](const auto& kind) { return Do(kind); }, edit);
}

absl::Status Draft::Do(const AddObstacle& add) {
  AIRLANE_RETURN_IF_ERROR(CheckName("obstacle name", add.name));
  AIRLANE_RETURN_IF_ERROR(CheckRoom(contents_.obstacles, add.name,
                                    limits::kObstaclesPerWorld, "obstacles"));
  AIRLANE_RETURN_IF_ERROR(CheckTags(add.tags));
  AIRLANE_RETURN_IF_ERROR(
      CheckNotNegative("movement_threshold", add.movement_threshold));
  AIRLANE_ASSIGN_OR_RETURN(const Instant expiry, ExpiryAfter(add.time_to_live));
  const Obstacle* old = contents_.obstacles.Find(add.name);
  AIRLANE_ASSIGN_OR_RETURN(const Solid solid, Place(add, old));

  Obstacle obstacle{
      add.name, NameIn(add.shape), solid,  solid,       add.movement_threshold,
      add.tags, add.enabled,       expiry, add.velocity};
  if (add.baked_pose) {
    AIRLANE_ASSIGN_OR_RETURN(
        obstacle.baked,
        InContext("baked_pose", Solid::Place(solid.form(), *add.baked_pose)));
  } else if (old != nullptr && old->solid.form() == solid.form()) {
    obstacle.baked = old->baked;
  }
  return Store(std::move(obstacle));
}

absl::Status Draft::Do(const MoveObstacle& move) {
  const Obstacle* old = contents_.obstacles.Find(move.name);
  if (old == nullptr) return NotFoundByName("obstacle", move.name);
  Obstacle obstacle = *old;
  AIRLANE_ASSIGN_OR_RETURN(obstacle.solid, Moved(old->solid, move));
  obstacle.velocity = move.velocity;
  return Store(std::move(obstacle));
}

absl::Status Draft::Do(const ChangeObstacle& change) {
  const Obstacle* old = contents_.obstacles.Find(change.name);
  if (old == nullptr) return NotFoundByName("obstacle", change.name);
  Obstacle obstacle = *old;
  obstacle.enabled = change.enabled.value_or(old->enabled);
  obstacle.tags = change.tags.value_or(old->tags);
  obstacle.threshold = change.movement_threshold.value_or(old->threshold);
  AIRLANE_RETURN_IF_ERROR(CheckTags(obstacle.tags));
  AIRLANE_RETURN_IF_ERROR(
      CheckNotNegative("movement_threshold", obstacle.threshold));
  if (change.time_to_live) {
    AIRLANE_ASSIGN_OR_RETURN(obstacle.expiry,
                             ExpiryAfter(*change.time_to_live));
  }
  return Store(std::move(obstacle));
}

absl::Status Draft::Do(const RemoveObstacle& remove) {
  contents_.obstacles.Erase(remove.name);
  return CheckName("obstacle name", remove.name);
}

absl::Status Draft::Do(const RegisterShape& shape) {
  AIRLANE_RETURN_IF_ERROR(CheckName("shape name", shape.name));
  if (const NamedShape* old = contents_.shapes.Find(shape.name)) {
    if (old->form->shape() == shape.shape) return absl::OkStatus();
    return absl::AlreadyExistsError(absl::StrCat(
        "another shape is already registered as \"", shape.name, "\""));
  }
  AIRLANE_RETURN_IF_ERROR(CheckRoom(contents_.shapes, shape.name,
                                    limits::kShapesPerWorld, "shapes"));
  AIRLANE_ASSIGN_OR_RETURN(PreparedShapePtr form,
                           PreparedShape::Create(shape.shape));
  contents_.shapes.Put({shape.name, std::move(form)});
  return absl::OkStatus();
}

absl::Status Draft::Do(const RemoveShape& remove) {
  AIRLANE_RETURN_IF_ERROR(CheckName("shape name", remove.name));
  if (contents_.shapes.Find(remove.name) == nullptr) return absl::OkStatus();
  std::string user;
  const auto note = [&](const auto& item) {
    if (item.shape_name == remove.name) user = std::max(user, item.name);
  };
  contents_.obstacles.ForEach(note);
  contents_.bodies.ForEach(note);
  contents_.zones.ForEach(note);
  if (!user.empty()) {
    return absl::FailedPreconditionError(absl::StrCat(
        "shape \"", remove.name, "\" is in use by \"", user, "\""));
  }
  contents_.shapes.Erase(remove.name);
  return absl::OkStatus();
}

absl::Status Draft::Do(const SetBody& body) {
  AIRLANE_RETURN_IF_ERROR(CheckName("body name", body.name));
  AIRLANE_RETURN_IF_ERROR(CheckRoom(contents_.bodies, body.name,
                                    limits::kBodiesPerWorld, "bodies"));
  AIRLANE_RETURN_IF_ERROR(CheckTags(body.tags));
  AIRLANE_RETURN_IF_ERROR(CheckPoint("velocity", body.velocity));
  const Body* old = contents_.bodies.Find(body.name);
  AIRLANE_ASSIGN_OR_RETURN(Solid solid, Place(body, old));
  Body made{body.name, NameIn(body.shape), std::move(solid), body.velocity,
            body.tags};
  if (body.schedule != Schedule()) {
    AIRLANE_RETURN_IF_ERROR(Book(body.schedule, old, made));
  } else if (old != nullptr && old->timetable != nullptr) {
    contents_.schedules.Erase(body.name);
  }
  contents_.bodies.Put(std::move(made));
  return absl::OkStatus();
}

absl::Status Draft::Book(const Schedule& schedule, const Body* old,
                         Body& body) {
  AIRLANE_RETURN_IF_ERROR(CheckRoom(contents_.schedules, body.name,
                                    limits::kSchedulesPerWorld,
                                    "bodies with schedules"));
  if (schedule.keys.size() > limits::kKeysPerSchedule) {
    return absl::InvalidArgumentError(
        absl::StrCat("a schedule may have at most ", limits::kKeysPerSchedule,
                     " keys, not ", schedule.keys.size()));
  }
  // A game that sends the same schedule again makes nobody plan again.
  if (old != nullptr && old->timetable != nullptr &&
      old->solid.form() == body.solid.form() && old->tags == body.tags &&
      old->timetable->schedule() == schedule) {
    body.timetable = old->timetable;
  } else {
    AIRLANE_ASSIGN_OR_RETURN(body.timetable,
                             Timetable::Create(body.solid.form(), schedule));
    contents_.schedules.Put({body.name, body.tags, body.timetable});
  }
  body = AtTime(std::move(body), contents_.clock.seconds);
  return absl::OkStatus();
}

absl::Status Draft::Do(const SetClock& clock) {
  AIRLANE_RETURN_IF_ERROR(CheckTime("the clock", clock.seconds));
  contents_.clock = {clock.seconds, contents_.clock.settings + 1};
  contents_.schedules.ForEach([&](const ScheduledBody& scheduled) {
    contents_.bodies.Put(
        AtTime(*contents_.bodies.Find(scheduled.name), clock.seconds));
  });
  return absl::OkStatus();
}

absl::Status Draft::Do(const RemoveBody& remove) {
  contents_.bodies.Erase(remove.name);
  contents_.schedules.Erase(remove.name);
  return CheckName("body name", remove.name);
}

absl::Status Draft::Do(const AddZone& add) {
  AIRLANE_RETURN_IF_ERROR(CheckName("zone name", add.name));
  AIRLANE_RETURN_IF_ERROR(
      CheckRoom(contents_.zones, add.name, limits::kZonesPerWorld, "zones"));
  AIRLANE_RETURN_IF_ERROR(CheckTags(add.tags));
  if (add.tags.empty()) {
    return absl::InvalidArgumentError(
        "a zone needs a tag, by which requests price or forbid it");
  }
  const Zone* old = contents_.zones.Find(add.name);
  AIRLANE_ASSIGN_OR_RETURN(Solid solid, Place(add, old));
  if (!solid.form()->is_convex()) {
    return absl::InvalidArgumentError(
        "a zone cannot be a mesh, which has no inside; use a hull");
  }
  contents_.zones.Put(
      {add.name, NameIn(add.shape), std::move(solid), add.tags});
  return absl::OkStatus();
}

absl::Status Draft::Do(const MoveZone& move) {
  const Zone* old = contents_.zones.Find(move.name);
  if (old == nullptr) return NotFoundByName("zone", move.name);
  Zone zone = *old;
  AIRLANE_ASSIGN_OR_RETURN(zone.solid, Moved(old->solid, move));
  contents_.zones.Put(std::move(zone));
  return absl::OkStatus();
}

absl::Status Draft::Do(const RemoveZone& remove) {
  contents_.zones.Erase(remove.name);
  return CheckName("zone name", remove.name);
}

std::vector<Edit> Draft::Expire() {
  std::vector<Edit> expired;
  contents_.obstacles.ForEach([&](const Obstacle& obstacle) {
    if (obstacle.expiry <= now_) {
      expired.emplace_back(RemoveObstacle{obstacle.name});
    } else {
      first_expiry_ = std::min(first_expiry_, obstacle.expiry);
    }
  });
  for (const Edit& removal : expired) Apply(removal).IgnoreError();
  return expired;
}

absl::StatusOr<Instant> Draft::ExpiryAfter(
    std::chrono::nanoseconds life) const {
  AIRLANE_RETURN_IF_ERROR(CheckLifetime("time_to_live", life));
  return life.count() == 0 ? kNever : now_ + life;
}

absl::Status Draft::Store(Obstacle obstacle) {
  AIRLANE_RETURN_IF_ERROR(CheckPoint("velocity", obstacle.velocity));
  if (obstacle.threshold == 0 ||
      obstacle.solid.DriftFrom(obstacle.baked) > obstacle.threshold) {
    obstacle.baked = obstacle.solid;
  }
  for (const Layer& layer : map_.layers()) {
    AIRLANE_RETURN_IF_ERROR(
        CheckObstacleSize(map_.grid(), layer, PropOf(obstacle)));
  }
  AIRLANE_RETURN_IF_ERROR(CheckFootprint(map_, PropOf(obstacle)));
  first_expiry_ = std::min(first_expiry_, obstacle.expiry);
  contents_.obstacles.Put(std::move(obstacle));
  return absl::OkStatus();
}

}  // namespace airlane
