#include "client/sdk/embedded/embedded_backend.h"

#include <filesystem>
#include <future>
#include <map>

#include "client/sdk/embedded/debug_geometry.h"
#include "client/sdk/embedded/embedded_call.h"
#include "engine/bake/bake.h"
#include "engine/base/name.h"
#include "engine/format/file.h"

namespace airlane {
namespace {

// What the back ends of one runtime share.
struct Embedding {
  Runtime runtime;
  absl::Status status{};  // Of loading the address's map.
};

absl::StatusOr<WorldInfo> InfoOf(const Registry::Found& world) {
  AIRLANE_RETURN_IF_ERROR(world.status());
  return (*world)->Info();
}

absl::Status NeedsServer() {
  return absl::UnimplementedError(
      "only a server reads and writes .airworld files; an embedded world can "
      "be "
      "cloned, or listed and furnished again");
}

// The reply to a call that is one item.
template <typename Result>
absl::StatusOr<Stamped<Result>> Only(
    absl::StatusOr<Stamped<std::vector<Result>>> reply) {
  AIRLANE_RETURN_IF_ERROR(reply.status());
  return Stamped<Result>{std::move(reply->value.front()), reply->revision};
}

absl::StatusOr<Path> PathFor(const Workspace& workspace,
                             const PathRequest& request, size_t /*index*/) {
  return workspace.FindPath(request);
}

class EmbeddedBackend final : public Backend {
 public:
  EmbeddedBackend(std::shared_ptr<const Embedding> embedding,
                  const std::string& address, const ClientOptions& options)
      : Backend(address, options), embedding_(std::move(embedding)) {}

  ~EmbeddedBackend() override {
    const std::future<void> none_pending = pending_->get_future();
    pending_.reset();  // The last callback's copy then breaks the promise,
                       // which ends the wait.
    runtime_.Await(none_pending);
  }

  std::unique_ptr<Backend> Share() const override {
    return std::make_unique<EmbeddedBackend>(embedding_, address(), options());
  }

  std::shared_ptr<TickStream> OpenStream(const std::string& world,
                                         std::function<void()> ring) override {
    return OpenEmbeddedStream(runtime_, world, std::move(ring));
  }

  absl::StatusOr<MapInfo> UploadMap(
      const std::string& name, absl::string_view file,
      const std::function<void(double)>& progress) override {
    absl::StatusOr<MapInfo> map = maps_.Put(name, file, NeverInterrupt);
    if (map.ok() && progress) progress(1);
    return map;
  }

  absl::StatusOr<std::vector<MapInfo>> ListMaps() override {
    AIRLANE_RETURN_IF_ERROR(embedding_->status);
    return maps_.List();
  }

  absl::StatusOr<MapInfo> GetMap(const std::string& name) override {
    AIRLANE_RETURN_IF_ERROR(embedding_->status);
    return maps_.Find(name);
  }

  absl::Status DeleteMap(const std::string& name) override {
    AIRLANE_RETURN_IF_ERROR(registry_.CheckMapUnused(name));
    return maps_.Delete(name);
  }

  absl::StatusOr<std::vector<Volume>> FindVolumes(
      const std::string& map, const std::optional<Aabb>& box) override {
    AIRLANE_ASSIGN_OR_RETURN(const MapInfo info, GetMap(map));
    return info.plan.VolumesIn(box);
  }

  absl::StatusOr<MapInfo> BakeMap(const std::string& name, const Level& level,
                                  const BakeOptions& options) override {
    AIRLANE_RETURN_IF_ERROR(CheckName("map name", name));
    BakeOptions allowed = options;
    if (!executor_.has_own_threads()) allowed.threads = 1;
    AIRLANE_ASSIGN_OR_RETURN(const auto map, Bake(level, allowed));
    AIRLANE_ASSIGN_OR_RETURN(const std::string file, EncodeAirmap(*map));
    return maps_.Put(name, file, NeverInterrupt, map);
  }

  absl::Status CancelBake(const std::string& /*name*/) override {
    return absl::UnimplementedError(
        "an embedded bake is cancelled by BakeOptions::interrupt");
  }

  absl::StatusOr<std::string> DownloadMap(const std::string& name) override {
    AIRLANE_ASSIGN_OR_RETURN(const MapInfo map, GetMap(name));
    return maps_.FileOf(name, map.content_hash);
  }

  absl::StatusOr<WorldInfo> CreateWorld(
      const std::string& id, const std::string& map, bool ephemeral,
      std::chrono::nanoseconds lease) override {
    AIRLANE_RETURN_IF_ERROR(embedding_->status);
    return InfoOf(registry_.CreateWorld({id, ephemeral, lease}, map));
  }

  absl::StatusOr<WorldInfo> CloneWorld(
      const std::string& id, const std::string& source, bool ephemeral,
      std::chrono::nanoseconds lease) override {
    return InfoOf(registry_.CloneWorld({id, ephemeral, lease}, source));
  }

  absl::StatusOr<WorldInfo> RenewLease(const std::string& id) override {
    return InfoOf(registry_.UseWorld(id));
  }

  absl::StatusOr<std::vector<WorldInfo>> ListWorlds() override {
    std::vector<WorldInfo> worlds;
    for (const LiveWorldPtr& world : registry_.ListWorlds()) {
      worlds.push_back(world->Info());
    }
    return worlds;
  }

  absl::StatusOr<WorldInfo> GetWorld(const std::string& id) override {
    return InfoOf(registry_.FindWorld(id));
  }

  absl::StatusOr<Revision> DeleteWorld(const std::string& id) override {
    return registry_.DeleteWorld(id);
  }

  absl::StatusOr<std::string> ExportWorld(const std::string& /*id*/,
                                          bool /*omit_map*/) override {
    return NeedsServer();
  }

  absl::StatusOr<WorldInfo> ImportWorld(const std::string& /*id*/,
                                        absl::string_view /*file*/,
                                        bool /*ephemeral*/) override {
    return NeedsServer();
  }

  absl::StatusOr<Stamped<EditResult>> Apply(const std::string& world,
                                            const Edit& edit) override {
    return Update(world, {std::span(&edit, 1), EditBatch::Mode::kStrict});
  }

  // No reply is ever lost here, so there is no retry for an id to recognise.
  absl::StatusOr<Stamped<EditResult>> ApplyBatch(
      const std::string& world, std::span<const Edit> edits,
      uint64_t /*batch_id*/) override {
    return Update(world, {edits});
  }

  absl::StatusOr<Stamped<std::vector<Edit>>> List(const std::string& world,
                                                  const Edit& kind) override {
    AIRLANE_ASSIGN_OR_RETURN(const LiveWorldPtr live,
                             registry_.UseWorld(world));
    const SnapshotPtr snapshot = live->snapshot();
    if (std::holds_alternative<AddPart>(kind)) {
      return Stamped<std::vector<Edit>>{snapshot->alterations().ToEdits(),
                                        live->RevisionAt(snapshot->revision())};
    }
    std::vector<Edit> edits =
        EditsToRestore(snapshot->contents(), live->GameTime());
    std::erase_if(
        edits, [&](const Edit& edit) { return edit.index() != kind.index(); });
    return Stamped<std::vector<Edit>>{std::move(edits),
                                      live->RevisionAt(snapshot->revision())};
  }

  absl::StatusOr<std::vector<DebugNode>> ListNodes(
      const std::string& world, const NodeQuery& query) override {
    AIRLANE_ASSIGN_OR_RETURN(const LiveWorldPtr live,
                             registry_.FindWorld(world));
    return NodesOf(*live->snapshot(), query);
  }

  absl::StatusOr<std::vector<AgentPath>> ListAgentPaths(
      const std::string& world) override {
    AIRLANE_ASSIGN_OR_RETURN(const LiveWorldPtr live,
                             registry_.FindWorld(world));
    return PathsOf(live->traffic());
  }

  absl::StatusOr<Stamped<Path>> FindPath(
      const std::string& world, const PathRequest& request,
      const Revision& min_revision) override {
    auto reply =
        Only(FindPaths(world, std::span(&request, 1), min_revision, nullptr));
    if (!reply.ok() || reply->value.status != PathStatus::kInvalid) {
      return reply;
    }
    return absl::InvalidArgumentError(reply->value.message);
  }

  Client::PathsReply FindPaths(const std::string& world,
                               std::span<const PathRequest> requests,
                               const Revision& min_revision,
                               Callback<Client::PathsReply> done) override {
    return ReadAll<PathRequest, Path>(world, min_revision, requests, PathFor,
                                      std::move(done));
  }

  Client::PathsReply FindGroupPaths(
      const std::string& world, const GroupRequest& group,
      const Revision& min_revision,
      Callback<Client::PathsReply> done) override {
    return ReadOne<GroupRequest, std::vector<Path>>(
        world, min_revision, group,
        [](auto& workspace, auto& each, size_t /*index*/) {
          return workspace.FindGroupPaths(each);
        },
        std::move(done));
  }

  Client::VerdictsReply CheckPaths(const std::string& world,
                                   std::span<const Route> routes,
                                   const Revision& min_revision) override {
    return ReadAll<Route, std::optional<Blockage>>(
        world, min_revision, routes,
        [](auto& workspace, auto& route, size_t index) {
          return workspace.CheckPath(route, index);
        });
  }

  absl::StatusOr<Stamped<SpatialAnswer>> QueryAny(
      const std::string& world, const SpatialQuery& query,
      const Revision& min_revision) override {
    return ReadOne<SpatialQuery, SpatialAnswer>(
        world, min_revision, query,
        [](auto& workspace, auto& each, size_t /*index*/) {
          return workspace.Query(each);
        });
  }

  Client::AnswersReply QueryBatch(
      const std::string& world, std::span<const SpatialQuery> queries,
      const Revision& min_revision,
      Callback<Client::AnswersReply> done) override {
    using Outcome =
        absl::StatusOr<SpatialAnswer>;  // A wrong query fails alone.
    return ReadAll<SpatialQuery, Outcome>(
        world, min_revision, queries,
        [](auto& workspace, auto& query, size_t /*index*/) {
          return absl::StatusOr<Outcome>(absl::in_place,
                                         workspace.Query(query));
        },
        std::move(done));
  }

  Client::VelocitiesReply Avoid(
      const std::string& world, const Swarm& swarm,
      const Revision& min_revision,
      Callback<Client::VelocitiesReply> done) override {
    return ReadOne<Swarm, std::vector<Vec3>>(
        world, min_revision, swarm,
        [](auto& workspace, auto& each, size_t /*index*/) {
          return workspace.Avoid(each);
        },
        std::move(done));
  }

 private:
  absl::StatusOr<Stamped<EditResult>> Update(const std::string& id,
                                             const EditBatch& batch) {
    AIRLANE_ASSIGN_OR_RETURN(const LiveWorldPtr world, registry_.UseWorld(id));
    const Instant deadline = After(options().timeout);
    executor_.FinishPausedTask();
    const auto result =
        world->Apply(batch, [&] { return Instant::clock::now() >= deadline; });
    AIRLANE_RETURN_IF_ERROR(AsTimeout(result.status()));
    return Stamped<EditResult>{*result, world->RevisionAt(result->revision)};
  }

  // Answers the items on the workers. `done` is as for Backend::FindPaths().
  template <typename Item, typename Result,
            typename Call = EmbeddedCall<Item, Result>>
  Call::Reply ReadAll(const std::string& world, const Revision& least,
                      std::span<const Item> items, Call::Answerer answer,
                      Callback<typename Call::Reply> done = nullptr) {
    typename Call::Reply reply;
    const auto run = [&](Callback<typename Call::Reply> deliver) {
      Call::Run(runtime_, registry_.UseWorld(world), least,
                After(options().timeout), items, answer, std::move(deliver));
    };
    if (done) {
      // Not on a worker, where a callback that blocks would hold up searches.
      run([this, done = std::move(done), pending = pending_](auto late) {
        executor_.Post([this, done, pending, late = std::move(late)]() mutable {
          const std::lock_guard one_at_a_time(callback_mutex_);
          done(std::move(late));
        });
      });
      return reply;
    }
    const auto replied = std::make_shared<std::promise<void>>();
    run([&reply, replied](auto outcome) {
      reply = std::move(outcome);
      replied->set_value();
    });
    runtime_.Await(replied->get_future());
    return reply;
  }

  // The same for a call that is one item.
  template <typename Item, typename Result,
            typename Call = EmbeddedCall<Item, Result>>
  absl::StatusOr<Stamped<Result>> ReadOne(
      const std::string& world, const Revision& least, const Item& item,
      Call::Answerer answer,
      Callback<absl::StatusOr<Stamped<Result>>> done = nullptr) {
    Callback<typename Call::Reply> unwrap;
    if (done) {
      unwrap = [done = std::move(done)](auto reply) {
        done(Only(std::move(reply)));
      };
    }
    return Only(ReadAll<Item, Result>(world, least, std::span(&item, 1), answer,
                                      std::move(unwrap)));
  }

  const std::shared_ptr<const Embedding> embedding_;
  RuntimeCore& runtime_ = embedding_->runtime.core();
  MapStore& maps_ = runtime_.maps();
  Registry& registry_ = runtime_.registry();
  Executor& executor_ = registry_.executor();
  std::mutex callback_mutex_;

  // Each call whose callback is still to come holds a copy.
  std::shared_ptr<std::promise<void>> pending_ =
      std::make_shared<std::promise<void>>();
};

absl::Status LoadMap(const std::filesystem::path& path, MapStore& maps) {
  if (path.empty()) return absl::OkStatus();
  AIRLANE_ASSIGN_OR_RETURN(const std::string file, ReadFile(path));
  AIRLANE_ASSIGN_OR_RETURN(
      const MapInfo map,
      InContext(path.string(),
                maps.Put(path.stem().string(), file, NeverInterrupt)));
  maps.AddTiles(path, map.tiles);
  return absl::OkStatus();
}

}  // namespace

std::unique_ptr<Backend> OpenEmbedded(const Runtime& runtime,
                                      const ClientOptions& options) {
  return std::make_unique<EmbeddedBackend>(
      std::make_shared<Embedding>(Embedding{runtime}),
      std::string(kEmbeddedScheme), options);
}

std::unique_ptr<Backend> OpenEmbedded(const std::string& address,
                                      const ClientOptions& options) {
  static std::mutex mutex;
  static auto& by_address =
      *new std::map<std::string, std::weak_ptr<Embedding>>();
  const std::lock_guard lock(mutex);
  std::shared_ptr<Embedding> embedding = by_address[address].lock();
  if (embedding == nullptr) {
    by_address[address] = embedding =
        std::make_shared<Embedding>(Embedding{Runtime()});
    embedding->status = LoadMap(address.substr(kEmbeddedScheme.size()),
                                embedding->runtime.core().maps());
  }
  return std::make_unique<EmbeddedBackend>(std::move(embedding), address,
                                           options);
}

Client::Client(const Runtime& runtime, const ClientOptions& options)
    : backend_(OpenEmbedded(runtime, options)) {}

}  // namespace airlane
