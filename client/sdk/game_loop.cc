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
      std::exchange(work_, {.all_or_nothing = work_.all_or_nothing}));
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
