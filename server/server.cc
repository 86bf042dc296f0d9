#include "server/server.h"

#include <grpc/support/log.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/server.h>

#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "engine/base/limits.h"
#include "engine/base/status_macros.h"
#include "engine/format/file.h"
#include "server/follower.h"
#include "server/log.h"
#include "server/metrics_endpoint.h"
#include "server/pooled_services.h"
#include "server/services.h"
#include "server/store/stores.h"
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

  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS,
                             limits::kCallsPerConnection);

  // Updates, uploads and bakes each hold a thread. Past this many, they are
  // refused with RESOURCE_EXHAUSTED.
  grpc::ResourceQuota quota;
  builder.SetResourceQuota(quota.SetMaxThreads(512));
}

absl::StatusOr<Tokens> ReadTokens(const ServerOptions& options,
                                  const ListenAddress& address) {
  if (options.tokens_file.empty()) {
    if (address.is_loopback || options.allow_unauthenticated ||
        !options.tls.client_authority.empty()) {
      return Tokens(options.max_rate);
    }
    return absl::FailedPreconditionError(
        absl::StrCat("anyone who can reach ", options.listen,
                     " could use this server; give --tokens or "
                     "--tls-client-ca, or else --allow-unauthenticated"));
  }
  if (!address.is_loopback && options.tls.certificate.empty()) {
    LogWarning("no --tls-cert: tokens will cross the network in the clear");
  }
  AIRLANE_ASSIGN_OR_RETURN(
      const std::string text,
      InContext("--tokens", ReadFile(options.tokens_file)));
  return InContext(options.tokens_file, Tokens::Parse(text, options.max_rate));
}

absl::StatusOr<Stores> OpenStores(const ServerOptions& options) {
  if (!options.store.empty()) {
    if (!options.data_dir.empty()) {
      LogWarning("--data-dir is not used, since there is a --store");
    }
    return InContext("--store", OpenRedisStores(options.store));
  }
  if (!options.data_dir.empty()) return OpenSqliteStores(options.data_dir);
  LogWarning(
      "no --data-dir or --store: maps and worlds will be lost when the server "
      "stops");
  return Stores();
}

std::vector<std::string> ServiceNames() {
  std::vector<std::string> names;
  for (const char* subject : {"Backup", "Bake", "Inspection", "Map", "Obstacle",
                              "Path", "Spatial", "Tick", "World"}) {
    names.push_back(absl::StrCat("airlane.v1.", subject, "Service"));
  }
  return names;
}

}  // namespace

// In the order that they start, and the reverse of that in which they stop.
struct Server::Parts {
  Parts(ServerOptions given, Tokens known, Stores opened)
      : options(std::move(given)),
        tokens(std::move(known)),
        stores(std::move(opened)) {
    if (stores.worlds != nullptr && stores.worlds->shared() != nullptr) {
      follower = std::make_unique<Follower>(*stores.worlds->shared(), registry,
                                            metrics);
    }
  }

  void AddServices(grpc::ServerBuilder& builder) {
    const Reception reception{tokens, metrics};
    for (const auto make : {MakeMapService, MakeBakeService, MakeWorldService,
                            MakeObstacleService, MakeBackupService}) {
      services.push_back(make(registry, reception));
    }
    services.push_back(MakeReflectionService(ServiceNames(), reception));
    for (const auto& service : services) builder.RegisterService(service.get());
    queue = std::make_unique<CallQueue>(builder);
    const PoolAccess access{*queue, registry, pool, reception};
    for (const auto make :
         {MakePathService, MakeSpatialService, MakeInspectionService}) {
      pooled_services.push_back(make(builder, access));
    }
    ticks = std::make_unique<TickService>(builder, access, options.max_streams);
  }

  const ServerOptions options;
  const Tokens tokens;
  const Stores stores;
  Metrics metrics;
  MapStore maps{stores.maps, options.map_memory_mib << 20};
  Registry registry{maps, metrics, options.max_worlds, stores.worlds.get()};
  WorkerPool pool{options.workers, options.max_queue};
  std::unique_ptr<Follower> follower;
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
  AIRLANE_ASSIGN_OR_RETURN(const auto credentials,
                           ReadCredentials(options.tls));
  AIRLANE_ASSIGN_OR_RETURN(Tokens tokens, ReadTokens(options, address));
  AIRLANE_ASSIGN_OR_RETURN(Stores stores, OpenStores(options));

  auto parts =
      std::make_unique<Parts>(options, std::move(tokens), std::move(stores));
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

  grpc::ServerBuilder builder;
  ConfigureTransport(builder);
  builder.AddListeningPort(address.ToString(), credentials, &address.port);
  parts->AddServices(builder);
  parts->grpc = builder.BuildAndStart();
  if (parts->grpc == nullptr) {
    return absl::UnavailableError(
        absl::StrCat("cannot listen on ", options.listen));
  }
  for (const auto& service : parts->pooled_services) service->Start();
  parts->ticks->Start();
  for (const std::string& service : ServiceNames()) {
    parts->grpc->GetHealthCheckService()->SetServingStatus(service, true);
  }
  MetricsEndpoint::SetReady(true);
  LogInfo(absl::StrCat("serving grpc=", address.ToString(), " metrics=",
                       metrics_address.ToString(), " workers=", options.workers,
                       " version=", AIRLANE_VERSION));
  return std::unique_ptr<Server>(new Server(std::move(parts)));
}

Server::Server(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

// Waking a stream throws only if nothing owns it, and Drain() holds its owner.
// NOLINTNEXTLINE(bugprone-exception-escape)
Server::~Server() {
  parts_->grpc->GetHealthCheckService()->Shutdown();
  MetricsEndpoint::SetReady(false);
  std::this_thread::sleep_for(
      std::chrono::duration<double>(parts_->options.unready_seconds));
  parts_->ticks->Drain();
  parts_->grpc->Shutdown(std::chrono::system_clock::now() +
                         std::chrono::seconds(parts_->options.drain_seconds));
  parts_->queue->AwaitIdle();
}

}  // namespace airlane
