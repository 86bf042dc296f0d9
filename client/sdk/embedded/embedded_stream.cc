// A tick stream to a world in this process.

#include <atomic>
#include <future>
#include <optional>

#include "client/sdk/embedded/embedded_backend.h"
#include "client/sdk/tick_stream.h"
#include "engine/runtime/ticks/tick_backlog.h"

namespace airlane {
namespace {

// How often it looks for a world that is not there.
constexpr std::chrono::milliseconds kRetryDelay(100);

// Nothing is serialised, so an item counts as about what it would take on the
// wire.
TickLedger::Message EncodeAsItself(const Tick& tick) {
  constexpr size_t kItemBytes = 32;
  return {kItemBytes * (1 + tick.updates.edits.size() + tick.track.size() +
                        tick.positions.size() + tick.asks.size() +
                        (tick.agents ? tick.agents->commands.size() : 0)),
          tick};
}

// Other threads only wake it. All else happens in Step(), one call at a time.
class EmbeddedStream final
    : public TickStream,
      public std::enable_shared_from_this<EmbeddedStream> {
 public:
  EmbeddedStream(RuntimeCore& runtime, const std::string& world,
                 std::function<void()> ring)
      : TickStream(world, std::move(ring), EncodeAsItself), runtime_(runtime) {}

  void Start() override { Wake(); }

  void Close() override {
    const std::future<void> closed = closed_->get_future();
    closing_ = true;
    Wake();
    runtime_.Await(closed);
  }

 private:
  void SendNext() override { Wake(); }

  void Wake() {
    if (wakes_++ > 0) return;
    executor_.Post([self = shared_from_this()] {
      self->wakes_ = 1;
      self->Step();
      if (self->wakes_.exchange(0) > 1) self->Wake();
    });
  }

  std::function<void()> Waker() {
    return [weak = weak_from_this()] {
      if (const auto stream = weak.lock()) stream->Wake();
    };
  }

  void Step() {
    if (closing_) {
      session_.reset();
      if (auto closed = std::exchange(closed_, std::nullopt)) {
        closed->set_value();
      }
      return;
    }
    if (!session_) Connect();
    if (session_) Serve(*session_);
  }

  void Connect() {
    const Registry::Found world = runtime_.registry().FindWorld(world_);
    if (!world.ok()) return Disconnect(world.status());
    session_.emplace(*world, runtime_.pool(), executor_, runtime_.observer(),
                     Waker());
    const std::lock_guard lock(mutex_);
    ledger_.Open();
  }

  void Disconnect(const absl::Status& why) {
    session_.reset();
    backlog_ = {};
    executor_.Cancel(
        std::exchange(retry_, executor_.PostAt(After(kRetryDelay), Waker())));
    const std::lock_guard lock(mutex_);
    ledger_.Lose(why);
    ring_();
  }

  void Serve(TickSession& session) {
    const bool is_open = !session.world().closed();
    if (is_open && session.ready()) TakeTick(session);
    std::vector<TickEvent> events = session.Advance(is_open);
    if (!events.empty()) {
      const std::lock_guard lock(mutex_);
      for (TickEvent& event : events) ledger_.Receive(std::move(event));
      ring_();
    }
    if (!is_open && session.idle()) Disconnect(session.world().WhyClosed());
  }

  // One tick in a step, so that its events do not wait for the ticks behind it.
  void TakeTick(TickSession& session) {
    while (backlog_.wants_more()) {
      const std::lock_guard lock(mutex_);
      std::optional<TickLedger::Message> message = ledger_.NextMessage();
      if (!message) break;
      backlog_.Add(std::any_cast<Tick>(std::move(message->content)),
                   message->bytes, Instant());
    }
    // All that has been flushed is here, so the backlog need not wait for more.
    std::optional<Tick> tick = backlog_.Take(session.world(), kNever);
    if (!tick) return;
    backlog_.NoteRebuild(session.Take(*std::move(tick), [this] {
      executor_.GiveWay();
      return closing_.load();
    }));
    Wake();
  }

  RuntimeCore& runtime_;
  Executor& executor_ = runtime_.registry().executor();
  std::atomic<int> wakes_ = 0;  // Above 0 while a step is posted or running.
  std::atomic<bool> closing_ = false;
  std::optional<std::promise<void>> closed_{std::in_place};

  std::optional<TickSession> session_;
  TickBacklog backlog_;
  Executor::Alarm retry_;
};

}  // namespace

std::shared_ptr<TickStream> OpenEmbeddedStream(RuntimeCore& runtime,
                                               const std::string& world,
                                               std::function<void()> ring) {
  return std::make_shared<EmbeddedStream>(runtime, world, std::move(ring));
}

}  // namespace airlane
