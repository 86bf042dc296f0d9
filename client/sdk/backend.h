// Where a Client's calls go: to a server (grpc/), or to a runtime in this
// process (embedded/). Private to the SDK. client.h says what each call does.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "client/sdk/client.h"

namespace airlane {

class TickStream;

// Thread-safe.
class Backend {
 public:
  template <typename Reply>
  using Callback = std::function<void(Reply)>;

  Backend(std::string address, ClientOptions options)
      : address_(std::move(address)), options_(std::move(options)) {}

  // Waits for the callbacks that are still to come.
  virtual ~Backend() = default;

  const std::string& address() const { return address_; }
  const ClientOptions& options() const { return options_; }

  // Another back end on the same connection or runtime. It may outlive this
  // one.
  virtual std::unique_ptr<Backend> Share() const = 0;

  // `ring` is called when the stream may have new events.
  virtual std::shared_ptr<TickStream> OpenStream(
      const std::string& world, std::function<void()> ring) = 0;

  virtual absl::StatusOr<MapInfo> UploadMap(
      const std::string& name, absl::string_view file,
      const std::function<void(double)>& progress) = 0;
  virtual absl::StatusOr<std::vector<MapInfo>> ListMaps() = 0;
  virtual absl::StatusOr<MapInfo> GetMap(const std::string& name) = 0;
  virtual absl::Status DeleteMap(const std::string& name) = 0;
  virtual absl::StatusOr<std::vector<Volume>> FindVolumes(
      const std::string& map, const std::optional<Aabb>& box) = 0;
  virtual absl::StatusOr<MapInfo> BakeMap(const std::string& name,
                                          const Level& level,
                                          const BakeOptions& options) = 0;
  virtual absl::Status CancelBake(const std::string& name) = 0;
  virtual absl::StatusOr<std::string> DownloadMap(const std::string& name) = 0;
  virtual absl::StatusOr<WorldInfo> CreateWorld(
      const std::string& id, const std::string& map, bool ephemeral,
      std::chrono::nanoseconds lease) = 0;
  virtual absl::StatusOr<WorldInfo> CloneWorld(
      const std::string& id, const std::string& source, bool ephemeral,
      std::chrono::nanoseconds lease) = 0;
  virtual absl::StatusOr<WorldInfo> RenewLease(const std::string& id) = 0;
  virtual absl::StatusOr<std::vector<WorldInfo>> ListWorlds() = 0;
  virtual absl::StatusOr<WorldInfo> GetWorld(const std::string& id) = 0;
  virtual absl::StatusOr<Revision> DeleteWorld(const std::string& id) = 0;
  virtual absl::StatusOr<std::string> ExportWorld(const std::string& id,
                                                  bool omit_map) = 0;
  virtual absl::StatusOr<WorldInfo> ImportWorld(const std::string& id,
                                                absl::string_view file,
                                                bool ephemeral) = 0;
  virtual absl::StatusOr<Stamped<EditResult>> Apply(const std::string& world,
                                                    const Edit& edit) = 0;
  virtual absl::StatusOr<Stamped<EditResult>> ApplyBatch(
      const std::string& world, std::span<const Edit> edits,
      uint64_t batch_id) = 0;
  virtual absl::StatusOr<Stamped<Path>> FindPath(
      const std::string& world, const PathRequest& request,
      const Revision& min_revision) = 0;
  virtual Client::VerdictsReply CheckPaths(const std::string& world,
                                           std::span<const Route> routes,
                                           const Revision& min_revision) = 0;
  virtual absl::StatusOr<Stamped<SpatialAnswer>> QueryAny(
      const std::string& world, const SpatialQuery& query,
      const Revision& min_revision) = 0;

  // It may list more than the query asks for.
  virtual absl::StatusOr<std::vector<DebugNode>> ListNodes(
      const std::string& world, const NodeQuery& query) = 0;
  virtual absl::StatusOr<std::vector<AgentPath>> ListAgentPaths(
      const std::string& world) = 0;

  // Lists the world's obstacles, bodies, shapes or zones, as edits of the same
  // type as `kind`. An AddPart stands for all its alterations.
  virtual absl::StatusOr<Stamped<std::vector<Edit>>> List(
      const std::string& world, const Edit& kind) = 0;

  // With no callback, these block and return the reply. With one, they return
  // at once, with a result that means nothing.
  virtual Client::PathsReply FindPaths(const std::string& world,
                                       std::span<const PathRequest> requests,
                                       const Revision& min_revision,
                                       Callback<Client::PathsReply> done) = 0;
  virtual Client::PathsReply FindGroupPaths(
      const std::string& world, const GroupRequest& group,
      const Revision& min_revision, Callback<Client::PathsReply> done) = 0;
  virtual Client::AnswersReply QueryBatch(
      const std::string& world, std::span<const SpatialQuery> queries,
      const Revision& min_revision, Callback<Client::AnswersReply> done) = 0;
  virtual Client::VelocitiesReply Avoid(
      const std::string& world, const Swarm& swarm,
      const Revision& min_revision, Callback<Client::VelocitiesReply> done) = 0;

 private:
  const std::string address_;
  const ClientOptions options_;
};

}  // namespace airlane
