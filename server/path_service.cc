#include "absl/strings/str_cat.h"
#include "airlane/v1/paths.grpc.pb.h"
#include "engine/base/status_macros.h"
#include "engine/flight/route_check.h"
#include "server/pooled_call.h"

namespace airlane {
namespace {

using AsyncPaths = v1::PathService::AsyncService;

void Deliver(const Path& path, const Workspace& workspace, v1::Path& out) {
  workspace.metrics.RecordPath(path);
  workspace.world.traffic().RecordSearch(RpcMethod::Clock::now() -
                                         workspace.arrived);
  ToWire(path, out);
}

absl::Status Search(const v1::PathQuery& query, const Workspace& workspace,
                    v1::Path& out) {
  const absl::StatusOr<PathRequest> request = FromWire(query);
  AIRLANE_ASSIGN_OR_RETURN(
      const Path path,
      request.ok() ? workspace.pathfinder.Find(workspace.snapshot, *request,
                                               workspace.interrupt)
                   : Path{.message = std::string(request.status().message())});
  Deliver(path, workspace, out);
  return absl::OkStatus();
}

struct OnePath {
  using Request = v1::FindPathRequest;
  using Response = v1::FindPathResponse;
  using Slot = v1::Path;
  static constexpr auto kListen = &AsyncPaths::RequestFindPath;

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
  static constexpr auto kListen = &AsyncPaths::RequestFindPaths;

  static int Count(const Request& request) { return request.queries_size(); }
  static Slot* AddSlot(Response& response) { return response.add_paths(); }
  static absl::Status Answer(const Request& request, int item,
                             const Workspace& workspace, Slot& out) {
    return Search(request.queries(item), workspace, out);
  }
};

struct GroupPaths {
  using Request = v1::FindGroupPathsRequest;
  using Response = v1::FindGroupPathsResponse;
  using Slot = Response;
  static constexpr auto kListen = &AsyncPaths::RequestFindGroupPaths;

  static int Count(const Request& /*request*/) { return 1; }
  static Slot* AddSlot(Response& response) { return &response; }
  static absl::Status Answer(const Request& request, int /*item*/,
                             const Workspace& workspace, Slot& out) {
    AIRLANE_ASSIGN_OR_RETURN(const GroupRequest group, FromWire(request));
    AIRLANE_ASSIGN_OR_RETURN(
        const std::vector<Path> paths,
        workspace.pathfinder.FindGroup(workspace.snapshot, group,
                                       workspace.interrupt));
    for (const Path& path : paths) Deliver(path, workspace, *out.add_paths());
    return absl::OkStatus();
  }
};

struct ManyChecks {
  using Request = v1::CheckPathsRequest;
  using Response = v1::CheckPathsResponse;
  using Slot = Response::Verdict;
  static constexpr auto kListen = &AsyncPaths::RequestCheckPaths;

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

class PathService final : public PooledService {
 public:
  PathService(grpc::ServerBuilder& builder, const PoolAccess& access)
      : access_(access) {
    builder.RegisterService(&service_);
  }

  void Start() override {
    PooledCall<OnePath>::Listen(access_, service_, find_path_);
    PooledCall<ManyPaths>::Listen(access_, service_, find_paths_);
    PooledCall<GroupPaths>::Listen(access_, service_, find_group_paths_);
    PooledCall<ManyChecks>::Listen(access_, service_, check_paths_);
  }

 private:
  const PoolAccess access_;
  RpcMethod find_path_{access_.reception, "FindPath", Role::kQuery};
  RpcMethod find_paths_{access_.reception, "FindPaths", Role::kQuery};
  RpcMethod find_group_paths_{access_.reception, "FindGroupPaths",
                              Role::kQuery};
  RpcMethod check_paths_{access_.reception, "CheckPaths", Role::kQuery};
  AsyncPaths service_;
};

}  // namespace

std::unique_ptr<PooledService> MakePathService(grpc::ServerBuilder& builder,
                                               const PoolAccess& access) {
  return std::make_unique<PathService>(builder, access);
}

}  // namespace airlane
