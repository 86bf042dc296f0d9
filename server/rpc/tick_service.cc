#include "server/rpc/tick_service.h"

#include <atomic>
#include <mutex>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "airlane/v1/ticks.grpc.pb.h"
#include "engine/base/status_macros.h"
#include "engine/runtime/ticks/tick_backlog.h"
#include "engine/runtime/ticks/tick_session.h"
#include "proto/wire_ticks.h"
#include "server/rpc/rpc_method.h"
#include "server/rpc/tick_outbox.h"

namespace airlane {
namespace {

grpc::ByteBuffer Serialize(const v1::TickResponse& message) {
  const grpc::Slice bytes(message.SerializeAsString());
  return {&bytes, 1};
}

}  // namespace

struct TickService::Shared {
  CallQueue& queue;
  Dependencies deps;
  size_t max_streams;

  RpcMethod method{deps, "Tick", Role::kQuery};
  // Raw, because gRPC would pass off a message that does not parse as the end.
  v1::TickService::WithRawMethod_Tick<v1::TickService::Service> service{};
  std::atomic<bool> draining = false;

  std::mutex mutex{};
  // Keeps each stream for as long as gRPC may touch it.
  absl::flat_hash_map<const Stream*, std::shared_ptr<Stream>> streams{};
  Executor executor{{}, deps.metrics};
};

// Other threads only raise signals. All else happens in Step(), on one of the
// executor's threads at a time.
class TickService::Stream : public std::enable_shared_from_this<Stream> {
 public:
  explicit Stream(Shared& shared) : hold_(shared.queue), shared_(shared) {}

  static void Listen(Shared& shared) {
    const auto stream = std::make_shared<Stream>(shared);
    {
      const std::lock_guard lock(shared.mutex);
      shared.streams[stream.get()] = stream;
    }
    stream->context_.AsyncNotifyWhenDone(&stream->on_done_);
    shared.service.RequestTick(&stream->context_, &stream->wire_,
                               shared.queue.get(), shared.queue.get(),
                               &stream->on_arrival_);
  }

  void Wake() { Raise(kWoken); }
  void CheckToken() { Raise(kTokensChanged); }

 private:
  enum Signal : unsigned {
    kArrived = 1 << 0,
    kRead = 1 << 1,
    kReadEnded = 1 << 2,
    kWritten = 1 << 3,
    kWriteFailed = 1 << 4,
    kFinished = 1 << 5,
    kDone = 1 << 6,
    kWoken = 1 << 7,
    kTokensChanged = 1 << 8,
    kStepping = 1 << 9,  // A thread is at work, or about to be.
  };

  void Raise(Signal signal) {
    // Once the signal is up, a step that is under way may drop the stream.
    std::shared_ptr<Stream> self = shared_from_this();
    if ((signals_.fetch_or(signal | kStepping) & kStepping) != 0) return;
    shared_.executor.Post([stream = std::move(self)] {
      stream->Step(stream->signals_.exchange(kStepping));
      // More signals mean another turn, behind the other streams.
      if ((stream->signals_.fetch_and(~kStepping) & ~kStepping) != 0) {
        stream->Wake();
      }
    });
  }

  void Step(unsigned signals) {
    const auto raised = [&](unsigned any) { return (signals & any) != 0; };
    if (raised(kArrived)) {
      arrived_ = RpcMethod::Clock::now();
      if (absl::Status status = Greet(); !status.ok()) End(std::move(status));
    }
    done_ = done_ || raised(kDone);
    if (!arrived_) return;
    if (raised(kRead | kReadEnded)) reading_ = false;
    if (raised(kWritten | kWriteFailed | kFinished)) writing_ = false;
    if (raised(kReadEnded)) End(absl::OkStatus());

    if (!concluded_ && (done_ || raised(kWriteFailed))) {
      Conclude(*arrived_, absl::CancelledError("the stream was cancelled"));
    }
    if (!concluded_) {
      if (raised(kTokensChanged)) Readmit();
      if (raised(kRead) && !ending_) {
        if (absl::Status status = ReadIncoming(); !status.ok()) {
          End(std::move(status));
        }
      }
      TakeTick();
      Serve(*arrived_);
    }
    if (done_ && !reading_ && !writing_) Drop();
  }

  absl::Status Greet() {
    AIRLANE_ASSIGN_OR_RETURN(caller_, shared_.method.Admit(context_));
    const std::lock_guard lock(shared_.mutex);
    // One more is always listening.
    if (shared_.streams.size() <= shared_.max_streams + 1) {
      return absl::OkStatus();
    }
    return absl::ResourceExhaustedError(
        absl::StrCat("the server already has ", shared_.max_streams,
                     " streams; see --max-streams"));
  }

  // A stream whose token is gone is told nothing more of its world.
  void Readmit() {
    auto grant = shared_.method.FindGrant(context_);
    absl::Status status = grant.status();
    if (status.ok() && session_) {
      status = (*grant)->CheckWorld(session_->world().settings().id);
    }
    if (status.ok()) {
      caller_.grant = *std::move(grant);
      return;
    }
    session_.reset();
    End(std::move(status));
  }

  absl::Status ReadIncoming() {
    const size_t bytes = incoming_.Length();
    v1::TickRequest request;
    if (!grpc::SerializationTraits<v1::TickRequest>::Deserialize(&incoming_,
                                                                 &request)
             .ok()) {
      return absl::InvalidArgumentError("a message is not a TickRequest");
    }
    if (!session_) {
      AIRLANE_RETURN_IF_ERROR(caller_.grant->CheckWorld(request.world()));
      AIRLANE_ASSIGN_OR_RETURN(LiveWorldPtr world,
                               shared_.deps.runtime.registry().FetchWorld(
                                   request.world(), caller_.seen));
      session_.emplace(std::move(world), shared_.deps.runtime.pool(),
                       shared_.executor, shared_.deps.metrics, Waker());
    }
    const LiveWorld& world = session_->world();
    if (world.closed()) return world.WhyClosed();
    if (!request.world().empty() && request.world() != world.settings().id) {
      return absl::InvalidArgumentError(
          absl::StrCat("this stream serves world \"", world.settings().id,
                       "\"; open another for each world"));
    }
    AIRLANE_ASSIGN_OR_RETURN(Tick tick,
                             TryFromWire(request, caller_.order.sender));
    tick.refusal = caller_.grant->Spend(RpcMethod::Clock::now());
    if (!tick.updates.edits.empty()) {
      tick.refusal.Update(caller_.grant->CheckRole(Role::kUpdate));
    }
    backlog_.Add(std::move(tick), bytes, RpcMethod::Clock::now());
    if (const std::optional<Instant>& until = backlog_.gather_until()) {
      shared_.executor.PostAt(*until, Waker());
    }
    return absl::OkStatus();
  }

  // Takes one tick in each step, so that its events do not wait for the ticks
  // behind it.
  void TakeTick() {
    if (!session_ || session_->world().closed()) backlog_ = {};
    if (!session_ || !session_->ready()) return;
    std::optional<Tick> tick =
        backlog_.Take(session_->world(), RpcMethod::Clock::now());
    if (!tick) return;
    backlog_.NoteRebuild(session_->Take(
        *std::move(tick), [this] { return (signals_ & kDone) != 0; }));
  }

  std::function<void()> Waker() {
    return [weak = weak_from_this()] {
      if (const auto stream = weak.lock()) stream->Wake();
    };
  }

  // Passes events on, and then starts whichever of a write, the end and a read
  // is due.
  void Serve(RpcMethod::Clock::time_point arrived) {
    if (shared_.draining) End(absl::UnavailableError("the server is stopping"));
    if (session_) {
      if (session_->world().closed()) End(session_->world().WhyClosed());
      for (const TickEvent& event :
           session_->Advance(!outbox_.full() && (!ending_ || ending_->ok()))) {
        outbox_.Add(event);
      }
    }
    if (!writing_ && !outbox_.empty()) {
      writing_ = true;
      wire_.Write(Serialize(outbox_.Take()), &on_written_);
    }
    if (!backlog_.wants_more() && session_ && session_->ready()) Wake();
    if (ending_) {
      if (writing_ || !backlog_.empty() || (session_ && !session_->idle())) {
        return;
      }
      writing_ = true;
      wire_.Finish(Conclude(arrived, *ending_), &on_finished_);
    } else if (!reading_ && !outbox_.full() && backlog_.wants_more() &&
               (!session_ || session_->ready())) {
      reading_ = true;
      wire_.Read(&incoming_, &on_read_);
    }
  }

  // Takes no more ticks, and ends with `status` once all is answered.
  void End(absl::Status status) {
    if (!ending_) ending_ = std::move(status);
  }

  grpc::Status Conclude(RpcMethod::Clock::time_point arrived,
                        const absl::Status& status) {
    concluded_ = true;
    session_.reset();
    return shared_.method.Conclude(context_, arrived, status);
  }

  void Drop() {
    const std::shared_ptr<Stream> self =
        shared_from_this();  // Outlasts the lock.
    const std::lock_guard lock(shared_.mutex);
    shared_.streams.erase(this);
  }

  const CallQueue::Hold hold_;
  Shared& shared_;
  grpc::ServerContext context_;
  grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer> wire_{
      &context_};
  std::atomic<unsigned> signals_ = 0;

  std::optional<RpcMethod::Clock::time_point> arrived_;
  Caller caller_;
  grpc::ByteBuffer incoming_;
  std::optional<TickSession> session_;
  TickBacklog backlog_;
  TickOutbox outbox_;
  std::optional<absl::Status> ending_;
  bool reading_ = false;
  bool writing_ = false;  // Or finishing.
  bool concluded_ = false;
  bool done_ = false;  // gRPC has said that the call is over.

  CallQueue::Event on_arrival_ = [this](bool ok) {
    if (!ok) {
      return Drop();  // The server has shut down, and no other event will come.
    }
    Listen(shared_);
    Raise(kArrived);
  };
  CallQueue::Event on_read_ = [this](bool ok) {
    Raise(ok ? kRead : kReadEnded);
  };
  CallQueue::Event on_written_ = [this](bool ok) {
    Raise(ok ? kWritten : kWriteFailed);
  };
  CallQueue::Event on_finished_ = [this](bool /*ok*/) { Raise(kFinished); };
  CallQueue::Event on_done_ = [this](bool /*ok*/) { Raise(kDone); };
};

TickService::TickService(grpc::ServerBuilder& builder, CallQueue& queue,
                         const Dependencies& deps, size_t max_streams)
    : shared_(new Shared{queue, deps, max_streams}) {
  builder.RegisterService(&shared_->service);
}

TickService::~TickService() = default;

void TickService::Start() { Stream::Listen(*shared_); }

void TickService::CheckTokens() {
  const std::lock_guard lock(shared_->mutex);
  for (const auto& [key, stream] : shared_->streams) stream->CheckToken();
}

void TickService::Drain() {
  shared_->draining = true;
  const std::lock_guard lock(shared_->mutex);
  for (const auto& [key, stream] : shared_->streams) stream->Wake();
}

}  // namespace airlane
