#include "server/server.h"

#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"
#include "server/log.h"
#include "server/metrics_endpoint.h"
#include "server/pooled_services.h"
#include "server/services.h"
#include "server/tick_service.h"

namespace airlane {
namespace {

void ConfigureTransport(grpc::ServerBuilder& builder) {
  // Otherwise a second server on the port would silently take half the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);

  // Notice dead clients, and let live ones check on an idle connection.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(
      GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5'000);

  // Updates, uploads and bakes each hold a thread. Past this many, they are
  // refused with RESOURCE_EXHAUSTED.
  grpc::ResourceQuota quota;
  builder.SetResourceQuota(quota.SetMaxThreads(512));
}

}  // namespace

// In the order that they start, and the reverse of that in which they stop.
struct Server::Parts {
  Parts(const ServerOptions& options, std::unique_ptr<DataDirectory> directory)
      : drain_time(options.drain_seconds),
        maps(std::move(directory), options.map_memory_mib << 20),
        registry(maps, metrics, options.max_worlds),
        pool(options.workers, options.max_queue) {}

  std::chrono::seconds drain_time;
  Metrics metrics;
  MapStore maps;
  Registry registry;
  WorkerPool pool;
  std::unique_ptr<MetricsEndpoint> endpoint;
  std::vector<std::unique_ptr<grpc::Service>> services;
  std::unique_ptr<CallQueue> queue;
  std::vector<std::unique_ptr<PooledService>> pooled_services;
  std::unique_ptr<TickService> ticks;
  std::unique_ptr<grpc::Server> grpc;
};

absl::StatusOr<std::unique_ptr<Server>> Server::Start(
    const ServerOptions& options) {
  AIRLANE_ASSIGN_OR_RETURN(
      ListenAddress address,
      InContext("--listen", CheckListenAddress(options.listen)));
  AIRLANE_ASSIGN_OR_RETURN(
      ListenAddress metrics_address,
      InContext("--metrics-listen",
                CheckListenAddress(options.metrics_listen)));
  std::unique_ptr<DataDirectory> directory;
  if (options.data_dir.empty()) {
    LogWarning(
        "no --data-dir: uploaded maps will be lost when the server stops");
  } else {
    AIRLANE_ASSIGN_OR_RETURN(directory, DataDirectory::Open(options.data_dir));
  }

  auto parts = std::make_unique<Parts>(options, std::move(directory));
  AIRLANE_ASSIGN_OR_RETURN(
      parts->endpoint, MetricsEndpoint::Start(metrics_address, parts->metrics,
                                              parts->registry, parts->pool));
  metrics_address.port = parts->endpoint->port();
  // The metrics may have just taken the same port.
  AIRLANE_RETURN_IF_ERROR(
      InContext("--listen", CheckListenAddress(options.listen).status()));

  gpr_set_log_function([](gpr_log_func_args* log) {
    LogWarning(absl::StrCat("gRPC: ", log->message));
  });
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  grpc::ServerBuilder builder;
  ConfigureTransport(builder);
  builder.AddListeningPort(address.ToString(),
                           grpc::InsecureServerCredentials(), &address.port);
  for (const auto make : {MakeMapService, MakeBakeService, MakeWorldService,
                          MakeObstacleService}) {
    builder.RegisterService(
        parts->services.emplace_back(make(parts->registry, parts->metrics))
            .get());
  }
  parts->queue = std::make_unique<CallQueue>(builder);
  for (const auto make :
       {MakePathService, MakeSpatialService, MakeInspectionService}) {
    parts->pooled_services.push_back(
        make(builder,
             {*parts->queue, parts->registry, parts->pool, parts->metrics}));
  }
  parts->ticks = std::make_unique<TickService>(
      builder, *parts->queue, parts->registry, parts->pool, parts->metrics);
  parts->grpc = builder.BuildAndStart();
  if (parts->grpc == nullptr) {
    return absl::UnavailableError(
        absl::StrCat("cannot listen on ", options.listen));
  }
  for (const auto& service : parts->pooled_services) service->Start();
  parts->ticks->Start();
  for (const char* service : {"Map", "Bake", "World", "Obstacle", "Path",
                              "Spatial", "Inspection", "Tick"}) {
    parts->grpc->GetHealthCheckService()->SetServingStatus(
        absl::StrCat("airlane.v1.", service, "Service"), true);
  }
  LogInfo(absl::StrCat("serving grpc=", address.ToString(), " metrics=",
                       metrics_address.ToString(), " workers=", options.workers,
                       " version=", AIRLANE_VERSION));
  return std::unique_ptr<Server>(new Server(std::move(parts)));
}

Server::Server(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

Server::~Server() {
  parts_->grpc->GetHealthCheckService()->Shutdown();
  parts_->ticks->Drain();
  parts_->grpc->Shutdown(std::chrono::system_clock::now() + parts_->drain_time);
  parts_->queue->AwaitIdle();
}

}  // namespace airlane
