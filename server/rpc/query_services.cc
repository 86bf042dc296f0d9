// The methods that read one revision of a world: paths, spatial queries,
// avoidance and inspections.

#include "airlane/v1/inspection.grpc.pb.h"
#include "airlane/v1/paths.grpc.pb.h"
#include "airlane/v1/spatial.grpc.pb.h"
#include "engine/base/status_macros.h"
#include "proto/wire_spatial.h"
#include "server/inspect/inspection.h"
#include "server/rpc/pooled_call.h"
#include "server/rpc/services.h"

namespace airlane {
namespace {

constexpr auto kOneItem = [](const auto& /*request*/) { return 1; };
constexpr auto kEachQuery = [](const auto& request) {
  return request.queries_size();
};
constexpr auto kWholeResponse = [](auto& response) { return &response; };

absl::Status Search(const v1::PathQuery& query, const Workspace& workspace,
                    v1::Path& out) {
  AIRLANE_ASSIGN_OR_RETURN(const Path path,
                           workspace.FindPath(TryFromWire(query)));
  ToWire(path, out);
  return absl::OkStatus();
}

absl::Status Survey(const v1::SpatialQuery& message, const Workspace& workspace,
                    v1::SpatialAnswer& out) {
  AIRLANE_ASSIGN_OR_RETURN(const SpatialQuery query, TryFromWire(message));
  AIRLANE_ASSIGN_OR_RETURN(const SpatialAnswer answer, workspace.Query(query));
  ToWire(answer, out);
  return absl::OkStatus();
}

constexpr PooledMethod<v1::FindPathRequest, v1::FindPathResponse, v1::Path>
    kFindPath = {
        "FindPath", kOneItem,
        [](auto& response) { return response.mutable_path(); },
        [](const auto& request, int /*item*/, const Workspace& workspace,
           auto& out) {
          AIRLANE_RETURN_IF_ERROR(Search(request.query(), workspace, out));
          return out.status() == v1::PATH_STATUS_INVALID
                     ? absl::InvalidArgumentError(out.message())
                     : absl::OkStatus();
        }};

constexpr PooledMethod<v1::FindPathsRequest, v1::FindPathsResponse, v1::Path>
    kFindPaths = {"FindPaths", kEachQuery,
                  [](auto& response) { return response.add_paths(); },
                  [](const auto& request, int item, const Workspace& workspace,
                     auto& out) {
                    return Search(request.queries(item), workspace, out);
                  }};

constexpr PooledMethod<v1::FindGroupPathsRequest, v1::FindGroupPathsResponse,
                       v1::FindGroupPathsResponse>
    kFindGroupPaths = {
        "FindGroupPaths", kOneItem, kWholeResponse,
        [](const auto& request, int /*item*/, const Workspace& workspace,
           auto& out) -> absl::Status {
          AIRLANE_ASSIGN_OR_RETURN(const GroupRequest group,
                                   TryFromWire(request));
          AIRLANE_ASSIGN_OR_RETURN(const auto paths,
                                   workspace.FindGroupPaths(group));
          ToWire(paths, *out.mutable_paths());
          return absl::OkStatus();
        }};

constexpr PooledMethod<v1::CheckPathsRequest, v1::CheckPathsResponse,
                       v1::CheckPathsResponse::Verdict>
    kCheckPaths = {"CheckPaths",
                   [](const auto& request) { return request.routes_size(); },
                   [](auto& response) { return response.add_verdicts(); },
                   [](const auto& request, int item, const Workspace& workspace,
                      auto& out) -> absl::Status {
                     AIRLANE_ASSIGN_OR_RETURN(
                         const std::optional<Blockage> blockage,
                         workspace.CheckPath(FromWire(request.routes(item)),
                                             static_cast<size_t>(item)));
                     out.set_free(!blockage);
                     if (blockage) ToWire(*blockage, *out.mutable_blockage());
                     return absl::OkStatus();
                   }};

constexpr PooledMethod<v1::QueryRequest, v1::QueryResponse, v1::SpatialAnswer>
    kQuery = {
        "Query", kOneItem,
        [](auto& response) { return response.mutable_answer(); },
        [](const auto& request, int /*item*/, const Workspace& workspace,
           auto& out) { return Survey(request.query(), workspace, out); }};

constexpr PooledMethod<v1::QueryBatchRequest, v1::QueryBatchResponse,
                       v1::SpatialAnswer>
    kQueryBatch = {"QueryBatch", kEachQuery,
                   [](auto& response) { return response.add_answers(); },
                   [](const auto& request, int item, const Workspace& workspace,
                      auto& out) {
                     absl::Status status =
                         Survey(request.queries(item), workspace, out);
                     if (!absl::IsInvalidArgument(status)) return status;
                     out.set_invalid(std::string(status.message()));
                     return absl::OkStatus();
                   }};

constexpr PooledMethod<v1::AvoidRequest, v1::AvoidResponse, v1::AvoidResponse>
    kAvoid = {"Avoid", kOneItem, kWholeResponse,
              [](const auto& request, int /*item*/, const Workspace& workspace,
                 auto& out) -> absl::Status {
                AIRLANE_ASSIGN_OR_RETURN(const Swarm swarm,
                                         TryFromWire(request.swarm()));
                AIRLANE_ASSIGN_OR_RETURN(const auto velocities,
                                         workspace.Avoid(swarm));
                ToWire(velocities, *out.mutable_velocities());
                return absl::OkStatus();
              }};

constexpr PooledMethod<v1::InspectRequest, v1::InspectResponse,
                       v1::InspectResponse>
    kInspect = {"Inspect", kOneItem, kWholeResponse,
                [](const auto& request, int /*item*/,
                   const Workspace& workspace, auto& out) {
                  return AnswerInspection(workspace.world, workspace.snapshot,
                                          request, out);
                },
                /*renews_lease=*/false};  // An open viewer must not keep a
                                          // crashed match alive.

constexpr PooledMethod<v1::RedirectAgentRequest, v1::RedirectAgentResponse,
                       v1::RedirectAgentResponse>
    kRedirectAgent = {
        "RedirectAgent",
        kOneItem,
        kWholeResponse,
        [](const auto& request, int /*item*/, const Workspace& workspace,
           auto& /*out*/) { return RedirectAgent(workspace.world, request); },
        /*renews_lease=*/false,
        Role::kUpdate};

struct QueryServices {
  template <typename Service, typename RequestCall, typename Request,
            typename Response, typename Slot>
  void Listen(Service& service, RequestCall request_call,
              const PooledMethod<Request, Response, Slot>& method) {
    using Call = PooledCall<Request, Response, Slot>;
    Call::Listen(std::shared_ptr<typename Call::Shared>(new Call::Shared{
        deps, queue, method,
        [&service, request_call, this](auto* context, auto* request,
                                       auto* responder, void* tag) {
          (service.*request_call)(context, request, responder, queue.get(),
                                  queue.get(), tag);
        }}));
  }

  void Start() {
    Listen(paths, &decltype(paths)::RequestFindPath, kFindPath);
    Listen(paths, &decltype(paths)::RequestFindPaths, kFindPaths);
    Listen(paths, &decltype(paths)::RequestFindGroupPaths, kFindGroupPaths);
    Listen(paths, &decltype(paths)::RequestCheckPaths, kCheckPaths);
    Listen(spatial, &decltype(spatial)::RequestQuery, kQuery);
    Listen(spatial, &decltype(spatial)::RequestQueryBatch, kQueryBatch);
    Listen(spatial, &decltype(spatial)::RequestAvoid, kAvoid);
    Listen(inspection, &decltype(inspection)::RequestInspect, kInspect);
    Listen(inspection, &decltype(inspection)::RequestRedirectAgent,
           kRedirectAgent);
  }

  const Dependencies deps;
  CallQueue& queue;
  v1::PathService::AsyncService paths{};
  v1::SpatialService::AsyncService spatial{};
  v1::InspectionService::AsyncService inspection{};
};

}  // namespace

std::function<void()> AddQueryServices(grpc::ServerBuilder& builder,
                                       CallQueue& queue,
                                       const Dependencies& deps) {
  const auto services = std::make_shared<QueryServices>(deps, queue);
  builder.RegisterService(&services->paths);
  builder.RegisterService(&services->spatial);
  builder.RegisterService(&services->inspection);
  return [services] { services->Start(); };
}

}  // namespace airlane
