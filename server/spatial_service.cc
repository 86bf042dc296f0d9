#include "airlane/v1/spatial.grpc.pb.h"
#include "engine/avoidance/avoid.h"
#include "engine/base/status_macros.h"
#include "engine/spatial/surveyor.h"
#include "proto/wire_spatial.h"
#include "server/pooled_call.h"

namespace airlane {
namespace {

using AsyncSpatial = v1::SpatialService::AsyncService;

absl::Status Survey(const v1::SpatialQuery& message, const Workspace& workspace,
                    v1::SpatialAnswer& out) {
  AIRLANE_ASSIGN_OR_RETURN(const SpatialQuery query, FromWire(message));
  AIRLANE_ASSIGN_OR_RETURN(
      const SpatialAnswer answer,
      Surveyor(workspace.snapshot, workspace.pathfinder, workspace.interrupt)
          .AnswerAny(query));
  workspace.metrics.RecordQuery(query);
  ToWire(answer, out);
  return absl::OkStatus();
}

struct OneQuery {
  using Request = v1::QueryRequest;
  using Response = v1::QueryResponse;
  using Slot = v1::SpatialAnswer;
  static constexpr auto kListen = &AsyncSpatial::RequestQuery;

  static int Count(const Request& /*request*/) { return 1; }
  static Slot* AddSlot(Response& response) { return response.mutable_answer(); }
  static absl::Status Answer(const Request& request, int /*item*/,
                             const Workspace& workspace, Slot& out) {
    return Survey(request.query(), workspace, out);
  }
};

struct ManyQueries {
  using Request = v1::QueryBatchRequest;
  using Response = v1::QueryBatchResponse;
  using Slot = v1::SpatialAnswer;
  static constexpr auto kListen = &AsyncSpatial::RequestQueryBatch;

  static int Count(const Request& request) { return request.queries_size(); }
  static Slot* AddSlot(Response& response) { return response.add_answers(); }
  static absl::Status Answer(const Request& request, int item,
                             const Workspace& workspace, Slot& out) {
    absl::Status status = Survey(request.queries(item), workspace, out);
    if (!absl::IsInvalidArgument(status)) return status;
    out.set_invalid(std::string(status.message()));
    return absl::OkStatus();
  }
};

struct SwarmStep {
  using Request = v1::AvoidRequest;
  using Response = v1::AvoidResponse;
  using Slot = Response;
  static constexpr auto kListen = &AsyncSpatial::RequestAvoid;

  static int Count(const Request& /*request*/) { return 1; }
  static Slot* AddSlot(Response& response) { return &response; }
  static absl::Status Answer(const Request& request, int /*item*/,
                             const Workspace& workspace, Slot& out) {
    AIRLANE_ASSIGN_OR_RETURN(const Swarm swarm, FromWire(request.swarm()));
    AIRLANE_ASSIGN_OR_RETURN(
        const std::vector<Vec3> velocities,
        Avoid(workspace.snapshot, swarm, workspace.interrupt));
    workspace.metrics.RecordAvoidance(velocities.size());
    ToWire(velocities, *out.mutable_velocities());
    return absl::OkStatus();
  }
};

class SpatialService final : public PooledService {
 public:
  SpatialService(grpc::ServerBuilder& builder, const PoolAccess& access)
      : access_(access) {
    builder.RegisterService(&service_);
  }

  void Start() override {
    PooledCall<OneQuery>::Listen(access_, service_, query_);
    PooledCall<ManyQueries>::Listen(access_, service_, query_batch_);
    PooledCall<SwarmStep>::Listen(access_, service_, avoid_);
  }

 private:
  const PoolAccess access_;
  RpcMethod query_{access_.reception, "Query", Role::kQuery};
  RpcMethod query_batch_{access_.reception, "QueryBatch", Role::kQuery};
  RpcMethod avoid_{access_.reception, "Avoid", Role::kQuery};
  AsyncSpatial service_;
};

}  // namespace

std::unique_ptr<PooledService> MakeSpatialService(grpc::ServerBuilder& builder,
                                                  const PoolAccess& access) {
  return std::make_unique<SpatialService>(builder, access);
}

}  // namespace airlane
