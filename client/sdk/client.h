// The calls that a game makes now and then: maps, worlds, obstacles, paths and
// spatial queries. They go to a server, or to a runtime in the game's process.
//
//   airlane::Client client("127.0.0.1:50051");
//   auto world = client.CreateWorld("match-7", "city");
//   auto added = client.Apply("match-7", AddObstacle{"ship", Sphere{4}, pose});
//   auto path = client.FindPath("match-7", {.start = a, .goal = b});
//
// Positions and lengths are in the level's world units. The calls block, but
// for those whose names end in Async. For the work of each tick, see
// game_loop.h.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/avoidance/swarm.h"
#include "engine/bake/bake_options.h"
#include "engine/bake/level.h"
#include "engine/flight/route.h"
#include "engine/runtime/replies.h"
#include "engine/search/path.h"
#include "engine/spatial/queries.h"
#include "engine/world/edit.h"

namespace airlane {

inline constexpr const char* kDefaultServer = "127.0.0.1:50051";

// Refuses an empty address, and a port that gRPC would wrap round to another.
// Every call of a client with such an address fails with this error.
absl::Status CheckServerAddress(absl::string_view address);

class Backend;
class Runtime;

// The certificates and the key are PEM text, not paths of files.
struct TlsOptions {
  std::string authority{};  // Empty trusts the system's authorities.

  // For a server that asks its clients for a certificate.
  std::string certificate{};
  std::string key{};

  std::string server_name{};  // Set it if the server's certificate does not
                              // name the address's host.
};

struct ClientOptions {
  std::chrono::milliseconds timeout = std::chrono::seconds(30);
  // The timeout of an upload, a download, a bake, an export and an import.
  std::chrono::milliseconds upload_timeout = std::chrono::minutes(30);

  // How long, within its timeout, a call is tried again after UNAVAILABLE.
  std::chrono::milliseconds retry_time = std::chrono::seconds(5);

  std::string token{};
  std::optional<TlsOptions> tls{};

  // Without TLS, a token goes only to loopback, unless this says that a proxy
  // or a service mesh encrypts the connection.
  bool behind_tls_proxy = false;
};

// Thread-safe. Each client has a connection of its own, which it opens on the
// first call and reopens as needed. Failures carry the server's gRPC code, or
// UNAVAILABLE if it cannot be reached.
//
// Once it has reached its server, it retries failed calls with backoff, except
// deletions of maps and worlds, bakes, and calls that move files. No update is
// applied twice, or after a later one of the same thread. It never gets an
// older revision of a world than the last that it saw: if Redis has lost that
// one, the next call fails with DATA_LOSS.
class Client {
 public:
  using PathsReply = absl::StatusOr<Stamped<std::vector<Path>>>;
  using AnswersReply =
      absl::StatusOr<Stamped<std::vector<absl::StatusOr<SpatialAnswer>>>>;
  using VelocitiesReply = absl::StatusOr<Stamped<std::vector<Vec3>>>;
  using VerdictsReply =
      absl::StatusOr<Stamped<std::vector<std::optional<Blockage>>>>;

  // The address is a server's HOST:PORT. Or it is "embedded:city.airmap", which
  // runs Airlane in this process with that file as the map "city". Clients with
  // the same embedded address share one runtime. Needs airlane::client.
  explicit Client(const std::string& address = kDefaultServer,
                  const ClientOptions& options = {});

  // Uses a runtime that the game has set up itself. Of the options, only the
  // timeout applies. It needs only airlane::embedded, which has no gRPC.
  explicit Client(const Runtime& runtime, const ClientOptions& options = {});

  // Waits for the callbacks of the calls that return at once.
  ~Client();

  const std::string& address() const;
  const ClientOptions& options() const;

  // `file` is the bytes of an .airmap. `progress` is told the share sent.
  absl::StatusOr<MapInfo> UploadMap(
      const std::string& name, absl::string_view file,
      const std::function<void(double)>& progress = {});

  // The same from a file. If the level was baked in tiles, this first uploads
  // those that the server lacks.
  absl::StatusOr<MapInfo> UploadMapFile(
      const std::string& name, const std::filesystem::path& path,
      const std::function<void(double)>& progress = {});

  absl::StatusOr<std::vector<MapInfo>> ListMaps();
  absl::StatusOr<MapInfo> GetMap(const std::string& name);
  absl::Status DeleteMap(const std::string& name);

  // The map's volumes that touch `box`, or all of them.
  absl::StatusOr<std::vector<Volume>> FindVolumes(
      const std::string& map, const std::optional<Aabb>& box = {});

  // Has the server bake a level, and returns when the map is ready. The
  // options' `progress` and `warn` are called on this thread, and `interrupt`
  // is polled with each message. The server decides threads and memory. A voxel
  // level goes as boxes, so it bakes exactly only if its origin is on a
  // multiple of the voxel size.
  absl::StatusOr<MapInfo> BakeMap(const std::string& name, const Level& level,
                                  const BakeOptions& options);
  absl::Status CancelBake(const std::string& name);

  // A world with a lease is deleted once it has gone unused for that long.
  absl::StatusOr<WorldInfo> CreateWorld(const std::string& id,
                                        const std::string& map,
                                        bool ephemeral = false,
                                        std::chrono::nanoseconds lease = {});
  absl::StatusOr<WorldInfo> CloneWorld(const std::string& id,
                                       const std::string& source,
                                       bool ephemeral = false,
                                       std::chrono::nanoseconds lease = {});
  absl::StatusOr<WorldInfo> RenewLease(const std::string& id);
  absl::StatusOr<std::vector<WorldInfo>> ListWorlds();
  absl::StatusOr<WorldInfo> GetWorld(const std::string& id);
  absl::StatusOr<Revision> DeleteWorld(const std::string& id);

  // The bytes of an .airmap or of an .airworld. See backups.proto.
  absl::StatusOr<std::string> DownloadMap(const std::string& name);
  absl::StatusOr<std::string> ExportWorld(const std::string& id,
                                          bool omit_map = false);
  absl::StatusOr<WorldInfo> ImportWorld(const std::string& id,
                                        absl::string_view file,
                                        bool ephemeral = false);

  // Unlike a batch, refuses to add an obstacle or a zone that exists, or to
  // remove one that does not.
  absl::StatusOr<Stamped<EditResult>> Apply(const std::string& world,
                                            const Edit& edit);

  // Applies all the edits as one revision, or none. After a lost reply, it is
  // safe to call again with the same random `batch_id`.
  absl::StatusOr<Stamped<EditResult>> ApplyBatch(const std::string& world,
                                                 std::span<const Edit> edits,
                                                 uint64_t batch_id = 0);

  // These list a world's contents. Each item comes as the edit that would
  // restore it. A long list is read in pages, and is stamped with the revision
  // of the last.
  absl::StatusOr<Stamped<std::vector<AddObstacle>>> ListObstacles(
      const std::string& world);
  absl::StatusOr<Stamped<std::vector<SetBody>>> ListBodies(
      const std::string& world);
  absl::StatusOr<Stamped<std::vector<RegisterShape>>> ListShapes(
      const std::string& world);

  absl::StatusOr<Stamped<std::vector<AddZone>>> ListZones(
      const std::string& world);

  // Its parts, holes and links, and its streaming settings.
  absl::StatusOr<Stamped<std::vector<Edit>>> ListAlterations(
      const std::string& world);

  // These two are for debug drawing. There are at most limits::kInspectedItems
  // paths. A server sends both as floats.
  absl::StatusOr<std::vector<DebugNode>> ListNodes(const std::string& world,
                                                   const NodeQuery& query);
  absl::StatusOr<std::vector<AgentPath>> ListAgentPaths(
      const std::string& world);

  // The calls from here on wait, for up to limits::kRevisionWait, for the world
  // to reach `min_revision`.
  absl::StatusOr<Stamped<Path>> FindPath(const std::string& world,
                                         const PathRequest& request,
                                         const Revision& min_revision = {});

  // At most limits::kPathsPerBatch requests. The paths come in the same order.
  PathsReply FindPaths(const std::string& world,
                       std::span<const PathRequest> requests,
                       const Revision& min_revision = {});

  // Cheaper than FindPaths() for flyers near each other that share a goal.
  PathsReply FindGroupPaths(const std::string& world, const GroupRequest& group,
                            const Revision& min_revision = {});

  // Gives, for each route, what blocks it first, or nothing if it is free.
  VerdictsReply CheckPaths(const std::string& world,
                           std::span<const Route> routes,
                           const Revision& min_revision = {});

  // One spatial query, with the answer of its own kind:
  //
  //   auto sight = client.Query("match-7", Cast{.from = eye, .to = target});
  template <typename Kind>
  absl::StatusOr<Stamped<typename Kind::Answer>> Query(
      const std::string& world, const Kind& query,
      const Revision& min_revision = {}) {
    auto reply = QueryAny(world, query, min_revision);
    if (!reply.ok()) return reply.status();
    return Stamped<typename Kind::Answer>{
        std::get<typename Kind::Answer>(std::move(reply->value)),
        reply->revision};
  }

  // At most limits::kPathsPerBatch queries, of any kinds. Each gets the answer
  // of its kind, or INVALID_ARGUMENT.
  AnswersReply QueryBatch(const std::string& world,
                          std::span<const SpatialQuery> queries,
                          const Revision& min_revision = {});

  // One step of local avoidance: a velocity for each agent.
  VelocitiesReply Avoid(const std::string& world, const Swarm& swarm,
                        const Revision& min_revision = {});

  // These return at once. Callbacks run one at a time, and should be brief.
  // They run on the client's own thread or, if it is embedded, wherever the
  // runtime works.
  void FindPathsAsync(const std::string& world,
                      std::span<const PathRequest> requests,
                      std::function<void(PathsReply)> done);
  void FindGroupPathsAsync(const std::string& world, const GroupRequest& group,
                           std::function<void(PathsReply)> done);
  void QueryBatchAsync(const std::string& world,
                       std::span<const SpatialQuery> queries,
                       std::function<void(AnswersReply)> done);
  void AvoidAsync(const std::string& world, const Swarm& swarm,
                  std::function<void(VelocitiesReply)> done);

 private:
  friend class GameLoop;

  absl::StatusOr<Stamped<SpatialAnswer>> QueryAny(const std::string& world,
                                                  const SpatialQuery& query,
                                                  const Revision& min_revision);
  std::unique_ptr<Backend> backend_;
};

}  // namespace airlane
