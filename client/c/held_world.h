// What an airlane_world refers to. It joins the SDK's two ways of working,
// ticks and blocking calls, so that a query sees every update that was queued
// before it.
#pragma once

#include "client/c/world_host.h"
#include "client/sdk/game_loop.h"

namespace airlane::c_api {

// Thread-safe. Queries hold no lock while they search.
class HeldWorld {
 public:
  static constexpr const char* kKind = "world";

  HeldWorld(std::unique_ptr<WorldHost> host, uint32_t agent_delay)
      : host_(std::move(host)),
        loop_(host_->client()),
        agent_delay_(agent_delay) {}

  WorldHost& host() { return *host_; }
  Client& client() { return host_->client(); }
  const std::string& name() const { return host_->name(); }

  void Update(Edit edit);
  absl::Status MoveBody(const std::string& name, const Vec3& position,
                        const std::optional<Rotation>& rotation);

  // Queues commands for agents.
  void Command(absl::FunctionRef<void(WorldLink&)> command);

  // Waits until the updates so far are in the world, and returns their
  // revision. It fails once for any that were refused.
  absl::StatusOr<Revision> Commit();

  // These two are as in airlane.h.
  void BeginTick(double seconds);
  const airlane_tick& EndTick(Instant deadline);

 private:
  struct Event {
    airlane_event_kind kind;
    int32_t detail = 0;
    std::string message{};
    AgentId agent = 0;
    Vec3 point{0};
  };

  // The rest need the lock. The first opens the stream, which a program that
  // only reads does not need, and may not be allowed.
  WorldLink& link();
  void Queue(Edit edit);
  void Flush();
  void TakeWorldEvents();
  void TakeAgentReports();

  const std::unique_ptr<WorldHost> host_;
  std::mutex mutex_;
  GameLoop loop_;
  const uint32_t agent_delay_;
  WorldLink* link_ = nullptr;

  absl::flat_hash_map<std::string, SetBody> bodies_;
  size_t queued_bytes_ = 0;  // Roughly, of the updates that await a flush.
  uint64_t last_updating_tick_ = 0;
  uint64_t last_done_tick_ = 0;
  Revision revision_;
  absl::Status loss_;  // Why the stream is down, if it is.

  size_t steps_ahead_ = 0;
  double unstepped_seconds_ = 0;
  std::vector<Event> untold_;

  // What the last EndTick() returned.
  std::vector<Event> told_;
  std::vector<airlane_event> events_;
  std::vector<airlane_pose> poses_;
  airlane_tick tick_{};
};

// Runs the body of a C function that takes a world.
airlane_error InWorld(airlane_world world,
                      absl::FunctionRef<absl::Status(HeldWorld&)> body);

}  // namespace airlane::c_api
