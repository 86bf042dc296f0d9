#include "client/sdk/tick_stream.h"

#include <grpcpp/alarm.h>

#include <algorithm>
#include <utility>

namespace airlane {
namespace {

constexpr std::chrono::milliseconds kLeastReconnectDelay(25);
constexpr std::chrono::milliseconds kMostReconnectDelay(1000);

}  // namespace

// One attempt, and the pause that follows it.
struct TickStream::Call {
  grpc::ClientContext context;
  std::unique_ptr<
      grpc::ClientAsyncReaderWriter<v1::TickRequest, v1::TickResponse>>
      wire;
  v1::TickResponse response;
  grpc::Status status;
  grpc::Alarm pause;
  bool may_write = false;
  bool ended = false;
};

TickStream::TickStream(Connection& connection, const std::string& world,
                       std::function<void()> ring)
    : connection_(connection),
      world_(world),
      ring_(std::move(ring)),
      ledger_(world) {}

void TickStream::Start() {
  const std::lock_guard lock(mutex_);
  if (const absl::Status status = CheckWorldId(world_); !status.ok()) {
    ledger_.Lose(status);
    ring_();
    return;
  }
  Dial(true);
}

void TickStream::Close() {
  const std::lock_guard lock(mutex_);
  if (const CallPtr call = std::exchange(call_, nullptr)) {
    call->context.TryCancel();
    call->pause.Cancel();
  }
}

uint64_t TickStream::Flush(TickWork work) {
  const std::lock_guard lock(mutex_);
  const uint64_t number = ledger_.Flush(std::move(work));
  WriteNext();
  return number;
}

std::vector<GameEvent> TickStream::Poll() {
  const std::lock_guard lock(mutex_);
  return ledger_.TakeEvents();
}

bool TickStream::settled() const {
  const std::lock_guard lock(mutex_);
  return ledger_.settled();
}

void* TickStream::Then(Handler handler) {
  return new Connection::Completion(
      [self = shared_from_this(), call = call_, handler](bool ok) {
        const std::lock_guard lock(self->mutex_);
        if (self->call_ == call) ((*self).*handler)(ok);
      });
}

// The polling thread deletes each tag, out of the analyser's sight.
// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks)
void TickStream::Dial(bool /*ok*/) {
  call_ = std::make_shared<Call>();
  connection_.Label(call_->context, world_, ledger_.seen(), {ledger_.sender()});
  call_->wire = connection_.ticks().PrepareAsyncTick(&call_->context,
                                                     &connection_.queue());
  call_->wire->StartCall(Then(&TickStream::Started));
}

void TickStream::Started(bool ok) {
  if (!ok) {
    Received(false);
    return;
  }
  ledger_.Open();
  call_->wire->Read(&call_->response, Then(&TickStream::Received));
  Written(true);
}

void TickStream::Received(bool ok) {
  if (!ok) {
    call_->ended = true;
    call_->wire->Finish(&call_->status, Then(&TickStream::Finished));
    return;
  }
  connection_.NoteReached();
  ledger_.Receive(call_->response);
  call_->wire->Read(&call_->response, Then(&TickStream::Received));
  ring_();
}

// After a failed write, the read fails too.
void TickStream::Written(bool ok) {
  call_->may_write = ok;
  WriteNext();
}

void TickStream::WriteNext() {
  if (call_ == nullptr || !call_->may_write || call_->ended) return;
  if (const std::optional<v1::TickRequest> message = ledger_.NextMessage()) {
    call_->may_write = false;
    call_->wire->Write(*message, Then(&TickStream::Written));
  }
}

void TickStream::Finished(bool /*ok*/) {
  backoff_ =
      ledger_.connected()
          ? kLeastReconnectDelay
          : std::clamp(2 * backoff_, kLeastReconnectDelay, kMostReconnectDelay);
  ledger_.Lose(call_->status.ok()
                   ? absl::UnavailableError("the server ended the stream")
                   : connection_.Convert(call_->status));
  call_->pause.Set(&connection_.queue(),
                   std::chrono::system_clock::now() + backoff_,
                   Then(&TickStream::Dial));
  ring_();
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

}  // namespace airlane
