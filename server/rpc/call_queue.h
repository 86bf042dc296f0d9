#pragma once

#include <grpcpp/completion_queue.h>
#include <grpcpp/server_builder.h>

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

namespace airlane {

// A completion queue, and the thread that runs its events. Thread-safe.
//
// It stands in for gRPC's callback API, whose threads in gRPC 1.51 sleep for
// 100 ms after each idle second.
class CallQueue {
 public:
  // Each of the queue's tags points to an Event. An event must be brief, and
  // may delete itself.
  using Event = std::function<void(bool ok)>;

  // Held by each call that gRPC may yet touch. The queue must outlast them.
  class Hold {
   public:
    explicit Hold(CallQueue& queue) : queue_(queue) { queue_.Count(1); }
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;
    ~Hold() { queue_.Count(-1); }

   private:
    CallQueue& queue_;
  };

  explicit CallQueue(grpc::ServerBuilder& builder);
  ~CallQueue();

  grpc::ServerCompletionQueue* get() const { return queue_.get(); }

  // Waits for the last call to end. Call after shutting the gRPC server down,
  // and before destroying it.
  void AwaitIdle();

 private:
  void Count(int change);

  const std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::mutex mutex_;
  std::condition_variable idle_;
  int calls_ = 0;
  std::jthread poller_;
};

}  // namespace airlane
