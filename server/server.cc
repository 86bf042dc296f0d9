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
#include "server/ops/log.h"
#include "server/ops/metrics_endpoint.h"
#include "server/rpc/services.h"
#include "server/rpc/tick_service.h"
#include "server/store/stores.h"
#include "server/worlds/store_follower.h"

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

absl::Status CheckExposure(const ServerOptions& options,
                           const ListenAddress& address) {
  if (address.is_loopback) return absl::OkStatus();
  if (options.tokens_file.empty() && options.tls.client_authority.empty() &&
      !options.allow_unauthenticated) {
    return absl::FailedPreconditionError(
        absl::StrCat("anyone who can reach ", options.listen,
                     " could use this server; give --tokens or "
                     "--tls-client-ca, or else --allow-unauthenticated"));
  }
  if (!options.tokens_file.empty() && options.tls.certificate.empty() &&
      !options.behind_tls_proxy) {
    return absl::FailedPreconditionError(absl::StrCat(
        "tokens would reach ", options.listen,
        " in the clear; give --tls-cert and --tls-key, or else "
        "--behind-tls-proxy if a proxy or a service mesh provides TLS"));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Reloaded<Tokens>>> ReadTokens(
    const ServerOptions& options) {
  return Reloaded<Tokens>::Read(
      "tokens", {{"--tokens", options.tokens_file}},
      [path = options.tokens_file, rate = options.max_rate](
          const std::vector<std::string>& texts) -> absl::StatusOr<Tokens> {
        if (path.empty()) return Tokens(rate);
        return InContext(path, Tokens::Parse(texts[0], rate));
      });
}

absl::StatusOr<Stores> OpenStores(const ServerOptions& options) {
  if (!options.store.url.empty()) {
    return InContext("--store", OpenRedisStores(options.store));
  }
  if (options.data_dir.empty()) {
    Log(Severity::kInfo,
        "keeping maps and worlds in memory, until the server stops");
    return Stores();
  }
  AIRLANE_ASSIGN_OR_RETURN(Stores stores, OpenSqliteStores(options.data_dir));
  Log(Severity::kInfo,
      absl::StrCat("keeping maps and worlds in ", options.data_dir));
  return stores;
}

// Fails only if waiting for the store will not help.
absl::StatusOr<bool> ReachStore(const Stores& stores) {
  if (stores.worlds == nullptr || stores.worlds->shared() == nullptr) {
    return true;
  }
  const absl::Status status = stores.worlds->shared()->Connect();
  if (status.ok() || absl::IsUnavailable(status)) return status.ok();
  return InContext("--store", status);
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
  Parts(ServerOptions given, std::unique_ptr<Reloaded<Certificates>> ours,
        std::unique_ptr<Reloaded<Tokens>> known, Stores opened)
      : options(std::move(given)),
        certificates(std::move(ours)),
        tokens(std::move(known)),
        stores(std::move(opened)) {
    if (stores.worlds != nullptr && stores.worlds->shared() != nullptr) {
      follower = std::make_unique<StoreFollower>(*stores.worlds->shared(),
                                                 runtime.registry(), metrics);
    }
  }

  void SetReady(bool ready) {
    is_ready = ready;
    grpc::HealthCheckServiceInterface& health = *grpc->GetHealthCheckService();
    health.SetServingStatus("", ready);
    for (const std::string& service : ServiceNames()) {
      health.SetServingStatus(service, ready);
    }
    MetricsEndpoint::SetReady(ready);
  }

  void AddServices(grpc::ServerBuilder& builder) {
    const Dependencies deps{runtime, catalog, *tokens, metrics};
    for (const auto make : {MakeMapService, MakeBakeService, MakeWorldService,
                            MakeObstacleService, MakeBackupService}) {
      services.push_back(make(deps));
    }
    services.push_back(MakeReflectionService(ServiceNames(), deps));
    for (const auto& service : services) builder.RegisterService(service.get());
    queue = std::make_unique<CallQueue>(builder);
    start_queries = AddQueryServices(builder, *queue, deps);
    ticks = std::make_unique<TickService>(builder, *queue, deps,
                                          options.max_streams);
  }

  const ServerOptions options;
  const std::unique_ptr<Reloaded<Certificates>> certificates;
  const std::unique_ptr<Reloaded<Tokens>> tokens;
  const std::shared_ptr<grpc::ServerCredentials> credentials =
      CredentialsFor(*certificates);
  const Stores stores;
  Metrics metrics;
  RuntimeCore runtime{options.runtime, metrics, stores};
  MapCatalog catalog{runtime.registry()};
  std::unique_ptr<StoreFollower> follower;
  std::unique_ptr<MetricsEndpoint> endpoint;
  std::vector<std::unique_ptr<grpc::Service>> services;
  std::unique_ptr<CallQueue> queue;
  std::function<void()> start_queries;
  std::unique_ptr<TickService> ticks;
  std::unique_ptr<grpc::Server> grpc;
  bool is_ready = false;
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
  AIRLANE_ASSIGN_OR_RETURN(auto certificates, ReadCertificates(options.tls));
  AIRLANE_RETURN_IF_ERROR(CheckExposure(options, address));
  AIRLANE_ASSIGN_OR_RETURN(auto tokens, ReadTokens(options));
  // Later it may have none, since that is how the last one is revoked.
  if (tokens->Get()->empty()) {
    return absl::InvalidArgumentError(options.tokens_file + " has no token");
  }
  AIRLANE_ASSIGN_OR_RETURN(Stores stores, OpenStores(options));
  AIRLANE_ASSIGN_OR_RETURN(const bool has_store, ReachStore(stores));

  auto parts = std::make_unique<Parts>(options, std::move(certificates),
                                       std::move(tokens), std::move(stores));
  AIRLANE_ASSIGN_OR_RETURN(
      parts->endpoint,
      MetricsEndpoint::Start(metrics_address, parts->metrics, parts->runtime,
                             parts->catalog.bakes()));
  metrics_address.port = parts->endpoint->port();
  // The metrics may have just taken the same port.
  AIRLANE_RETURN_IF_ERROR(
      InContext("--listen", CheckListenAddress(options.listen).status()));

  gpr_set_log_function([](gpr_log_func_args* log) {
    Log(Severity::kWarning, absl::StrCat("gRPC: ", log->message));
  });
  grpc::EnableDefaultHealthCheckService(true);

  grpc::ServerBuilder builder;
  ConfigureTransport(builder);
  builder.AddListeningPort(address.ToString(), parts->credentials,
                           &address.port);
  parts->AddServices(builder);
  parts->grpc = builder.BuildAndStart();
  if (parts->grpc == nullptr) {
    return absl::UnavailableError(
        absl::StrCat("cannot listen on ", options.listen));
  }
  parts->start_queries();
  parts->ticks->Start();
  parts->SetReady(has_store);
  Log(Severity::kInfo, absl::StrCat("serving grpc=", address.ToString(),
                                    " metrics=", metrics_address.ToString(),
                                    " workers=", options.runtime.workers,
                                    " version=", AIRLANE_VERSION));
  return std::unique_ptr<Server>(new Server(std::move(parts)));
}

Server::Server(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

absl::Status Server::Tend() {
  parts_->certificates->Refresh();
  if (parts_->tokens->Refresh()) parts_->ticks->CheckTokens();
  parts_->metrics.SetCredentialsStale(parts_->certificates->is_stale() ||
                                      parts_->tokens->is_stale());
  if (parts_->is_ready) return absl::OkStatus();
  AIRLANE_ASSIGN_OR_RETURN(const bool has_store, ReachStore(parts_->stores));
  parts_->SetReady(has_store);
  return absl::OkStatus();
}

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
