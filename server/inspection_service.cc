#include "airlane/v1/inspection.grpc.pb.h"
#include "engine/base/status_macros.h"
#include "proto/wire_inspection.h"
#include "server/pooled_call.h"

namespace airlane {
namespace {

using AsyncInspection = v1::InspectionService::AsyncService;

void WriteTraffic(const Grid& grid, const WorldTraffic::Reading& traffic,
                  v1::Traffic::Answer& out) {
  size_t points = 0;
  for (const PostedFlight& flight : traffic.flights) {
    if (points >= limits::kInspectedPerPage) break;
    points += flight.points->size();
    v1::Traffic::Flight& message = *out.add_flights();
    message.set_agent(flight.agent);
    message.set_radius(flight.radius);
    ToWire(grid, std::span(&flight.position, 1), *message.mutable_position());
    ToWire(grid, *flight.points, *message.mutable_points());
  }
  out.set_tick_seconds(
      std::chrono::duration<double>(traffic.tick_time).count());
  out.set_tracked_paths(static_cast<uint32_t>(traffic.tracked_paths));
  out.mutable_searches()->Assign(traffic.searches.begin(),
                                 traffic.searches.end());
}

struct OneInspection {
  using Request = v1::InspectRequest;
  using Response = v1::InspectResponse;
  using Slot = Response;
  static constexpr auto kListen = &AsyncInspection::RequestInspect;

  // An open viewer must not keep a crashed match alive.
  static constexpr bool kOnlyWatches = true;

  static int Count(const Request& /*request*/) { return 1; }
  static Slot* AddSlot(Response& response) { return &response; }
  static absl::Status Answer(const Request& request, int /*item*/,
                             const Workspace& workspace, Slot& out) {
    AIRLANE_RETURN_IF_ERROR(AnswerInspection(workspace.snapshot, request, out));
    if (out.has_outline()) {
      out.mutable_outline()->set_content_hash(
          workspace.world.map().content_hash);
    } else if (out.has_traffic()) {
      WriteTraffic(workspace.snapshot.map().grid(),
                   workspace.world.traffic().Read(), *out.mutable_traffic());
    }
    return absl::OkStatus();
  }
};

class InspectionService final : public PooledService {
 public:
  InspectionService(grpc::ServerBuilder& builder, const PoolAccess& access)
      : access_(access) {
    builder.RegisterService(&service_);
  }

  void Start() override {
    PooledCall<OneInspection>::Listen(access_, service_, inspect_);
  }

 private:
  const PoolAccess access_;
  RpcMethod inspect_{access_.reception, "Inspect", Role::kQuery};
  AsyncInspection service_;
};

}  // namespace

std::unique_ptr<PooledService> MakeInspectionService(
    grpc::ServerBuilder& builder, const PoolAccess& access) {
  return std::make_unique<InspectionService>(builder, access);
}

}  // namespace airlane
