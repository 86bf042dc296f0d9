#include "client/sdk/agent_roster.h"

#include <algorithm>

#include "engine/base/overloaded.h"

namespace airlane {
namespace {

constexpr uint64_t kTicksKept = 16;

}  // namespace

void AgentRoster::Confirm(AgentReport report) {
  if (pending_.empty()) return;
  const std::vector<AgentCommand>& commands = pending_.front().work.commands;
  auto refusal = report.events.begin();  // They come first, in order.
  Stale stale;
  for (size_t i = 0; i < commands.size(); ++i) {
    if (refusal != report.events.end() && refusal->index == i) {
      ++refusal;
    } else {
      // Those that restore agents replace nothing.
      if (pending_.front().tick != 0) NoteStale(commands[i], stale);
      Apply(commands[i]);
    }
  }
  pending_.pop_front();
  Extract(stale);

  for (const AgentPose& pose : report.poses) {
    Apply(PlaceAgent{pose.agent, pose.position, pose.velocity});
  }
  for (const AgentEvent& event : report.events) {
    const auto known = agents_.find(event.agent);
    if (event.kind != AgentEvent::Kind::kPassedPoint ||
        known == agents_.end()) {
      continue;
    }
    OrderAgent& order = known->second.order;
    const auto* patrol = std::get_if<Patrol>(&order.order);
    order.first_point =
        patrol != nullptr && event.index + 1 == patrol->points.size()
            ? 0
            : event.index + 1;
  }
  unpolled_.push_back(std::move(report));
}

void AgentRoster::Refuse(const AgentCommand& command, std::string message) {
  unpolled_.push_back(
      {.events = {{AgentOf(command), AgentEvent::Kind::kRefused, 0,
                   PathStatus::kInvalid, std::move(message)}}});
}

std::vector<AgentReport> AgentRoster::Poll(
    std::span<const AgentCommand> unflushed) {
  Stale stale;
  for (const auto& [tick, work] : pending_) {
    if (tick == 0) continue;
    for (const AgentCommand& command : work.commands) NoteStale(command, stale);
  }
  for (const AgentCommand& command : unflushed) NoteStale(command, stale);
  std::vector<AgentEvent> undecided = Extract(stale);
  std::erase_if(unpolled_, [](const AgentReport& report) {
    return report.tick == 0 && report.events.empty();
  });
  return std::exchange(unpolled_,
                       {AgentReport{.events = std::move(undecided)}});
}

void AgentRoster::NoteStale(const AgentCommand& command, Stale& stale) const {
  const AgentId agent = AgentOf(command);
  if (const auto* order = std::get_if<OrderAgent>(&command)) {
    // A game that repeats an order on every tick must still hear of its events.
    const auto known = agents_.find(agent);
    if (known != agents_.end() && (known->second.order.order != order->order ||
                                   known->second.order.part != order->part)) {
      stale.events.insert(agent);
    }
  } else if (const auto* place = std::get_if<PlaceAgent>(&command)) {
    if (place->teleport) stale.poses.insert(agent);
  } else {
    stale.poses.insert(agent);
    stale.events.insert(agent);
  }
}

std::vector<AgentEvent> AgentRoster::Extract(const Stale& stale) {
  std::vector<AgentEvent> extracted;
  if (stale.poses.empty() && stale.events.empty()) return extracted;
  for (AgentReport& report : unpolled_) {
    std::erase_if(report.poses, [&](const AgentPose& pose) {
      return stale.poses.contains(pose.agent);
    });
    const auto is_stale = [&](const AgentEvent& event) {
      return event.kind != AgentEvent::Kind::kRefused &&
             stale.events.contains(event.agent);
    };
    std::ranges::copy_if(report.events, std::back_inserter(extracted),
                         is_stale);
    std::erase_if(report.events, is_stale);
  }
  return extracted;
}

void AgentRoster::Apply(const AgentCommand& command) {
  const Overloaded apply{
      [&](const AddAgent& add) {
        agents_[add.agent] = {add, {add.agent}};
      },
      [&](const OrderAgent& order) {
        if (const auto known = agents_.find(order.agent);
            known != agents_.end()) {
          known->second.order = order;
        }
      },
      [&](const PlaceAgent& place) {
        const auto known = agents_.find(place.agent);
        if (known == agents_.end()) return;
        AddAgent& add = known->second.add;
        add.position = place.position;
        add.velocity =
            place.velocity.value_or(place.teleport ? Vec3(0) : add.velocity);
      },
      [&](const RemoveAgent& remove) { agents_.erase(remove.agent); }};
  std::visit(apply, command);
}

void AgentRoster::DropOldSteps() {
  while (!pending_.empty() &&
         pending_.front().tick + kTicksKept < pending_.back().tick) {
    Confirm({});
  }
}

void AgentRoster::QueueRestore(
    const std::function<std::vector<AgentWork>(AgentWork)>& split) {
  std::erase_if(pending_, [](const Pending& each) {
    return each.tick == 0;
  });  // An earlier attempt.
  std::vector<AgentId> ids;
  ids.reserve(agents_.size());
  for (const auto& [agent, known] : agents_) ids.push_back(agent);
  std::ranges::sort(ids);
  AgentWork work;
  for (const AgentId agent : ids) {
    work.commands.emplace_back(agents_.at(agent).add);
    work.commands.emplace_back(agents_.at(agent).order);
  }
  std::vector<AgentWork> parts = split(std::move(work));
  for (; !parts.empty(); parts.pop_back()) {
    pending_.push_front({0, std::move(parts.back())});
  }
}

}  // namespace airlane
