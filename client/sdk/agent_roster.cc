#include "client/sdk/agent_roster.h"

#include <algorithm>

#include "engine/base/overloaded.h"

namespace airlane {
namespace {

constexpr uint64_t kTicksKept = 16;

}  // namespace

void AgentRoster::Confirm(const AgentReport& report) {
  if (pending_.empty()) return;
  const std::vector<AgentCommand>& commands = pending_.front().work.commands;
  auto refusal = report.events.begin();  // They come first, in order.
  for (size_t i = 0; i < commands.size(); ++i) {
    if (refusal != report.events.end() && refusal->index == i) {
      ++refusal;
    } else {
      Apply(commands[i]);
    }
  }
  pending_.pop_front();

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
