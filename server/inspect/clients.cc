// The subjects that show what a world's clients are doing, and the one call
// that interferes with that.

#include "engine/runtime/worlds/shared_crowd.h"
#include "proto/wire_agents.h"
#include "server/inspect/grid_space.h"
#include "server/inspect/inspection.h"
#include "server/inspect/subjects.h"

namespace airlane {

constexpr auto LayoutOf(Wire<v1::Holdup::Cause>) {
  using Message = v1::Holdup;
  return Enum<Holdup::Cause>(
      {Message::CAUSE_NONE, Message::CAUSE_SEARCH, Message::CAUSE_AGENT,
       Message::CAUSE_OVERLAP, Message::CAUSE_DODGE, Message::CAUSE_SCHEDULE,
       Message::CAUSE_LINK, Message::CAUSE_TILE, Message::CAUSE_BLOCKED});
}

constexpr auto LayoutOf(Wire<v1::Holdup>) {
  return Fields<Holdup>(WIRE(cause), WIRE(name), WIRE(agent));
}

void WriteTraffic(const Grid& grid, const WorldTraffic::Reading& traffic,
                  v1::Traffic::Answer& out) {
  size_t points = 0;
  for (const PostedFlight& flight : traffic.flights) {
    if (points >= limits::kInspectedPerPage) break;
    points += flight.points->size();
    v1::Traffic::Flight& message = *out.add_flights();
    message.set_agent(flight.agent);
    message.set_radius(flight.radius);
    AppendInGrid(grid, std::span(&flight.position, 1),
                 *message.mutable_position());
    AppendInGrid(grid, *flight.points, *message.mutable_points());
  }
  out.set_tick_seconds(
      std::chrono::duration<double>(traffic.tick_time).count());
  out.set_tracked_paths(static_cast<uint32_t>(traffic.tracked_paths));
  out.mutable_searches()->Assign(traffic.searches.begin(),
                                 traffic.searches.end());
}

void WriteAgents(const Snapshot& snapshot, const WorldTraffic& traffic,
                 const v1::AgentList& request, v1::AgentList::Answer& out) {
  const Grid& grid = snapshot.map().grid();
  const AgentList list = ListAgents(traffic, request.paths());
  if (const WorldClock& set = snapshot.contents().clock;
      list.clock && list.clock->settings == set.settings) {
    out.set_clock_lead(list.clock->seconds - set.seconds);
  }
  std::span<const Vec3> paths = list.paths;
  for (const AgentList::Entry& entry : list.entries) {
    v1::AgentList::Agent& agent = *out.add_agents();
    agent.set_stream(entry.stream);
    agent.set_agent(entry.pose.agent);
    agent.set_state(ToWire<v1::AgentState>(entry.pose.state));
    AppendFloats(grid.ToGrid(entry.pose.position), *agent.mutable_position());
    AppendFloats(entry.pose.facing, *agent.mutable_facing());
    agent.set_radius(static_cast<float>(entry.radius / grid.voxel_size()));
    agent.set_height(static_cast<float>(entry.height / grid.voxel_size()));
    if (entry.is_aircraft) agent.set_bank(static_cast<float>(entry.pose.bank));
    AppendInGrid(grid, paths.first(entry.path_size), *agent.mutable_path());
    paths = paths.subspan(entry.path_size);
  }
  out.mutable_totals()->Assign(list.totals.begin(), list.totals.end());
}

void WriteAgent(const Snapshot& snapshot, const WorldTraffic& traffic,
                const v1::AgentDetail& request, v1::AgentDetail::Answer& out) {
  const std::shared_ptr<SharedCrowd> crowd = traffic.Crowds()[request.stream()];
  if (crowd == nullptr) return;
  const std::optional<AgentDetail> detail =
      crowd->Describe(snapshot, request.agent());
  if (!detail) return;
  out.set_exists(true);
  out.set_state(ToWire<v1::AgentState>(detail->pose.state));
  ToWire(detail->pose.position, *out.mutable_position());
  ToWire(detail->pose.velocity, *out.mutable_velocity());
  ToWire(detail->options, *out.mutable_options());
  ToWire(detail->order, *out.mutable_order());
  AppendInGrid(snapshot.map().grid(), detail->path, *out.mutable_path());
  out.mutable_neighbours()->Assign(detail->neighbours.begin(),
                                   detail->neighbours.end());
  ToWire(detail->holdup, *out.mutable_holdup());
  if (detail->failure) ToWire(*detail->failure, *out.mutable_failure());
}

absl::Status RedirectAgent(LiveWorld& world,
                           const v1::RedirectAgentRequest& request) {
  AIRLANE_ASSIGN_OR_RETURN(const AgentOrder order,
                           TryFromWire(request.order()));
  const std::shared_ptr<SharedCrowd> crowd =
      world.traffic().Crowds()[request.stream()];
  if (crowd == nullptr) {
    return absl::NotFoundError(
        absl::StrCat("there is no stream ", request.stream(), " with agents"));
  }
  return crowd->Redirect(request.agent(), order);
}

}  // namespace airlane
