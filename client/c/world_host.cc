#include "client/c/world_host.h"

#include "engine/runtime/runtime_core.h"

namespace airlane::c_api {
namespace {

// Long enough for a game that is paused in a debugger.
constexpr std::chrono::minutes kLease(10);

absl::StatusOr<ClientOptions> ClientOptionsOf(
    const airlane_world_options& given) {
  ClientOptions options{.token = TextOf(given.token)};
  AIRLANE_ASSIGN_OR_RETURN(const auto timeout,
                           ReadSeconds("timeout", given.timeout));
  if (given.timeout != 0) {
    options.timeout = std::chrono::ceil<std::chrono::milliseconds>(timeout);
  }
  const TlsOptions tls{TextOf(given.tls_authority),
                       TextOf(given.tls_certificate), TextOf(given.tls_key)};
  if (given.tls != 0 || !tls.authority.empty() || !tls.certificate.empty() ||
      !tls.key.empty()) {
    options.tls = tls;
  }
  return options;
}

absl::StatusOr<std::unique_ptr<Client>> Connect(
    const std::string& server, [[maybe_unused]] const ClientOptions& options) {
#ifdef AIRLANE_HAS_GRPC
  AIRLANE_RETURN_IF_ERROR(CheckServerAddress(server));
  return std::make_unique<Client>(server, options);
#else
  return absl::UnimplementedError(absl::StrCat(
      "cannot connect to ", server,
      ": this build of Airlane has no gRPC, and runs only embedded worlds"));
#endif
}

}  // namespace

absl::StatusOr<std::unique_ptr<WorldHost>> WorldHost::Open(
    HeldMap* map, const airlane_world_options& options) {
  AIRLANE_ASSIGN_OR_RETURN(const ClientOptions client_options,
                           ClientOptionsOf(options));
  const std::string server = TextOf(options.server);
  std::unique_ptr<WorldHost> host(new WorldHost);
  host->name_ = TextOf(options.name);
  if (map == nullptr && (server.empty() || host->name_.empty())) {
    return absl::InvalidArgumentError(
        "to join a world, give its server and its name");
  }
  if (host->name_.empty() || server.empty()) {
    host->name_ = absl::StrCat("world-", absl::Hex(NewEpoch()));
  }

  if (server.empty()) {
    AIRLANE_ASSIGN_OR_RETURN(host->runtime_,
                             map->ShareRuntime(options.workers));
    host->client_ = std::make_unique<Client>(*host->runtime_, client_options);
    AIRLANE_RETURN_IF_ERROR(
        host->client().CreateWorld(host->name_, HeldMap::kName).status());
  } else {
    AIRLANE_ASSIGN_OR_RETURN(host->client_, Connect(server, client_options));
    AIRLANE_RETURN_IF_ERROR(
        map != nullptr ? host->CreateOnServer(*map)
                       : host->client().GetWorld(host->name_).status());
  }
  host->owns_world_ = map != nullptr;
  return host;
}

// Nobody is left to tell of a failure. The lease then ends the world, and the
// map's deletion is meant to fail while other worlds use it.
WorldHost::~WorldHost() {
  lease_keeper_ = {};
  if (owns_world_ && !client_->DeleteWorld(name_).ok()) return;
  if (!uploaded_map_.empty()) client_->DeleteMap(uploaded_map_).IgnoreError();
}

absl::Status WorldHost::CreateOnServer(const HeldMap& map) {
  const std::string& hash = map.hash();
  AIRLANE_ASSIGN_OR_RETURN(const auto maps, client_->ListMaps());
  const auto same = std::ranges::find(maps, hash, &MapInfo::content_hash);
  const auto create = [&](const std::string& map_name) {
    return client_->CreateWorld(name_, map_name, /*ephemeral=*/false, kLease)
        .status();
  };
  absl::Status status =
      same == maps.end() ? absl::NotFoundError("") : create(same->name);
  // Its uploader may have deleted the map just now.
  if (absl::IsNotFound(status)) {
    const std::string name = absl::StrCat("map-", hash);
    AIRLANE_RETURN_IF_ERROR((map.tiles().empty()
                                 ? client_->UploadMap(name, map.file())
                                 : client_->UploadMapFile(name, map.path()))
                                .status());
    status = create(uploaded_map_ = name);
  }
  AIRLANE_RETURN_IF_ERROR(status);
  lease_keeper_ =
      std::jthread([this](const std::stop_token& stop) { KeepLease(stop); });
  return absl::OkStatus();
}

absl::Status WorldHost::UploadPart(const HeldMap& map) {
  const std::string name = PartMapName(map.hash());
  const std::lock_guard lock(parts_mutex_);
  if (uploaded_parts_.contains(name)) return absl::OkStatus();
  if (runtime_ != nullptr) {
    AIRLANE_RETURN_IF_ERROR(
        runtime_->core()
            .maps()
            .Put(name, map.file(), NeverInterrupt, map.map())
            .status());
  } else if (!client_->GetMap(name).ok()) {
    AIRLANE_RETURN_IF_ERROR(client_->UploadMap(name, map.file()).status());
  }
  uploaded_parts_.insert(name);
  return absl::OkStatus();
}

void WorldHost::KeepLease(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any alarm;
  while (!alarm.wait_for(lock, stop, kLease / 10,
                         [&] { return stop.stop_requested(); })) {
    client_->RenewLease(name_).IgnoreError();
  }
}

}  // namespace airlane::c_api
