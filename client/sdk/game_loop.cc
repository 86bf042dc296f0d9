#include "client/sdk/game_loop.h"

#include <condition_variable>
#include <mutex>
#include <utility>

#include "client/sdk/backend.h"
#include "client/sdk/tick_stream.h"

namespace airlane {

WorldLink::WorldLink(std::shared_ptr<TickStream> stream)
    : stream_(std::move(stream)) {
  stream_->Start();
}

WorldLink::~WorldLink() { stream_->Close(); }

void WorldLink::AddAgent(AgentId agent, const Vec3& position,
                         AgentOptions options, const Vec3& velocity) {
  work_.agent_commands.emplace_back(
      airlane::AddAgent{agent, position, std::move(options), velocity});
}

void WorldLink::Order(AgentId agent, AgentOrder order, PathRequest options) {
  work_.agent_commands.emplace_back(
      OrderAgent{agent, std::move(order), std::move(options)});
}

void WorldLink::OrderInPart(AgentId agent, std::string part, AgentOrder order,
                            PathRequest options) {
  work_.agent_commands.emplace_back(OrderAgent{
      agent, std::move(order), std::move(options), 0, std::move(part)});
}

void WorldLink::Teleport(AgentId agent, const Vec3& position,
                         const Vec3& velocity) {
  work_.agent_commands.emplace_back(
      PlaceAgent{agent, position, velocity, /*teleport=*/true});
}

void WorldLink::RemoveAgent(AgentId agent) {
  work_.agent_commands.emplace_back(airlane::RemoveAgent{agent});
}

std::vector<AgentReport> WorldLink::PollAgents() {
  return stream_->PollAgents(work_.agent_commands);
}

RequestId WorldLink::Ask(PathAsk ask) {
  ask.id = ++last_id_;
  work_.asks.push_back(std::move(ask));
  return last_id_;
}

// The server takes a tick's cancellations before its requests.
template <typename Matches>
void WorldLink::Withdraw(Matches matches) {
  for (const PathAsk& ask : work_.asks) {
    if (matches(ask)) withdrawn_.emplace_back(Cancelled(ask));
  }
  std::erase_if(work_.asks, matches);
}

void WorldLink::Cancel(RequestId id) {
  if (!work_.asks.empty() && id >= work_.asks.front().id) {
    Withdraw([&](const PathAsk& ask) { return ask.id == id; });
  } else {
    work_.cancel.push_back(id);
  }
}

void WorldLink::Release(AgentId agent) {
  Withdraw([&](const PathAsk& ask) { return ask.agent == agent; });
  work_.release.push_back(agent);
}

uint64_t WorldLink::Flush() {
  return stream_->Flush(
      std::exchange(work_, {.all_or_nothing = work_.all_or_nothing,
                            .agent_delay = work_.agent_delay}));
}

std::vector<GameEvent> WorldLink::Poll() {
  std::vector<GameEvent> events = stream_->Poll();
  events.insert(events.end(), withdrawn_.begin(), withdrawn_.end());
  withdrawn_.clear();
  return events;
}

bool WorldLink::settled() const { return stream_->settled(); }

struct GameLoop::Doorbell {
  std::mutex mutex;
  std::condition_variable ringing;
  bool rung = false;
};

GameLoop::GameLoop(const Client& client)
    : doorbell_(std::make_unique<Doorbell>()),
      backend_(client.backend_->Share()) {}

GameLoop::~GameLoop() = default;

WorldLink& GameLoop::Join(const std::string& world) {
  const auto ring = [doorbell = doorbell_.get()] {
    const std::lock_guard lock(doorbell->mutex);
    doorbell->rung = true;
    doorbell->ringing.notify_all();
  };
  if (!links_.contains(world)) {
    links_.try_emplace(world, backend_->OpenStream(world, ring));
  }
  return links_.at(world);
}

void GameLoop::Flush() {
  for (auto& [world, link] : links_) link.Flush();
}

void GameLoop::WaitUntil(std::chrono::steady_clock::time_point deadline) {
  std::unique_lock lock(doorbell_->mutex);
  doorbell_->ringing.wait_until(lock, deadline,
                                [this] { return doorbell_->rung; });
  doorbell_->rung = false;
}

}  // namespace airlane
