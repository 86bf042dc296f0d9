#include "server/rpc/call_queue.h"

namespace airlane {

CallQueue::CallQueue(grpc::ServerBuilder& builder)
    : queue_(builder.AddCompletionQueue()), poller_([this] {
        void* tag = nullptr;
        for (bool ok = false; queue_->Next(&tag, &ok);) {
          const Event event = *static_cast<Event*>(tag);
          event(ok);
        }
      }) {}

CallQueue::~CallQueue() { queue_->Shutdown(); }

void CallQueue::AwaitIdle() {
  std::unique_lock lock(mutex_);
  idle_.wait(lock, [this] { return calls_ == 0; });
}

void CallQueue::Count(int change) {
  const std::lock_guard lock(mutex_);
  calls_ += change;
  if (calls_ == 0) idle_.notify_all();
}

}  // namespace airlane
