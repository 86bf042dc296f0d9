// The crowd's step. crowd_commands.cc has the commands, crowd_level.cc what
// concerns changes to the level, crowd_time.cc the clock, and crowd_view.cc
// what the viewer sees.

#include "engine/agents/crowd.h"

#include <algorithm>

#include "engine/base/status_macros.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

// The expansions that one step's searches may take: a fixed number, and some
// for each agent. A search that has begun runs to its end. Each also counts as
// some more, for its other work.
constexpr size_t kSearchBudget = 8000;
constexpr size_t kSearchBudgetPerAgent = 2;
constexpr size_t kSearchOverhead = 100;
constexpr size_t kTacticOverhead = 1000;

// How quickly an agent's facing follows its heading, as the share of the way
// that it turns in a second.
constexpr double kTurnRate = 10;

absl::Status Interrupted() {
  return absl::CancelledError("the agents' step was interrupted");
}

// Nothing if the agent must stop dead.
std::optional<Vec3> NextPlaceOf(const Mover& mover, double seconds) {
  const Walls& walls = mover.walls;
  const Vec3 next = mover.position + mover.velocity * seconds;
  // Nothing is known of the walls in a tile that is not loaded.
  if (walls.snapshot->MissingTileAt(mover.position) != nullptr) {
    return std::nullopt;
  }
  // An obstacle may have taken a walker's ground.
  if (mover.is_walker()) return walls.Walk(mover.position, next);
  // A ship may have run into a flyer too fast for that to brake, and then
  // pushes it.
  if (mover.own_ship != nullptr && mover.met_wall &&
      walls.SweepBarriers(mover.position, next, walls.radius)) {
    return std::nullopt;
  }
  return next;
}

}  // namespace

absl::string_view ToString(AgentState state) {
  constexpr std::array<const char*, kAgentStateCount> kNames = {
      "idle", "moving", "waiting", "stuck", "arrived", "failed"};
  return kNames.at(static_cast<size_t>(state));
}

absl::StatusOr<AgentReport> Crowd::Step(const Snapshot& world, double seconds,
                                        uint32_t delay, Interrupt interrupt) {
  AIRLANE_RETURN_IF_ERROR(CheckRate("a step's seconds", seconds));
  if (delay > limits::kAgentDelay) {
    return absl::InvalidArgumentError(
        absl::StrCat("the agents' delay may be at most ", limits::kAgentDelay,
                     " ticks, but is ", delay));
  }
  NoteChanges(world);
  const double clock = ReadClock(world, seconds, delay);
  const SnapshotPtr timed = AtOwnTime(world, clock, now_);
  const Snapshot& snapshot = timed != nullptr ? *timed : world;
  now_ += seconds;
  AgentReport report;
  const StepContext step{snapshot, now_, seconds, clock, changes_, report};
  solids_.Update(snapshot, own_bodies_, seconds, seconds * delay, clock);
  surfaces_.clear();
  if (ferry_.Begin(step)) {
    for (size_t agent = 0; agent < size(); ++agent) {
      if (movers_[agent].is_aircraft) continue;
      Member& member = members_[agent];
      movers_[agent].walls.snapshot = &snapshot;
      member.facing = ferry_.Carry(movers_[agent], navigators_[agent],
                                   member.passage, step) *
                      member.facing;
    }
  }
  for (size_t agent = 0; agent < size(); ++agent) {
    if (agent % 64 == 63 && interrupt()) return Interrupted();
    AIRLANE_RETURN_IF_ERROR(Prepare(agent, step, interrupt));
  }
  AIRLANE_RETURN_IF_ERROR(RunSearches(step, interrupt));
  for (size_t agent = 0; agent < size(); ++agent) {
    if (agent % 64 == 63 && interrupt()) return Interrupted();
    navigators_[agent].Steer(movers_[agent], step);
    auto& past = members_[agent].past;
    std::shift_right(past.begin(), past.end(), 1);
    const Mover& mover = movers_[agent];
    past.front() = {mover.position - members_[agent].passage.carried,
                    mover.velocity + mover.frame_velocity};
    members_[agent].passage.is_fresh = false;
  }
  stepped_ = size();
  if (!stepper_.Step(movers_, solids_, seconds, interrupt)) {
    return Interrupted();
  }
  SettleRoundGoals(step);
  for (size_t agent = 0; agent < size(); ++agent) Move(agent, seconds);
  if (snapshot.alterations().links.size() > 0) TakeLinks();
  report.poses.reserve(size());
  for (size_t agent = 0; agent < size(); ++agent) {
    report.poses.push_back(PoseOf(agent));
  }
  return report;
}

absl::Status Crowd::Prepare(size_t agent, const StepContext& step,
                            Interrupt interrupt) {
  Mover& mover = movers_[agent];
  Navigator& navigator = navigators_[agent];
  const Access& access = navigator.access();
  const double radius = mover.walls.radius;
  mover.walls = {&step.snapshot, &access, &own_bodies_, radius,
                 TreeFor(step.snapshot, radius)};
  if (mover.is_walker()) {
    AIRLANE_RETURN_IF_ERROR(FindGround(agent, step.snapshot, interrupt));
  }
  if (const Follow* follow = navigator.follow()) {
    const std::optional<FollowTarget> target = TargetOf(*follow, step.snapshot);
    navigator.Pursue(mover, target ? &*target : nullptr, step);
  } else if (navigator.is_tactical()) {
    navigator.Watch(mover, WatchedBy(navigator.order().order, step.snapshot),
                    step);
  } else if (navigator.is_in_part_frame()) {
    const Part* part =
        step.snapshot.alterations().FindPart(navigator.order().part);
    const bool is_aboard =
        part == nullptr || part->name == members_[agent].passage.ship;
    navigator.TrackPart(mover, part,
                        is_aboard
                            ? mover.frame_velocity
                            : ferry_.VelocityAt(*part, navigator.GoalIn(*part)),
                        step);
  }
  if (navigator.NeedsSearch(mover, step) &&
      !std::exchange(members_[agent].is_queued, true)) {
    search_queue_.push_back(navigator.agent());
  }
  return absl::OkStatus();
}

std::optional<FollowTarget> Crowd::TargetOf(const Follow& follow,
                                            const Snapshot& snapshot) const {
  if (follow.agent) {
    const auto leader = indices_.find(*follow.agent);
    if (leader == indices_.end()) return std::nullopt;
    return FollowTarget{movers_[leader->second].position,
                        movers_[leader->second].velocity +
                            movers_[leader->second].frame_velocity};
  }
  const Body* body = snapshot.contents().bodies.Find(follow.body);
  if (body == nullptr) return std::nullopt;
  return FollowTarget{body->solid.pose().position, solids_.VelocityOf(*body)};
}

std::vector<Vec3> Crowd::WatchedBy(const AgentOrder& order,
                                   const Snapshot& snapshot) const {
  std::vector<Vec3> watched;
  const auto add = [&](const Follow& target) {
    if (const auto found = TargetOf(target, snapshot)) {
      watched.push_back(found->position);
    }
  };
  if (const auto* hide = std::get_if<Hide>(&order)) {
    watched = hide->points;
    for (const std::string& body : hide->bodies) add({.body = body});
    for (const AgentId agent : hide->agents) add({.agent = agent});
  } else {
    add({std::get<KeepInSight>(order).body,
         std::get<KeepInSight>(order).agent});
  }
  return watched;
}

// The nearest of the places that other agents have chosen.
std::vector<Vec3> Crowd::PlacesTakenRound(size_t agent) const {
  std::vector<Vec3> taken;
  for (size_t other = 0; other < size(); ++other) {
    if (other != agent && navigators_[other].has_place() &&
        (movers_[agent].avoids & movers_[other].groups) != 0) {
      taken.push_back(navigators_[other].goal());
    }
  }
  if (taken.size() <= limits::kTakenPlaces) return taken;
  std::ranges::stable_sort(taken, {}, [&](const Vec3& place) {
    return LengthSquared(place - movers_[agent].position);
  });
  taken.resize(limits::kTakenPlaces);
  return taken;
}

absl::Status Crowd::RunSearches(const StepContext& step, Interrupt interrupt) {
  const size_t budget = kSearchBudget + kSearchBudgetPerAgent * size();
  for (size_t spent = 0; spent < budget && !search_queue_.empty();
       search_queue_.pop_front()) {
    const auto found = indices_.find(search_queue_.front());
    if (found == indices_.end()) continue;
    const size_t agent = found->second;
    if (!std::exchange(members_[agent].is_queued, false) ||
        !navigators_[agent].NeedsSearch(movers_[agent], step)) {
      continue;
    }
    if (navigators_[agent].is_tactical()) {
      spent += kTacticOverhead;
      AIRLANE_ASSIGN_OR_RETURN(const bool has_place,
                               navigators_[agent].ChoosePlace(
                                   movers_[agent], PlacesTakenRound(agent),
                                   planner_, step, interrupt));
      if (!has_place) continue;
    }
    // An aircraft must see the curves that others have taken on this step.
    const SnapshotPtr latest =
        movers_[agent].is_aircraft
            ? AtOwnTime(step.snapshot, step.clock, step.began())
            : nullptr;
    const StepContext own{latest != nullptr ? *latest : step.snapshot,
                          step.now,
                          step.seconds,
                          step.clock,
                          step.changes,
                          step.report};
    AIRLANE_ASSIGN_OR_RETURN(
        const Path path,
        navigators_[agent].Search(movers_[agent], planner_, own, interrupt));
    if (listener_) listener_(path);
    ++step.report.searches;
    spent += kSearchOverhead + path.expansions;
  }
  return absl::OkStatus();
}

// An agent that can get no nearer to its goal has arrived if what stops it is
// its target, or an agent that has arrived at the same goal.
void Crowd::SettleRoundGoals(const StepContext& step) {
  for (uint32_t agent = 0; agent < size(); ++agent) {
    Navigator& navigator = navigators_[agent];
    const Mover& mover = movers_[agent];
    if (!navigator.IsBalked() ||
        !(mover.is_held || mover.met_wall || mover.queue.ticket < kInfinity)) {
      continue;
    }
    const Follow* follow = navigator.follow();
    const double touching =
        mover.radius +
        Braking(Braking::kShare * mover.max_acceleration, step.seconds)
            .DistanceAt(glm::length(mover.velocity));
    bool is_there = false;
    for (const Neighbour& each : stepper_.NeighboursOf(agent)) {
      const Navigator& other = navigators_[each.index];
      is_there =
          is_there || (each.room < touching &&
                       (navigator.IsKeptOffBy(other) ||
                        (follow != nullptr && follow->agent == other.agent())));
    }
    if (!is_there && mover.met_wall && navigator.corridor().is_on_last_leg()) {
      // A body may stand on the goal, or be the target.
      GapProbe probe(
          mover.position, mover.position,
          2 * mover.radius + mover.height / 2 + 4 * mover.walls.skin());
      step.snapshot.DescendBodies(probe, [&](const Body& body) {
        is_there =
            is_there ||
            (body.solid.bounds()
                 .Grown(mover.radius)
                 .Contains(navigator.goal()) &&
             body.solid.IsNear(mover.position, mover.position, probe.score()));
      });
    }
    if (is_there) navigator.Settle(step);
  }
}

void Crowd::Move(size_t agent, double seconds) {
  Mover& mover = movers_[agent];

  if (const std::optional<Vec3> next = NextPlaceOf(mover, seconds)) {
    mover.position = *next;
  } else {
    mover.velocity = Vec3(0);
  }

  Vec3 heading = mover.velocity / mover.max_speed;
  const Navigator& navigator = navigators_[agent];
  Vec3& facing = members_[agent].facing;
  if (mover.is_aircraft) {
    if (mover.velocity != Vec3(0)) facing = glm::normalize(mover.velocity);
    return;
  }
  if (const std::optional<Vec3> focus = navigator.FocusOfGaze()) {
    heading = UnitOrZero(*focus - mover.position);
    if (mover.is_walker()) {
      heading -= mover.walls.up() * glm::dot(heading, mover.walls.up());
    }
  }
  // Straight behind, there would be no side to turn to.
  if (glm::dot(facing, heading) < -0.99 * glm::length(heading)) {
    heading += glm::cross(mover.walls.up(), heading);
  }
  if (const Vec3 turned = facing + heading * (kTurnRate * seconds);
      heading != Vec3(0) && turned != Vec3(0)) {
    facing = glm::normalize(turned);
  }
}

AgentPose Crowd::PoseOf(size_t agent) const {
  const Autopilot* pilot = navigators_[agent].autopilot();
  return {navigators_[agent].agent(),
          movers_[agent].position,
          movers_[agent].velocity + movers_[agent].frame_velocity,
          members_[agent].facing,
          navigators_[agent].state(),
          pilot != nullptr ? pilot->bank() : 0};
}

}  // namespace airlane
