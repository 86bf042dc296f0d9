// A tick stream to a server, which opens another gRPC call whenever one breaks.

#include <grpcpp/alarm.h>

#include <algorithm>
#include <utility>

#include "client/sdk/grpc/remote_backend.h"
#include "client/sdk/tick_stream.h"
#include "proto/wire_ticks.h"

namespace airlane {
namespace {

constexpr std::chrono::milliseconds kLeastReconnectDelay(25);
constexpr std::chrono::milliseconds kMostReconnectDelay(1000);

TickLedger::Message EncodeForServer(const Tick& tick) {
  v1::TickRequest request;
  ToWire(tick, request);
  return {request.ByteSizeLong(), std::move(request)};
}

// The polling thread deletes each tag, out of the analyser's sight.
// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks)
class RemoteStream final : public TickStream,
                           public std::enable_shared_from_this<RemoteStream> {
 public:
  RemoteStream(Connection& connection, const std::string& world,
               std::function<void()> ring)
      : TickStream(world, std::move(ring), EncodeForServer),
        connection_(connection) {}

  void Start() override {
    const std::lock_guard lock(mutex_);
    if (const absl::Status status = CheckWorldId(world_); !status.ok()) {
      ledger_.Lose(status);
      ring_();
      return;
    }
    Dial(true);
  }

  void Close() override {
    const std::lock_guard lock(mutex_);
    if (const std::shared_ptr<Call> call = std::exchange(call_, nullptr)) {
      call->context.TryCancel();
      call->pause.Cancel();
    }
  }

 private:
  // One attempt, and the pause that follows it.
  struct Call {
    grpc::ClientContext context;
    std::unique_ptr<
        grpc::ClientAsyncReaderWriter<v1::TickRequest, v1::TickResponse>>
        wire;
    v1::TickResponse response;
    grpc::Status status;
    grpc::Alarm pause;
    bool has_named_world = false;
    bool may_write = false;
    bool ended = false;
  };

  // A tag that calls `handler` under the lock, if the call is still the present
  // one. It keeps the stream and the call alive until then.
  void* Then(void (RemoteStream::*handler)(bool ok)) {
    return new Connection::Completion(
        [self = shared_from_this(), call = call_, handler](bool ok) {
          const std::lock_guard lock(self->mutex_);
          if (self->call_ == call) ((*self).*handler)(ok);
        });
  }

  void Dial(bool /*ok*/) {
    call_ = std::make_shared<Call>();
    connection_.Label(call_->context, world_, ledger_.seen(),
                      {ledger_.sender()});
    call_->wire = connection_.ticks().PrepareAsyncTick(&call_->context,
                                                       &connection_.queue());
    call_->wire->StartCall(Then(&RemoteStream::Started));
  }

  void Started(bool ok) {
    if (!ok) return Received(false);
    ledger_.Open();
    call_->wire->Read(&call_->response, Then(&RemoteStream::Received));
    Written(true);
  }

  void Received(bool ok) {
    if (!ok) {
      call_->ended = true;
      call_->wire->Finish(&call_->status, Then(&RemoteStream::Finished));
      return;
    }
    connection_.NoteReached();
    for (const v1::TickEvent& message : call_->response.events()) {
      // An unknown kind of event, from a newer server, is skipped.
      absl::StatusOr<TickEvent> event = TryFromWire(message);
      if (event.ok()) ledger_.Receive(*std::move(event));
    }
    call_->wire->Read(&call_->response, Then(&RemoteStream::Received));
    ring_();
  }

  // After a failed write, the read fails too.
  void Written(bool ok) {
    call_->may_write = ok;
    SendNext();
  }

  void SendNext() override {
    if (call_ == nullptr || !call_->may_write || call_->ended) return;
    if (std::optional<TickLedger::Message> message = ledger_.NextMessage()) {
      auto& request = std::any_cast<v1::TickRequest&>(message->content);
      if (!std::exchange(call_->has_named_world, true)) {
        request.set_world(world_);
      }
      call_->may_write = false;
      call_->wire->Write(request, Then(&RemoteStream::Written));
    }
  }

  void Finished(bool /*ok*/) {
    backoff_ = ledger_.connected()
                   ? kLeastReconnectDelay
                   : std::clamp(2 * backoff_, kLeastReconnectDelay,
                                kMostReconnectDelay);
    ledger_.Lose(call_->status.ok()
                     ? absl::UnavailableError("the server ended the stream")
                     : connection_.Convert(call_->status));
    call_->pause.Set(&connection_.queue(),
                     std::chrono::system_clock::now() + backoff_,
                     Then(&RemoteStream::Dial));
    ring_();
  }

  Connection& connection_;
  std::shared_ptr<Call> call_;  // Null once closed. The lock guards these two.
  std::chrono::milliseconds backoff_{0};
};
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

}  // namespace

std::shared_ptr<TickStream> RemoteBackend::OpenStream(
    const std::string& world, std::function<void()> ring) {
  return std::make_shared<RemoteStream>(connection_, world, std::move(ring));
}

}  // namespace airlane
