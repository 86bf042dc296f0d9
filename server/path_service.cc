#include "server/path_service.h"

#include <atomic>
#include <functional>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "airlane/v1/paths.grpc.pb.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "proto/wire.h"
#include "server/describe.h"
#include "server/rpc_method.h"

namespace airlane {
namespace {

// What the completion queue's tags point to.
using Event = std::function<void(bool ok)>;

// How the two methods differ.
struct OnePath {
  using Request = v1::FindPathRequest;
  using Response = v1::FindPathResponse;
  static constexpr auto kListen =
      &v1::PathService::AsyncService::RequestFindPath;

  static int Count(const Request& /*request*/) { return 1; }
  static const v1::PathQuery& Query(const Request& request, int /*index*/) {
    return request.query();
  }
  static v1::Path* AddPath(Response& response) {
    return response.mutable_path();
  }
  static absl::Status Outcome(const Response& response) {
    if (response.path().status() != v1::PATH_STATUS_INVALID) {
      return absl::OkStatus();
    }
    return absl::InvalidArgumentError(response.path().message());
  }
};

struct ManyPaths {
  using Request = v1::FindPathsRequest;
  using Response = v1::FindPathsResponse;
  static constexpr auto kListen =
      &v1::PathService::AsyncService::RequestFindPaths;

  static int Count(const Request& request) { return request.queries_size(); }
  static const v1::PathQuery& Query(const Request& request, int index) {
    return request.queries(index);
  }
  static v1::Path* AddPath(Response& response) { return response.add_paths(); }
  static absl::Status Outcome(const Response& /*response*/) {
    return absl::OkStatus();
  }
};

}  // namespace

struct PathService::Shared {
  const Registry& registry;
  WorkerPool& pool;
  Metrics& metrics;
  std::unique_ptr<grpc::ServerCompletionQueue> queue;

  RpcMethod find_path{metrics, "FindPath"};
  RpcMethod find_paths{metrics, "FindPaths"};
  v1::PathService::AsyncService service{};
  std::jthread poller{};

  // Calls that gRPC or the pool may yet touch. The queue must outlast them.
  absl::Mutex mutex{};
  int calls ABSL_GUARDED_BY(mutex) = 0;
};

// One call, from listening for it to its end. It deletes itself. Its events all
// run on the polling thread.
template <typename Rpc>
class PathService::Call final : public WorkerPool::Job {
 public:
  static void Listen(Shared& shared, RpcMethod& method) {
    auto* call = new Call(shared, method);
    call->context_.AsyncNotifyWhenDone(&call->on_done_);
    (shared.service.*Rpc::kListen)(&call->context_, &call->request_,
                                   &call->responder_, shared.queue.get(),
                                   shared.queue.get(), &call->on_arrival_);
  }

 private:
  Call(Shared& shared, RpcMethod& method) : shared_(shared), method_(method) {
    const absl::MutexLock lock(&shared_.mutex);
    ++shared_.calls;
  }

  ~Call() override {
    const absl::MutexLock lock(&shared_.mutex);
    --shared_.calls;
  }

  void Arrive(bool ok) {
    if (!ok) {  // The server has shut down, and no other event will come.
      delete this;
      return;
    }
    arrived_ = RpcMethod::Clock::now();
    Listen(shared_, method_);
    if (const absl::Status refusal = Admit(); !refusal.ok()) Reply(refusal);
  }

  absl::Status Admit() {
    const auto count = static_cast<size_t>(Rpc::Count(request_));
    if (count > limits::kPathsPerBatch) {
      return absl::InvalidArgumentError(
          absl::StrCat("a batch may hold at most ", limits::kPathsPerBatch,
                       " queries, but has ", count));
    }
    AIRLANE_ASSIGN_OR_RETURN(const auto world,
                             shared_.registry.FindWorld(request_.world()));
    snapshot_ = world->world.snapshot();
    Stamp(*world, snapshot_->revision(), *response_.mutable_revision());
    for (size_t i = 0; i < count; ++i) {
      paths_.push_back(Rpc::AddPath(response_));
    }
    if (count > 0) return shared_.pool.Submit(*this, count);
    Finish();
    return absl::OkStatus();
  }

  void Run(size_t task, Pathfinder& pathfinder) override {
    shared_.metrics.RecordQueueWait(RpcMethod::Clock::now() - arrived_);
    if (Abandoned()) return;
    const absl::StatusOr<PathRequest> request =
        FromWire(Rpc::Query(request_, static_cast<int>(task)));
    const absl::StatusOr<Path> path =
        request.ok() ? pathfinder.Find(*snapshot_, *request,
                                       [this] { return Abandoned(); })
                     : Path{.message = std::string(request.status().message())};
    if (!path.ok()) return;
    shared_.metrics.RecordPath(*path);
    ToWire(*path, *paths_[task]);
  }

  void Finish() override {
    snapshot_.reset();  // Here, so that the polling thread seldom frees one.
    Reply(abandoned_ ? absl::CancelledError("the call was cancelled")
                     : Rpc::Outcome(response_));
  }

  bool Abandoned() {
    if (std::chrono::system_clock::now() >= context_.deadline()) {
      abandoned_ = true;
    }
    return abandoned_;
  }

  void Reply(const absl::Status& status) {
    responder_.Finish(response_, method_.Conclude(context_, arrived_, status),
                      &on_replied_);
  }

  // gRPC is done with the call: it was answered, cancelled or ran out of time.
  void Done() {
    if (context_.IsCancelled()) {
      abandoned_ = true;
      shared_.pool.Withdraw(*this);
    }
    Release();
  }

  void Release() {
    if (--events_left_ == 0) delete this;
  }

  Shared& shared_;
  RpcMethod& method_;
  grpc::ServerContext context_;
  typename Rpc::Request request_;
  typename Rpc::Response response_;
  grpc::ServerAsyncResponseWriter<typename Rpc::Response> responder_{&context_};

  RpcMethod::Clock::time_point arrived_;
  std::shared_ptr<const Snapshot> snapshot_;
  std::vector<v1::Path*> paths_;  // Each is filled by one worker.
  std::atomic<bool> abandoned_ = false;

  Event on_arrival_ = [this](bool ok) { Arrive(ok); };
  Event on_done_ = [this](bool /*ok*/) { Done(); };
  Event on_replied_ = [this](bool /*ok*/) { Release(); };
  int events_left_ = 2;  // The last two.
};

PathService::PathService(grpc::ServerBuilder& builder, const Registry& registry,
                         WorkerPool& pool, Metrics& metrics)
    : shared_(
          new Shared{registry, pool, metrics, builder.AddCompletionQueue()}) {
  builder.RegisterService(&shared_->service);
  shared_->poller = std::jthread([queue = shared_->queue.get()] {
    void* tag = nullptr;
    for (bool ok = false; queue->Next(&tag, &ok);) {
      const Event event =
          *static_cast<Event*>(tag);  // It may delete the original.
      event(ok);
    }
  });
}

void PathService::Start() {
  Call<OnePath>::Listen(*shared_, shared_->find_path);
  Call<ManyPaths>::Listen(*shared_, shared_->find_paths);
}

void PathService::Stop() {
  const auto idle = [this] { return shared_->calls == 0; };
  shared_->mutex.LockWhen(absl::Condition(&idle));
  shared_->mutex.Unlock();
}

PathService::~PathService() {
  shared_->queue->Shutdown();
  shared_->poller.join();
}

}  // namespace airlane
