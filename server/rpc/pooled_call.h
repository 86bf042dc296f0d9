// One gRPC call that runs on the worker pool, from listening for it to its end.
#pragma once

#include <grpcpp/support/async_unary_call.h>

#include <atomic>
#include <vector>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/runtime/batch_call.h"
#include "proto/in_arena.h"
#include "proto/wire_geometry.h"
#include "server/rpc/call_queue.h"
#include "server/rpc/rpc_method.h"

namespace airlane {

// What tells one such method from another.
template <typename Request, typename Response, typename Slot>
struct PooledMethod {
  const char* name;

  // The number of items in a request, each of which is one task.
  int (*count)(const Request&);

  // Makes room in the response for one item's answer.
  Slot* (*add_slot)(Response&);

  // Fills that room. A failure to answer any item fails the call.
  absl::Status (*answer)(const Request&, int item, const Workspace&, Slot&);

  bool renews_lease = true;
  Role role = Role::kQuery;
};

// It deletes itself. gRPC's events for it all run on the queue's thread.
template <typename Request, typename Response, typename Slot>
class PooledCall final : private BatchCall {
 public:
  using Responder = grpc::ServerAsyncResponseWriter<Response>;

  // What all the calls of one method share.
  struct Shared {
    Dependencies deps;
    CallQueue& queue;
    PooledMethod<Request, Response, Slot> method;
    std::function<void(grpc::ServerContext*, Request*, Responder*, void* tag)>
        request_call;
    RpcMethod rpc{deps, method.name, method.role};
  };

  static void Listen(const std::shared_ptr<Shared>& shared) {
    auto* call = new PooledCall(shared);
    call->context_.AsyncNotifyWhenDone(&call->on_done_);
    shared->request_call(&call->context_, call->request_.get(),
                         &call->responder_, &call->on_arrival_);
  }

 private:
  explicit PooledCall(const std::shared_ptr<Shared>& shared)
      : BatchCall(shared->deps.runtime),
        hold_(shared->queue),
        shared_(shared) {}

  void Arrive(bool ok) {
    if (!ok) {  // The server has shut down, and no other event will come.
      delete this;
      return;
    }
    arrived_ = Instant::clock::now();
    Listen(shared_);
    const absl::StatusOr<Caller> caller = shared_->rpc.Admit(context_);
    const absl::Status status =
        caller.ok() ? caller->grant->CheckWorld(request_->world())
                    : caller.status();
    if (!status.ok()) return Conclude(status);

    const Revision least = FromWire(request_->min_revision());
    shared_->deps.runtime.registry().WithWorld(
        request_->world(), caller->seen, least,
        [this, least](const Registry::Found& world) {
          if (!world.ok()) return Conclude(world.status());
          if (shared_->method.renews_lease) (*world)->RenewLease();
          Start(*world, least,
                static_cast<size_t>(shared_->method.count(*request_)), arrived_,
                After(context_.deadline() - std::chrono::system_clock::now()));
        });
  }

  void Prepare(const Revision& revision, size_t items) override {
    ToWire(revision, *response_->mutable_revision());
    while (slots_.size() < items) {
      slots_.push_back(shared_->method.add_slot(*response_));
    }
  }

  absl::Status Answer(size_t item, const Workspace& workspace) override {
    if (reply_bytes_ > limits::kReplyBytes) return absl::OkStatus();
    absl::Status status = shared_->method.answer(
        *request_, static_cast<int>(item), workspace, *slots_[item]);
    reply_bytes_ += slots_[item]->ByteSizeLong();
    return status;
  }

  void Conclude(const absl::Status& outcome) override {
    absl::Status status = outcome;
    if (reply_bytes_ > limits::kReplyBytes && !absl::IsCancelled(status)) {
      status = absl::ResourceExhaustedError(
          absl::StrCat("the reply would pass ", limits::kReplyBytes >> 20,
                       " MiB; send fewer queries in a call"));
    }
    responder_.Finish(*response_,
                      shared_->rpc.Conclude(context_, arrived_, status),
                      &on_replied_);
  }

  void Release() {
    if (--events_left_ == 0) delete this;
  }

  const CallQueue::Hold hold_;
  const std::shared_ptr<Shared> shared_;
  grpc::ServerContext context_;
  const std::shared_ptr<Request> request_ = MakeInArena<Request>();
  const std::shared_ptr<Response> response_ = MakeInArena<Response>();
  Responder responder_{&context_};

  Instant arrived_;
  std::vector<Slot*> slots_;  // Each is filled by one worker.
  std::atomic<size_t> reply_bytes_ = 0;

  CallQueue::Event on_arrival_ = [this](bool ok) { Arrive(ok); };
  CallQueue::Event on_replied_ = [this](bool /*ok*/) { Release(); };

  // gRPC is done with the call: it was answered, cancelled or ran out of time.
  CallQueue::Event on_done_ = [this](bool /*ok*/) {
    if (context_.IsCancelled()) Abandon();
    Release();
  };
  int events_left_ = 2;  // Those two.
};

}  // namespace airlane
