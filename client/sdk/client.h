// The C++ client of an Airlane server.
//
//   airlane::Client client("127.0.0.1:50051");
//   auto world = client.CreateWorld("match-7", "city");
//   auto added = client.Apply("match-7", AddObstacle{"ship", Sphere{4}, pose});
//   auto path = client.FindPath("match-7", {.start = a, .goal = b});
//   if (path.ok() && path->value.status == PathStatus::kComplete)
//   Fly(path->value);
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/sdk/replies.h"
#include "engine/search/path.h"
#include "engine/world/edit.h"

namespace airlane {

inline constexpr const char* kDefaultServer = "127.0.0.1:50051";

// Refuses an empty address, and a port that gRPC would wrap round to another.
// Every call of a client with such an address fails with this error.
absl::Status CheckServerAddress(absl::string_view address);

struct ClientOptions {
  std::chrono::milliseconds timeout = std::chrono::seconds(30);
  std::chrono::milliseconds upload_timeout = std::chrono::minutes(30);
};

// Thread-safe. Each client has a connection of its own, which it opens on the
// first call and reopens as needed. Failures carry the server's gRPC code, or
// UNAVAILABLE if it cannot be reached. Nothing is retried.
class Client {
 public:
  using PathsReply = absl::StatusOr<Stamped<std::vector<Path>>>;

  explicit Client(const std::string& address = kDefaultServer,
                  const ClientOptions& options = {});

  // Waits for the callbacks of FindPathsAsync().
  ~Client();

  // `file` is the bytes of an .airmap. `progress` is told the share sent.
  absl::StatusOr<MapInfo> UploadMap(
      const std::string& name, absl::string_view file,
      const std::function<void(double)>& progress = {});
  absl::StatusOr<std::vector<MapInfo>> ListMaps();
  absl::StatusOr<MapInfo> GetMap(const std::string& name);
  absl::Status DeleteMap(const std::string& name);

  absl::StatusOr<WorldInfo> CreateWorld(const std::string& id,
                                        const std::string& map,
                                        bool ephemeral = false);
  absl::StatusOr<std::vector<WorldInfo>> ListWorlds();
  absl::StatusOr<WorldInfo> GetWorld(const std::string& id);
  absl::StatusOr<Revision> DeleteWorld(const std::string& id);

  // Adds, moves or removes an obstacle.
  absl::StatusOr<Stamped<EditResult>> Apply(const std::string& world,
                                            const Edit& edit);

  // Each obstacle comes as the edit that would add it. A long list is read in
  // pages, and is stamped with the revision of the last.
  absl::StatusOr<Stamped<std::vector<AddObstacle>>> ListObstacles(
      const std::string& world);

  absl::StatusOr<Stamped<Path>> FindPath(const std::string& world,
                                         const PathRequest& request);

  // At most limits::kPathsPerBatch requests. The paths come in the same order.
  PathsReply FindPaths(const std::string& world,
                       std::span<const PathRequest> requests);

  // Returns at once. Callbacks run one at a time on the client's own thread,
  // and should be brief.
  void FindPathsAsync(const std::string& world,
                      std::span<const PathRequest> requests,
                      std::function<void(PathsReply)> done);

 private:
  class Connection;
  std::unique_ptr<Connection> connection_;
};

}  // namespace airlane
