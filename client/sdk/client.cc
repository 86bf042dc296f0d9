#include "client/sdk/client.h"

#include "absl/container/flat_hash_set.h"
#include "client/sdk/backend.h"
#include "engine/base/name.h"
#include "engine/base/status_macros.h"
#include "engine/format/airmap.h"
#include "engine/format/file.h"
#include "engine/format/tile_files.h"
#include "engine/geometry/checks.h"

namespace airlane {
namespace {

template <typename Item>
absl::StatusOr<Stamped<std::vector<Item>>> ListOf(Backend& backend,
                                                  const std::string& world) {
  AIRLANE_ASSIGN_OR_RETURN(auto edits, backend.List(world, Item()));
  Stamped<std::vector<Item>> list{{}, edits.revision};
  for (Edit& edit : edits.value) {
    list.value.push_back(std::get<Item>(std::move(edit)));
  }
  return list;
}

}  // namespace

Client::~Client() = default;

const std::string& Client::address() const { return backend_->address(); }
const ClientOptions& Client::options() const { return backend_->options(); }

absl::StatusOr<MapInfo> Client::UploadMap(
    const std::string& name, absl::string_view file,
    const std::function<void(double)>& progress) {
  return backend_->UploadMap(name, file, progress);
}

absl::StatusOr<MapInfo> Client::UploadMapFile(
    const std::string& name, const std::filesystem::path& path,
    const std::function<void(double)>& progress) {
  AIRLANE_ASSIGN_OR_RETURN(const std::string file, ReadFile(path));
  const std::vector<TileInfo> tiles =
      OutlineAirmap(file).value_or(MapInfo()).tiles;
  if (tiles.empty()) return UploadMap(name, file, progress);

  AIRLANE_RETURN_IF_ERROR(CheckName("map name", name));
  AIRLANE_ASSIGN_OR_RETURN(const std::vector<MapInfo> maps, ListMaps());
  absl::flat_hash_set<std::string> present;
  for (const MapInfo& map : maps) {
    if (!map.content_hash.empty()) present.insert(map.name);
  }
  for (double done = 0; const TileInfo& tile : tiles) {
    if (const std::string own = PartMapName(tile.content_hash);
        present.insert(own).second) {
      AIRLANE_ASSIGN_OR_RETURN(
          const std::string bytes,
          InContext(tile.name, ReadFile(TileFileOf(path, tile.content_hash))));
      AIRLANE_RETURN_IF_ERROR(
          InContext(tile.name, UploadMap(own, bytes).status()));
    }
    if (progress) progress(++done / static_cast<double>(tiles.size()));
  }
  return UploadMap(name, file);
}

absl::StatusOr<std::vector<MapInfo>> Client::ListMaps() {
  return backend_->ListMaps();
}

absl::StatusOr<MapInfo> Client::GetMap(const std::string& name) {
  return backend_->GetMap(name);
}

absl::Status Client::DeleteMap(const std::string& name) {
  return backend_->DeleteMap(name);
}

absl::StatusOr<std::vector<Volume>> Client::FindVolumes(
    const std::string& map, const std::optional<Aabb>& box) {
  return backend_->FindVolumes(map, box);
}

absl::StatusOr<MapInfo> Client::BakeMap(const std::string& name,
                                        const Level& level,
                                        const BakeOptions& options) {
  return backend_->BakeMap(name, level, options);
}

absl::Status Client::CancelBake(const std::string& name) {
  return backend_->CancelBake(name);
}

absl::StatusOr<std::string> Client::DownloadMap(const std::string& name) {
  return backend_->DownloadMap(name);
}

absl::StatusOr<WorldInfo> Client::CreateWorld(const std::string& id,
                                              const std::string& map,
                                              bool ephemeral,
                                              std::chrono::nanoseconds lease) {
  return backend_->CreateWorld(id, map, ephemeral, lease);
}

absl::StatusOr<WorldInfo> Client::CloneWorld(const std::string& id,
                                             const std::string& source,
                                             bool ephemeral,
                                             std::chrono::nanoseconds lease) {
  return backend_->CloneWorld(id, source, ephemeral, lease);
}

absl::StatusOr<WorldInfo> Client::RenewLease(const std::string& id) {
  return backend_->RenewLease(id);
}

absl::StatusOr<std::vector<WorldInfo>> Client::ListWorlds() {
  return backend_->ListWorlds();
}

absl::StatusOr<WorldInfo> Client::GetWorld(const std::string& id) {
  return backend_->GetWorld(id);
}

absl::StatusOr<Revision> Client::DeleteWorld(const std::string& id) {
  return backend_->DeleteWorld(id);
}

absl::StatusOr<std::string> Client::ExportWorld(const std::string& id,
                                                bool omit_map) {
  return backend_->ExportWorld(id, omit_map);
}

absl::StatusOr<WorldInfo> Client::ImportWorld(const std::string& id,
                                              absl::string_view file,
                                              bool ephemeral) {
  return backend_->ImportWorld(id, file, ephemeral);
}

absl::StatusOr<Stamped<EditResult>> Client::Apply(const std::string& world,
                                                  const Edit& edit) {
  return backend_->Apply(world, edit);
}

absl::StatusOr<Stamped<EditResult>> Client::ApplyBatch(
    const std::string& world, std::span<const Edit> edits, uint64_t batch_id) {
  return backend_->ApplyBatch(world, edits, batch_id);
}

absl::StatusOr<Stamped<Path>> Client::FindPath(const std::string& world,
                                               const PathRequest& request,
                                               const Revision& min_revision) {
  return backend_->FindPath(world, request, min_revision);
}

Client::VerdictsReply Client::CheckPaths(const std::string& world,
                                         std::span<const Route> routes,
                                         const Revision& min_revision) {
  return backend_->CheckPaths(world, routes, min_revision);
}

absl::StatusOr<Stamped<SpatialAnswer>> Client::QueryAny(
    const std::string& world, const SpatialQuery& query,
    const Revision& min_revision) {
  return backend_->QueryAny(world, query, min_revision);
}

absl::StatusOr<Stamped<std::vector<AddObstacle>>> Client::ListObstacles(
    const std::string& world) {
  return ListOf<AddObstacle>(*backend_, world);
}

absl::StatusOr<Stamped<std::vector<SetBody>>> Client::ListBodies(
    const std::string& world) {
  return ListOf<SetBody>(*backend_, world);
}

absl::StatusOr<Stamped<std::vector<RegisterShape>>> Client::ListShapes(
    const std::string& world) {
  return ListOf<RegisterShape>(*backend_, world);
}

absl::StatusOr<Stamped<std::vector<AddZone>>> Client::ListZones(
    const std::string& world) {
  return ListOf<AddZone>(*backend_, world);
}

absl::StatusOr<Stamped<std::vector<Edit>>> Client::ListAlterations(
    const std::string& world) {
  return backend_->List(world, AddPart());
}

absl::StatusOr<std::vector<DebugNode>> Client::ListNodes(
    const std::string& world, const NodeQuery& query) {
  if (query.within) AIRLANE_RETURN_IF_ERROR(CheckBox("within", *query.within));
  AIRLANE_RETURN_IF_ERROR(CheckNotNegative("finest_level", query.finest_level));
  AIRLANE_ASSIGN_OR_RETURN(auto nodes, backend_->ListNodes(world, query));
  nodes.resize(std::min(nodes.size(), query.most));
  return nodes;
}

absl::StatusOr<std::vector<AgentPath>> Client::ListAgentPaths(
    const std::string& world) {
  return backend_->ListAgentPaths(world);
}

Client::PathsReply Client::FindPaths(const std::string& world,
                                     std::span<const PathRequest> requests,
                                     const Revision& min_revision) {
  return backend_->FindPaths(world, requests, min_revision, nullptr);
}

void Client::FindPathsAsync(const std::string& world,
                            std::span<const PathRequest> requests,
                            std::function<void(PathsReply)> done) {
  backend_->FindPaths(world, requests, {}, std::move(done)).IgnoreError();
}

Client::PathsReply Client::FindGroupPaths(const std::string& world,
                                          const GroupRequest& group,
                                          const Revision& min_revision) {
  return backend_->FindGroupPaths(world, group, min_revision, nullptr);
}

void Client::FindGroupPathsAsync(const std::string& world,
                                 const GroupRequest& group,
                                 std::function<void(PathsReply)> done) {
  backend_->FindGroupPaths(world, group, {}, std::move(done)).IgnoreError();
}

Client::AnswersReply Client::QueryBatch(const std::string& world,
                                        std::span<const SpatialQuery> queries,
                                        const Revision& min_revision) {
  return backend_->QueryBatch(world, queries, min_revision, nullptr);
}

void Client::QueryBatchAsync(const std::string& world,
                             std::span<const SpatialQuery> queries,
                             std::function<void(AnswersReply)> done) {
  backend_->QueryBatch(world, queries, {}, std::move(done)).IgnoreError();
}

Client::VelocitiesReply Client::Avoid(const std::string& world,
                                      const Swarm& swarm,
                                      const Revision& min_revision) {
  return backend_->Avoid(world, swarm, min_revision, nullptr);
}

void Client::AvoidAsync(const std::string& world, const Swarm& swarm,
                        std::function<void(VelocitiesReply)> done) {
  backend_->Avoid(world, swarm, {}, std::move(done)).IgnoreError();
}

}  // namespace airlane
