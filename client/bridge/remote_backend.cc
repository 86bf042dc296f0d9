#include <utility>

#include "client/bridge/backends.h"
#include "client/sdk/connection.h"

namespace airlane {
namespace {

// The page tries again by itself, and says so meanwhile.
ClientOptions WithoutRetries(ClientOptions options) {
  options.retry_time = {};
  return options;
}

class RemoteBackend final : public Backend {
 public:
  RemoteBackend(const Client& client, std::string world)
      : connection_(client.address(), WithoutRetries(client.options())),
        world_(std::move(world)) {}

  absl::StatusOr<v1::InspectResponse> Call(
      v1::InspectRequest request) override {
    return connection_.CallIn(world_, connection_.inspection(),
                              &v1::InspectionService::Stub::Inspect, request);
  }

  absl::StatusOr<v1::FindPathResponse> Call(
      v1::FindPathRequest request) override {
    return connection_.CallIn(world_, connection_.paths(),
                              &v1::PathService::Stub::FindPath, request);
  }

  absl::StatusOr<v1::QueryResponse> Call(v1::QueryRequest request) override {
    return connection_.CallIn(world_, connection_.spatial(),
                              &v1::SpatialService::Stub::Query, request);
  }

  absl::StatusOr<v1::UpdateWorldResponse> Call(
      v1::UpdateWorldRequest request) override {
    return connection_.CallIn(world_, connection_.obstacles(),
                              &v1::ObstacleService::Stub::UpdateWorld, request);
  }

 private:
  Connection connection_;
  const std::string world_;
};

}  // namespace

std::unique_ptr<Backend> MakeRemoteBackend(const Client& client,
                                           std::string world) {
  return std::make_unique<RemoteBackend>(client, std::move(world));
}

}  // namespace airlane
