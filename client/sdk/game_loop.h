// Airlane from a game loop: queue work, flush once a tick, and poll for what
// has come back. No call waits for the network or for a search. Positions are
// in world units. docs/game-loop.md is the guide.
//
//   GameLoop airlane("127.0.0.1:50051");
//   WorldLink& match = airlane.Join("match-7");
//   each tick:
//     match.Update(MoveObstacle{"ship", position});
//     match.Ask({.request = {from, to}, .agent = npc});
//     airlane.Flush();
//     for (const GameEvent& event : match.Poll()) Handle(event);
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "client/sdk/client.h"
#include "engine/flight/tick.h"

namespace airlane {

// The link has connected to its world. After a break, it has sent again
// whatever was unanswered, and restored its tracked paths.
struct Connected {
  Revision revision;

  // The world is not the one that the link last had: it was made anew, or Redis
  // lost updates of it. The game must add its shapes and obstacles again.
  bool replaced = false;
};

// The link has lost its world, and keeps trying to connect. NOT_FOUND means
// that there is no such world.
struct Disconnected {
  absl::Status status;
};

// A TickDone comes for each flush that had updates, or was refused.
using GameEvent = std::variant<Connected, Disconnected, TickDone, PathAnswer,
                               PathBlocked, PathOpened>;

// One tick's work for one world.
struct TickWork {
  std::vector<Edit> edits{};
  std::vector<RequestId> cancel{};
  std::vector<AgentId> release{};
  std::vector<AgentPosition> positions{};
  std::vector<PathAsk> asks{};
  bool all_or_nothing = false;
  std::vector<AgentCommand> agent_commands{};
  double step_seconds = 0;
  uint32_t agent_delay = 0;
};

class TickStream;

// A game's side of one world. One thread at a time, though each link may have
// its own.
class WorldLink {
 public:
  explicit WorldLink(std::shared_ptr<TickStream> stream);
  WorldLink(const WorldLink&) = delete;
  WorldLink& operator=(const WorldLink&) = delete;
  ~WorldLink();

  // A tick's updates are one batch, which all its requests see. An update that
  // is wrong is left out, and TickDone says which.
  void Update(Edit edit) { work_.edits.push_back(std::move(edit)); }

  // From the next flush on, one wrong update or position refuses the tick's
  // requests, and one wrong update refuses the others too.
  void set_all_or_nothing(bool on) { work_.all_or_nothing = on; }

  // Agents, which Airlane moves: see engine/agents/agent.h. A wrong command
  // gets an event of the kind kRefused.
  void AddAgent(AgentId agent, const Vec3& position, AgentOptions options = {},
                const Vec3& velocity = Vec3(0));
  void Order(AgentId agent, AgentOrder order, PathRequest options = {});
  // The same, with the order's points in a part's own frame, so that they move
  // with it.
  void OrderInPart(AgentId agent, std::string part, AgentOrder order,
                   PathRequest options = {});
  void Teleport(AgentId agent, const Vec3& position,
                const Vec3& velocity = Vec3(0));
  void RemoveAgent(AgentId agent);

  // For a game that moves an agent itself: says where it really is.
  void ReportAgent(AgentId agent, const Vec3& position,
                   std::optional<Vec3> velocity = {}) {
    work_.agent_commands.emplace_back(PlaceAgent{agent, position, velocity});
  }

  // The next flush moves every agent on by this long, after its updates and
  // commands.
  void StepAgents(double seconds) { work_.step_seconds += seconds; }

  // How many ticks late the game applies each step, up to limits::kAgentDelay.
  // It is 0 if the game has applied each step by the time that it flushes the
  // next.
  void set_agent_delay(uint32_t ticks) { work_.agent_delay = ticks; }

  // The steps that have come back since the last call, in order. They leave out
  // what a later command has made stale, such as the pose of an agent that has
  // been removed, or the arrival for an earlier order.
  std::vector<AgentReport> PollAgents();

  // The next four are for NPCs that the game steers by itself. This one gives
  // the request an id, and returns it. One PathAnswer will come with it.
  RequestId Ask(PathAsk ask);

  // The request is answered with CANCELLED, unless it is too late.
  void Cancel(RequestId id);

  // Says how far an agent has flown along its tracked path. The curve of a
  // repath starts with the velocity.
  void Report(AgentId agent, const Vec3& position,
              const Vec3& velocity = Vec3(0)) {
    work_.positions.push_back({agent, position, velocity});
  }

  // For an agent that is gone: cancels its requests, and stops tracking it.
  void Release(AgentId agent);

  // Sends what has been queued, and returns the number that its TickDone will
  // have. Flushing keeps the world's lease, even with nothing queued.
  uint64_t Flush();

  // What has happened since the last call, in order.
  std::vector<GameEvent> Poll();

  // Whether all that was flushed has had its outcome.
  bool settled() const;

 private:
  // Answers at once the matching requests that have not been flushed.
  template <typename Matches>
  void Withdraw(Matches matches);

  const std::shared_ptr<TickStream> stream_;
  TickWork work_;
  std::vector<GameEvent> withdrawn_;
  RequestId last_id_ = 0;
};

// The links to any number of worlds, on one connection or one embedded runtime.
// Use it from one thread at a time. Destroying it abandons the work that has
// had no answer.
class GameLoop {
 public:
  // The address is as for a Client. Of the options, only the token and TLS
  // apply.
  explicit GameLoop(const std::string& address = kDefaultServer,
                    const ClientOptions& options = {});

  // Shares the client's runtime, or its connection and options. A load balancer
  // then takes both to the same replica. It may outlive the client.
  explicit GameLoop(const Client& client);
  ~GameLoop();

  // The link lasts until Leave(). Joining again gives the same link.
  WorldLink& Join(const std::string& world);
  void Leave(const std::string& world) { links_.erase(world); }

  // Flushes every link.
  void Flush();

  // For a loop with time to spare: returns once an event has arrived since the
  // last call, or at the deadline. It does no work for a runtime that has no
  // threads.
  void WaitUntil(std::chrono::steady_clock::time_point deadline);

 private:
  struct Doorbell;

  const std::unique_ptr<Doorbell> doorbell_;
  const std::unique_ptr<Backend> backend_;
  std::map<std::string, WorldLink> links_;
};

}  // namespace airlane
