// What a crowd shows of itself. None of this changes it.

#include "engine/agents/crowd.h"

namespace airlane {
namespace {

// The first body that the agent would meet if it flew its path now.
std::string FirstScheduledBodyOn(std::span<const Vec3> path, const Mover& mover,
                                 double clock) {
  std::vector<double> times = {clock};
  for (size_t i = 1; i < path.size(); ++i) {
    times.push_back(times.back() +
                    glm::distance(path[i - 1], path[i]) / mover.max_speed);
  }
  const Hazards hazards{.bodies = mover.walls.snapshot->contents().schedules,
                        .ignore = mover.walls.access->ignore,
                        .separation = {2 * mover.radius, limits::kTimeMargin},
                        .avoids = mover.avoids};
  const std::optional<Encounter> first = hazards.FirstAlong(path, times);
  return first ? first->body->name : "";
}

std::string BodyAheadOf(const Mover& mover) {
  if (mover.is_walker() || mover.wish == Vec3(0)) return "";
  const std::optional<Contact> contact = mover.walls.Sweep(
      mover.position, mover.position + UnitOrZero(mover.wish) * mover.radius);
  return contact && contact->body != nullptr ? contact->body->name : "";
}

}  // namespace

void Crowd::List(uint32_t stream, bool with_paths, AgentList& list) const {
  if (!list.clock && size() > 0) list.clock = clock_;
  for (size_t agent = 0; agent < size(); ++agent) {
    ++list.totals[static_cast<size_t>(navigators_[agent].state())];
    if (list.entries.size() >= limits::kInspectedItems) continue;
    const Mover& mover = movers_[agent];
    const size_t points = list.paths.size();
    if (with_paths && points < limits::kInspectedPerPage) {
      navigators_[agent].AppendPath(mover.position, now_, list.paths);
    }
    list.entries.push_back({stream, PoseOf(agent), mover.radius, mover.height,
                            mover.is_aircraft, list.paths.size() - points});
  }
}

std::optional<AgentDetail> Crowd::Describe(const Snapshot& snapshot,
                                           AgentId id) const {
  const absl::StatusOr<size_t> agent = Find(id);
  if (!agent.ok()) return std::nullopt;
  const Mover& mover = movers_[*agent];
  const Navigator& navigator = navigators_[*agent];
  AgentDetail detail{.pose = PoseOf(*agent),
                     .options = members_[*agent].options,
                     .order = navigator.order(),
                     .holdup = navigator.HoldupAt(now_)};
  detail.options.radius = mover.walls.radius;
  detail.options.max_speed = mover.max_speed;
  detail.options.max_acceleration = mover.max_acceleration;
  navigator.AppendPath(mover.position, now_, detail.path);
  if (navigator.state() == AgentState::kFailed) {
    detail.failure = navigator.last_failure();
  }
  if (*agent < stepped_) {
    for (const uint32_t other : stepper_.IndicesNear(*agent)) {
      detail.neighbours.push_back(navigators_[other].agent());
      if (other == mover.queue.held_by &&
          detail.holdup.cause == Holdup::Cause::kAgent) {
        detail.holdup.agent = detail.neighbours.back();
      }
    }
  }
  if (detail.holdup.name.empty()) {
    detail.holdup.name = NameHoldup(*agent, snapshot, detail);
  }
  return detail;
}

// A step does not spend time on names, so this works them out afterwards.
std::string Crowd::NameHoldup(size_t agent, const Snapshot& world,
                              const AgentDetail& detail) const {
  const double clock = clock_.value_or(world.contents().clock).seconds;
  const SnapshotPtr timed = AtOwnTime(world, clock, now_);
  const Snapshot& snapshot = timed != nullptr ? *timed : world;
  // The mover's own walls refer to the snapshot of its last step.
  Mover mover = movers_[agent];
  mover.walls = {&snapshot, &navigators_[agent].access(), &own_bodies_,
                 mover.walls.radius, TreeFor(snapshot, mover.walls.radius)};
  switch (detail.holdup.cause) {
    case Holdup::Cause::kDodge:
      return solids_.WorstThreatTo(mover);
    case Holdup::Cause::kSchedule:
      return FirstScheduledBodyOn(detail.path, mover, clock);
    case Holdup::Cause::kBlocked:
      return BodyAheadOf(mover);
    default:
      return "";
  }
}

}  // namespace airlane
