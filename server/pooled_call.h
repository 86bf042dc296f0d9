#pragma once

#include <grpcpp/support/async_unary_call.h>

#include <atomic>
#include <mutex>
#include <vector>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "proto/in_arena.h"
#include "proto/wire.h"
#include "server/pooled_services.h"
#include "server/rpc_method.h"

namespace airlane {

// What a worker has to answer one item of a call.
struct Workspace {
  LiveWorld& world;
  const Snapshot& snapshot;
  Pathfinder& pathfinder;
  Metrics& metrics;
  Interrupt interrupt;
  RpcMethod::Clock::time_point arrived;
};

// One call, from listening for it to its end. It deletes itself. Its events all
// run on the queue's thread.
//
// `Rpc` says how the method differs. It has the types Request, Response and
// Slot; kListen, which asks its service for a call; Count(), the items of a
// request; AddSlot(), which makes room for one answer; and Answer(), which
// fills that. A failure to answer any item fails the call. If it has
// kOnlyWatches, the call does not renew the world's lease.
template <typename Rpc>
class PooledCall final : public WorkerPool::Job {
 public:
  template <typename Service>
  static void Listen(const PoolAccess& access, Service& service,
                     RpcMethod& method) {
    auto* call = new PooledCall(access, method);
    call->listen_again_ = [&] { Listen(access, service, method); };
    call->context_.AsyncNotifyWhenDone(&call->on_done_);
    (service.*Rpc::kListen)(&call->context_, call->request_.get(),
                            &call->responder_, access.queue.get(),
                            access.queue.get(), &call->on_arrival_);
  }

 private:
  using Request = Rpc::Request;
  using Response = Rpc::Response;

  static constexpr bool kOnlyWatches = requires { Rpc::kOnlyWatches; };

  PooledCall(const PoolAccess& access, RpcMethod& method)
      : hold_(access.queue), access_(access), method_(method) {}

  void Arrive(bool ok) {
    if (!ok) {  // The server has shut down, and no other event will come.
      delete this;
      return;
    }
    arrived_ = RpcMethod::Clock::now();
    deadline_ = context_.deadline();
    listen_again_();
    const absl::StatusOr<Caller> caller = method_.Admit(context_);
    const absl::Status status =
        caller.ok() ? caller->grant->CheckWorld(request_->world())
                    : caller.status();
    if (!status.ok()) {
      Reply(status);
      return;
    }
    access_.registry.WithWorld(
        request_->world(), caller->seen, FromWire(request_->min_revision()),
        [this](const Registry::Found& world) { Await(world); });
  }

  void Await(const Registry::Found& world) {
    if (!world.ok()) {
      Reply(world.status());
      return;
    }
    if (!kOnlyWatches) (*world)->RenewLease();
    (*world)->WhenReached(FromWire(request_->min_revision()),
                          [this, reached = *world](absl::Status status) {
                            if (status.ok()) status = Admit(reached);
                            if (!status.ok()) Reply(status);
                          });
  }

  absl::Status Admit(const LiveWorldPtr& world) {
    const auto count = static_cast<size_t>(Rpc::Count(*request_));
    if (count > limits::kPathsPerBatch) {
      return absl::InvalidArgumentError(
          absl::StrCat("a batch may hold at most ", limits::kPathsPerBatch,
                       " queries, but has ", count));
    }
    world_ = world;
    snapshot_ = world->snapshot();
    ToWire(world->RevisionAt(snapshot_->revision()),
           *response_->mutable_revision());
    for (size_t i = 0; i < count; ++i) {
      slots_.push_back(Rpc::AddSlot(*response_));
    }
    if (count > 0) return access_.pool.Submit(*this, count, {world->epoch()});
    Finish();
    return absl::OkStatus();
  }

  void Run(size_t task, WorkerPool::Worker& worker) override {
    access_.reception.metrics.RecordQueueWait(RpcMethod::Clock::now() -
                                              arrived_);
    if (Abandoned() || reply_bytes_ > limits::kReplyBytes) return;
    const auto abandoned = [&] {
      worker.GiveWay();
      return Abandoned();
    };
    const absl::Status status =
        Rpc::Answer(*request_, static_cast<int>(task),
                    {*world_, *snapshot_, worker.pathfinder(),
                     access_.reception.metrics, abandoned, arrived_},
                    *slots_[task]);
    reply_bytes_ += slots_[task]->ByteSizeLong();
    if (status.ok()) return;
    const std::lock_guard lock(failure_mutex_);
    if (failure_.ok() || task < failed_task_) {
      failure_ = status;
      failed_task_ = task;
    }
  }

  void Finish() override {
    // Here, so that the queue's thread seldom frees one.
    snapshot_.reset();
    world_.reset();
    if (reply_bytes_ > limits::kReplyBytes) {
      failure_ = absl::ResourceExhaustedError(
          absl::StrCat("the reply would pass ", limits::kReplyBytes >> 20,
                       " MiB; send fewer queries in a call"));
    }
    Reply(abandoned_ ? absl::CancelledError("the call was cancelled")
                     : failure_);
  }

  bool Abandoned() {
    if (std::chrono::system_clock::now() >= deadline_) abandoned_ = true;
    return abandoned_;
  }

  void Reply(const absl::Status& status) {
    responder_.Finish(*response_, method_.Conclude(context_, arrived_, status),
                      &on_replied_);
  }

  // gRPC is done with the call: it was answered, cancelled or ran out of time.
  void Done() {
    if (context_.IsCancelled()) {
      abandoned_ = true;
      access_.pool.Withdraw(*this);
    }
    Release();
  }

  void Release() {
    if (--events_left_ == 0) delete this;
  }

  const CallQueue::Hold hold_;
  const PoolAccess& access_;
  RpcMethod& method_;
  std::function<void()> listen_again_;
  grpc::ServerContext context_;
  const std::shared_ptr<Request> request_ = MakeInArena<Request>();
  const std::shared_ptr<Response> response_ = MakeInArena<Response>();
  grpc::ServerAsyncResponseWriter<Response> responder_{&context_};

  RpcMethod::Clock::time_point arrived_;
  std::chrono::system_clock::time_point deadline_;  // Slow to ask gRPC for.
  LiveWorldPtr world_;
  SnapshotPtr snapshot_;
  std::vector<typename Rpc::Slot*> slots_;  // Each is filled by one worker.
  std::atomic<bool> abandoned_ = false;
  std::atomic<size_t> reply_bytes_ = 0;

  std::mutex failure_mutex_;
  absl::Status failure_;  // That of the first task to have one.
  size_t failed_task_ = 0;

  CallQueue::Event on_arrival_ = [this](bool ok) { Arrive(ok); };
  CallQueue::Event on_done_ = [this](bool /*ok*/) { Done(); };
  CallQueue::Event on_replied_ = [this](bool /*ok*/) { Release(); };
  int events_left_ = 2;  // The last two.
};

}  // namespace airlane
