#include "server/path_service.h"

#include <atomic>
#include <mutex>

#include "absl/strings/str_cat.h"
#include "airlane/v1/paths.grpc.pb.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/flight/route_check.h"
#include "proto/wire.h"
#include "server/rpc_method.h"

namespace airlane {
namespace {

using Service = v1::PathService::AsyncService;

// What a worker has to answer one item of a call.
struct Workspace {
  const Snapshot& snapshot;
  Pathfinder& pathfinder;
  Metrics& metrics;
  Interrupt interrupt;
};

absl::Status Search(const v1::PathQuery& query, const Workspace& workspace,
                    v1::Path& out) {
  const absl::StatusOr<PathRequest> request = FromWire(query);
  AIRLANE_ASSIGN_OR_RETURN(
      const Path path,
      request.ok() ? workspace.pathfinder.Find(workspace.snapshot, *request,
                                               workspace.interrupt)
                   : Path{.message = std::string(request.status().message())});
  workspace.metrics.RecordPath(path);
  ToWire(path, out);
  return absl::OkStatus();
}

// How the methods differ. A failure to answer any item fails the call.
struct OnePath {
  using Request = v1::FindPathRequest;
  using Response = v1::FindPathResponse;
  using Slot = v1::Path;
  static constexpr auto kListen = &Service::RequestFindPath;

  static int Count(const Request& /*request*/) { return 1; }
  static Slot* AddSlot(Response& response) { return response.mutable_path(); }
  static absl::Status Answer(const Request& request, int /*item*/,
                             const Workspace& workspace, Slot& out) {
    AIRLANE_RETURN_IF_ERROR(Search(request.query(), workspace, out));
    return out.status() == v1::PATH_STATUS_INVALID
               ? absl::InvalidArgumentError(out.message())
               : absl::OkStatus();
  }
};

struct ManyPaths {
  using Request = v1::FindPathsRequest;
  using Response = v1::FindPathsResponse;
  using Slot = v1::Path;
  static constexpr auto kListen = &Service::RequestFindPaths;

  static int Count(const Request& request) { return request.queries_size(); }
  static Slot* AddSlot(Response& response) { return response.add_paths(); }
  static absl::Status Answer(const Request& request, int item,
                             const Workspace& workspace, Slot& out) {
    return Search(request.queries(item), workspace, out);
  }
};

struct ManyChecks {
  using Request = v1::CheckPathsRequest;
  using Response = v1::CheckPathsResponse;
  using Slot = Response::Verdict;
  static constexpr auto kListen = &Service::RequestCheckPaths;

  static int Count(const Request& request) { return request.routes_size(); }
  static Slot* AddSlot(Response& response) { return response.add_verdicts(); }
  static absl::Status Answer(const Request& request, int item,
                             const Workspace& workspace, Slot& out) {
    AIRLANE_ASSIGN_OR_RETURN(
        const std::optional<Blockage> blockage,
        InContext(absl::StrCat("route ", item),
                  CheckRoute(workspace.snapshot, FromWire(request.routes(item)),
                             workspace.interrupt)));
    out.set_free(!blockage);
    if (blockage) ToWire(*blockage, *out.mutable_blockage());
    return absl::OkStatus();
  }
};

}  // namespace

struct PathService::Shared {
  CallQueue& queue;
  const Registry& registry;
  WorkerPool& pool;
  Metrics& metrics;

  RpcMethod find_path{metrics, "FindPath"};
  RpcMethod find_paths{metrics, "FindPaths"};
  RpcMethod check_paths{metrics, "CheckPaths"};
  Service service{};
};

// One call, from listening for it to its end. It deletes itself. Its events all
// run on the queue's thread.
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
  Call(Shared& shared, RpcMethod& method)
      : hold_(shared.queue), shared_(shared), method_(method) {}

  void Arrive(bool ok) {
    if (!ok) {  // The server has shut down, and no other event will come.
      delete this;
      return;
    }
    arrived_ = RpcMethod::Clock::now();
    Listen(shared_, method_);
    const absl::StatusOr<LiveWorldPtr> world =
        shared_.registry.UseWorld(request_.world());
    if (!world.ok()) {
      Reply(world.status());
      return;
    }
    (*world)->WhenReached(FromWire(request_.min_revision()),
                          [this, reached = *world](absl::Status status) {
                            if (status.ok()) status = Admit(*reached);
                            if (!status.ok()) Reply(status);
                          });
  }

  absl::Status Admit(const LiveWorld& world) {
    const auto count = static_cast<size_t>(Rpc::Count(request_));
    if (count > limits::kPathsPerBatch) {
      return absl::InvalidArgumentError(
          absl::StrCat("a batch may hold at most ", limits::kPathsPerBatch,
                       " queries, but has ", count));
    }
    snapshot_ = world.snapshot();
    ToWire(Revision{world.epoch(), snapshot_->revision()},
           *response_.mutable_revision());
    for (size_t i = 0; i < count; ++i) {
      slots_.push_back(Rpc::AddSlot(response_));
    }
    if (count > 0) return shared_.pool.Submit(*this, count, {world.epoch()});
    Finish();
    return absl::OkStatus();
  }

  void Run(size_t task, Pathfinder& pathfinder) override {
    shared_.metrics.RecordQueueWait(RpcMethod::Clock::now() - arrived_);
    if (Abandoned()) return;
    const auto abandoned = [this] { return Abandoned(); };
    const absl::Status status = Rpc::Answer(
        request_, static_cast<int>(task),
        {*snapshot_, pathfinder, shared_.metrics, abandoned}, *slots_[task]);
    if (status.ok()) return;
    const std::lock_guard lock(failure_mutex_);
    if (failure_.ok() || task < failed_task_) {
      failure_ = status;
      failed_task_ = task;
    }
  }

  void Finish() override {
    snapshot_.reset();  // Here, so that the queue's thread seldom frees one.
    Reply(abandoned_ ? absl::CancelledError("the call was cancelled")
                     : failure_);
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

  const CallQueue::Hold hold_;
  Shared& shared_;
  RpcMethod& method_;
  grpc::ServerContext context_;
  typename Rpc::Request request_;
  typename Rpc::Response response_;
  grpc::ServerAsyncResponseWriter<typename Rpc::Response> responder_{&context_};

  RpcMethod::Clock::time_point arrived_;
  SnapshotPtr snapshot_;
  std::vector<typename Rpc::Slot*> slots_;  // Each is filled by one worker.
  std::atomic<bool> abandoned_ = false;

  std::mutex failure_mutex_;
  absl::Status failure_;  // That of the first task to have one.
  size_t failed_task_ = 0;

  CallQueue::Event on_arrival_ = [this](bool ok) { Arrive(ok); };
  CallQueue::Event on_done_ = [this](bool /*ok*/) { Done(); };
  CallQueue::Event on_replied_ = [this](bool /*ok*/) { Release(); };
  int events_left_ = 2;  // The last two.
};

PathService::PathService(grpc::ServerBuilder& builder, CallQueue& queue,
                         const Registry& registry, WorkerPool& pool,
                         Metrics& metrics)
    : shared_(new Shared{queue, registry, pool, metrics}) {
  builder.RegisterService(&shared_->service);
}

PathService::~PathService() = default;

void PathService::Start() {
  Call<OnePath>::Listen(*shared_, shared_->find_path);
  Call<ManyPaths>::Listen(*shared_, shared_->find_paths);
  Call<ManyChecks>::Listen(*shared_, shared_->check_paths);
}

}  // namespace airlane
