#include "client/c/held_world.h"

#include "engine/base/limits.h"
#include "engine/base/name.h"
#include "engine/base/overloaded.h"

namespace airlane::c_api {
namespace {

constexpr size_t kMostStepsAhead = 8;
constexpr double kLongestMergedStep = 0.25;

// A little more than the edit takes in a message.
size_t BytesOf(const Edit& edit) {
  return std::visit(
      [](const auto& kind) {
        size_t points = 8;
        if constexpr (requires {
                        kind.tags.size();
                        kind.shape;
                      }) {
          points += 5 * kind.tags.size();
          if (const auto* hull = std::get_if<Hull>(&kind.shape)) {
            points += hull->points.size();
          }
          if (const auto* mesh = std::get_if<Mesh>(&kind.shape)) {
            points += mesh->vertices.size() + mesh->triangles.size();
          }
        }
        if constexpr (requires { kind.schedule; }) {
          points += 4 * kind.schedule.keys.size();
        }
        return 32 * points;
      },
      edit);
}

int32_t CodeOf(const absl::Status& status) {
  return static_cast<int32_t>(status.code());
}

static_assert(AIRLANE_AGENT_FAILED == static_cast<int>(AgentState::kFailed));
static_assert(AIRLANE_EVENT_AT_LINK ==
              static_cast<int>(AgentEvent::Kind::kAtLink));

}  // namespace

void HeldWorld::Update(Edit edit) {
  const std::lock_guard lock(mutex_);
  if (const auto* body = std::get_if<SetBody>(&edit)) {
    bodies_[body->name] = *body;
  }
  if (const auto* gone = std::get_if<RemoveBody>(&edit)) {
    bodies_.erase(gone->name);
  }
  Queue(std::move(edit));
}

absl::Status HeldWorld::MoveBody(const std::string& name, const Vec3& position,
                                 const std::optional<Rotation>& rotation) {
  const std::lock_guard lock(mutex_);
  const auto body = bodies_.find(name);
  if (body == bodies_.end()) return NotFoundByName("body", name);
  if (!body->second.schedule.keys.empty()) {
    return absl::FailedPreconditionError(
        "a body with keys moves only by the world's clock");
  }
  Pose& pose = body->second.pose;
  pose = {position, rotation.value_or(pose.rotation)};
  Queue(body->second);
  return absl::OkStatus();
}

void HeldWorld::Command(absl::FunctionRef<void(WorldLink&)> command) {
  const std::lock_guard lock(mutex_);
  command(link());
}

absl::StatusOr<Revision> HeldWorld::Commit() {
  const std::lock_guard lock(mutex_);
  if (link_ == nullptr) return revision_;
  if (queued_bytes_ > 0) Flush();
  const Instant deadline = After(client().options().timeout);
  for (TakeWorldEvents(); last_done_tick_ < last_updating_tick_;
       TakeWorldEvents()) {
    if (Instant::clock::now() >= deadline || absl::IsNotFound(loss_) ||
        absl::IsPermissionDenied(loss_)) {
      return loss_.ok() ? absl::DeadlineExceededError(
                              "the world did not apply its updates in time")
                        : loss_;
    }
    loop_.WaitUntil(deadline);
  }
  absl::Status refusal;
  const size_t refused = std::erase_if(untold_, [&](const Event& event) {
    if (event.kind != AIRLANE_EVENT_UPDATE_REFUSED) return false;
    refusal.Update(
        {static_cast<absl::StatusCode>(event.detail), event.message});
    return true;
  });
  AIRLANE_RETURN_IF_ERROR(InContext(
      refused == 1
          ? "an earlier update was refused"
          : absl::StrCat(refused, " earlier updates were refused, first"),
      refusal));
  return revision_;
}

void HeldWorld::BeginTick(double seconds) {
  const std::lock_guard lock(mutex_);
  if (steps_ahead_ >= kMostStepsAhead) {
    unstepped_seconds_ += seconds;
  } else if (seconds > 0) {
    const double merged = seconds + std::exchange(unstepped_seconds_, 0);
    link().StepAgents(std::max(seconds, std::min(merged, kLongestMergedStep)));
    ++steps_ahead_;
  }
  Flush();
}

const airlane_tick& HeldWorld::EndTick(Instant deadline) {
  const std::lock_guard lock(mutex_);
  const bool was_lost = !loss_.ok();
  for (TakeWorldEvents(); !link().settled() && (was_lost || loss_.ok()) &&
                          Instant::clock::now() < deadline;
       TakeWorldEvents()) {
    loop_.WaitUntil(deadline);
  }
  const bool is_settled = link().settled();
  TakeWorldEvents();
  TakeAgentReports();
  if (is_settled) steps_ahead_ = 0;

  told_ = std::exchange(untold_, {});
  events_.clear();
  for (const Event& event : told_) {
    events_.push_back({event.agent, event.kind, event.detail,
                       event.message.c_str(), ToC(event.point)});
  }
  return tick_ = {poses_.data(), poses_.size(), events_.data(), events_.size()};
}

WorldLink& HeldWorld::link() {
  if (link_ == nullptr) {
    link_ = &loop_.Join(name());
    link_->set_agent_delay(agent_delay_);
  }
  return *link_;
}

void HeldWorld::Queue(Edit edit) {
  const size_t bytes = BytesOf(edit);
  if (queued_bytes_ + bytes > limits::kMessageBytes / 2) Flush();
  queued_bytes_ += bytes;
  link().Update(std::move(edit));
}

void HeldWorld::Flush() {
  const uint64_t tick = link().Flush();
  if (std::exchange(queued_bytes_, 0) > 0) last_updating_tick_ = tick;
}

void HeldWorld::TakeWorldEvents() {
  const auto tell = [this](airlane_event_kind kind, const absl::Status& why) {
    untold_.push_back({kind, CodeOf(why), std::string(why.message())});
  };
  const Overloaded take{[&](const Connected& connected) {
                          revision_ = connected.revision;
                          if (!std::exchange(loss_, {}).ok()) {
                            tell(AIRLANE_EVENT_CONNECTED, {});
                          }
                          if (connected.replaced) {
                            tell(AIRLANE_EVENT_WORLD_REPLACED, {});
                          }
                        },
                        [&](const Disconnected& lost) {
                          tell(AIRLANE_EVENT_DISCONNECTED, loss_ = lost.status);
                        },
                        [&](const TickDone& done) {
                          last_done_tick_ =
                              std::max(last_done_tick_, done.number);
                          if (done.revision.epoch != 0) {
                            revision_ = done.revision;
                          }
                          for (const RefusedEdit& edit : done.refused) {
                            tell(AIRLANE_EVENT_UPDATE_REFUSED, edit.status);
                          }
                          if (done.refused.empty() && !done.status.ok()) {
                            tell(AIRLANE_EVENT_UPDATE_REFUSED, done.status);
                          }
                        },
                        [](const auto& /*about_paths*/) {}};
  for (const GameEvent& event : link().Poll()) std::visit(take, event);
}

void HeldWorld::TakeAgentReports() {
  poses_.clear();
  for (AgentReport& report : link().PollAgents()) {
    for (AgentEvent& event : report.events) {
      const bool is_point = event.kind == AgentEvent::Kind::kPassedPoint;
      untold_.push_back(
          {static_cast<airlane_event_kind>(event.kind),
           is_point ? static_cast<int32_t>(event.index)
                    : static_cast<int32_t>(event.status),
           std::move(event.link.empty() ? event.message : event.link),
           event.agent, event.exit});
    }
    if (report.tick == 0) continue;
    if (steps_ahead_ > 0) --steps_ahead_;
    poses_.clear();
    for (const AgentPose& pose : report.poses) {
      poses_.push_back({pose.agent, ToC(pose.position), ToC(pose.velocity),
                        ToC(pose.facing), static_cast<int32_t>(pose.state),
                        pose.bank});
    }
  }
}

airlane_error InWorld(airlane_world world,
                      absl::FunctionRef<absl::Status(HeldWorld&)> body) {
  return Guard([&] {
    AIRLANE_ASSIGN_OR_RETURN(const auto held,
                             Handles<HeldWorld>::All().Find(world.id));
    return body(*held);
  });
}

}  // namespace airlane::c_api
