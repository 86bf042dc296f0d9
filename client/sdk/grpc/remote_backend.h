// The SDK's back end for a server. Its methods are spread over the *_calls.cc
// files.
#pragma once

#include "client/sdk/backend.h"
#include "client/sdk/grpc/connection.h"

namespace airlane {

class RemoteBackend final : public Backend {
 public:
  RemoteBackend(const std::string& address, const ClientOptions& options)
      : Backend(address, options), connection_(address, options) {}
  explicit RemoteBackend(const Connection* shared)
      : Backend(shared->address(), shared->options()), connection_(shared) {}

  Connection& connection() { return connection_; }

  std::unique_ptr<Backend> Share() const override {
    return std::make_unique<RemoteBackend>(&connection_);
  }
  std::shared_ptr<TickStream> OpenStream(const std::string& world,
                                         std::function<void()> ring) override;

  absl::StatusOr<MapInfo> UploadMap(
      const std::string& name, absl::string_view file,
      const std::function<void(double)>& progress) override;
  absl::StatusOr<std::vector<MapInfo>> ListMaps() override;
  absl::StatusOr<MapInfo> GetMap(const std::string& name) override;
  absl::Status DeleteMap(const std::string& name) override;
  absl::StatusOr<std::vector<Volume>> FindVolumes(
      const std::string& map, const std::optional<Aabb>& box) override;
  absl::StatusOr<MapInfo> BakeMap(const std::string& name, const Level& level,
                                  const BakeOptions& options) override;
  absl::Status CancelBake(const std::string& name) override;
  absl::StatusOr<std::string> DownloadMap(const std::string& name) override;
  absl::StatusOr<WorldInfo> CreateWorld(
      const std::string& id, const std::string& map, bool ephemeral,
      std::chrono::nanoseconds lease) override;
  absl::StatusOr<WorldInfo> CloneWorld(const std::string& id,
                                       const std::string& source,
                                       bool ephemeral,
                                       std::chrono::nanoseconds lease) override;
  absl::StatusOr<WorldInfo> RenewLease(const std::string& id) override;
  absl::StatusOr<std::vector<WorldInfo>> ListWorlds() override;
  absl::StatusOr<WorldInfo> GetWorld(const std::string& id) override;
  absl::StatusOr<Revision> DeleteWorld(const std::string& id) override;
  absl::StatusOr<std::string> ExportWorld(const std::string& id,
                                          bool omit_map) override;
  absl::StatusOr<WorldInfo> ImportWorld(const std::string& id,
                                        absl::string_view file,
                                        bool ephemeral) override;
  absl::StatusOr<Stamped<EditResult>> Apply(const std::string& world,
                                            const Edit& edit) override;
  absl::StatusOr<Stamped<EditResult>> ApplyBatch(const std::string& world,
                                                 std::span<const Edit> edits,
                                                 uint64_t batch_id) override;
  absl::StatusOr<Stamped<Path>> FindPath(const std::string& world,
                                         const PathRequest& request,
                                         const Revision& min_revision) override;
  Client::VerdictsReply CheckPaths(const std::string& world,
                                   std::span<const Route> routes,
                                   const Revision& min_revision) override;
  absl::StatusOr<Stamped<SpatialAnswer>> QueryAny(
      const std::string& world, const SpatialQuery& query,
      const Revision& min_revision) override;
  absl::StatusOr<Stamped<std::vector<Edit>>> List(const std::string& world,
                                                  const Edit& kind) override;
  absl::StatusOr<std::vector<DebugNode>> ListNodes(
      const std::string& world, const NodeQuery& query) override;
  absl::StatusOr<std::vector<AgentPath>> ListAgentPaths(
      const std::string& world) override;
  Client::PathsReply FindPaths(const std::string& world,
                               std::span<const PathRequest> requests,
                               const Revision& min_revision,
                               Callback<Client::PathsReply> done) override;
  Client::PathsReply FindGroupPaths(const std::string& world,
                                    const GroupRequest& group,
                                    const Revision& min_revision,
                                    Callback<Client::PathsReply> done) override;
  Client::AnswersReply QueryBatch(const std::string& world,
                                  std::span<const SpatialQuery> queries,
                                  const Revision& min_revision,
                                  Callback<Client::AnswersReply> done) override;
  Client::VelocitiesReply Avoid(
      const std::string& world, const Swarm& swarm,
      const Revision& min_revision,
      Callback<Client::VelocitiesReply> done) override;

 private:
  Connection connection_;
};

}  // namespace airlane
