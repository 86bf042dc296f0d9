#include "proto/wire_agents.h"

namespace airlane {

void PackAgents(const AgentReport& report, v1::AgentReport& out) {
  const bool any_banks = std::ranges::any_of(
      report.poses, [](const AgentPose& pose) { return pose.bank != 0; });
  for (const AgentPose& pose : report.poses) {
    out.add_agents(pose.agent);
    if (any_banks) out.add_banks(static_cast<float>(pose.bank));
    out.add_states(ToWire<v1::AgentState>(pose.state));
    for (int axis = 0; axis < 3; ++axis) {
      out.add_positions(pose.position[axis]);
      out.add_velocities(pose.velocity[axis]);
      out.add_facings(static_cast<float>(pose.facing[axis]));
    }
  }
  ToWire(report.events, *out.mutable_events());
}

void UnpackAgents(const v1::AgentReport& in, AgentReport& report,
                  absl::Status& error) {
  const int count = in.agents_size();
  if (in.states_size() != count ||
      std::min({in.positions_size(), in.velocities_size(), in.facings_size()}) /
              3 !=
          count) {
    error.Update(Missing("a pose for each agent"));
    return;
  }
  report.poses.reserve(static_cast<size_t>(count));
  for (int i = 0; i < count; ++i) {
    const auto vector = [i](const auto& numbers) {
      return Vec3(numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]);
    };
    report.poses.push_back({in.agents(i), vector(in.positions()),
                            vector(in.velocities()), vector(in.facings()),
                            FromWire(in.states(i)),
                            i < in.banks_size() ? in.banks(i) : 0});
  }
  for (const v1::AgentEvent& message : in.events()) {
    absl::StatusOr<AgentEvent> event = TryFromWire(message);
    if (event.ok()) report.events.push_back(*std::move(event));
  }
}

}  // namespace airlane
