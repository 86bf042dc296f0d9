// Reading, writing and uploading .airmap files.

#include <filesystem>

#include "absl/container/btree_set.h"
#include "absl/strings/str_cat.h"
#include "client/cli/commands.h"
#include "client/cli/progress_bar.h"
#include "engine/base/status_macros.h"
#include "engine/format/airmap.h"
#include "engine/format/file.h"
#include "engine/runtime/runtime_core.h"

namespace airlane {

absl::Status CheckOutput(const std::string& output, const std::string& input) {
  const std::filesystem::path folder =
      std::filesystem::path(output).parent_path();
  std::error_code ignored;
  const auto refuse = [&](absl::string_view reason) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot write ", output, ": ", reason));
  };
  if (std::filesystem::equivalent(input, output, ignored)) {
    return refuse("it is the input itself");
  }
  if (std::filesystem::is_directory(output, ignored)) {
    return refuse("it is a directory");
  }
  if (!folder.empty() && !std::filesystem::is_directory(folder, ignored)) {
    return refuse("its directory does not exist");
  }
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const Map>> ReadMapFile(
    const std::string& file) {
  AIRLANE_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file));
  return InContext(file, DecodeAirmap(bytes));
}

absl::StatusOr<Runtime> OpenLocalWorld(const std::string& file,
                                       RuntimeOptions options) {
  options.map_memory_mib = UsableMemoryBytes() >> 20;
  Runtime runtime(options);
  AIRLANE_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file));
  // Decoded here, on all the cores; an upload would use only one.
  AIRLANE_ASSIGN_OR_RETURN(const auto map,
                           InContext(file, DecodeAirmap(bytes)));
  RuntimeCore& core = runtime.core();
  AIRLANE_ASSIGN_OR_RETURN(
      const MapInfo info,
      core.maps().Put(kLocalWorld, bytes, NeverInterrupt, map));
  AIRLANE_ASSIGN_OR_RETURN(
      const LiveWorldPtr world,
      core.registry().CreateWorld({kLocalWorld}, kLocalWorld));
  if (info.tiles.empty()) return runtime;

  core.maps().AddTiles(file, info.tiles);
  std::vector<Edit> edits;
  uint64_t memory = 0;
  for (const TileInfo& tile : info.tiles) {
    edits.emplace_back(AddPart{tile.name});
    memory += tile.memory_bytes;
  }
  if (memory > UsableMemoryBytes() / 2) edits = {SetStreaming()};
  AIRLANE_RETURN_IF_ERROR(world->Apply({edits}, NeverInterrupt).status());
  return runtime;
}

absl::StatusOr<SnapshotPtr> ReadLocalSnapshot(const std::string& file) {
  AIRLANE_ASSIGN_OR_RETURN(const Runtime runtime,
                           OpenLocalWorld(file, {.use_threads = false}));
  AIRLANE_ASSIGN_OR_RETURN(const LiveWorldPtr world,
                           runtime.core().registry().FindWorld(kLocalWorld));
  return world->snapshot();
}

absl::Status RunDeleteMap(Client& client, const std::string& name,
                          const Printer& printer) {
  absl::btree_set<std::string> hashes;
  for (const TileInfo& tile : client.GetMap(name).value_or(MapInfo()).tiles) {
    hashes.insert(tile.content_hash);
  }
  AIRLANE_RETURN_IF_ERROR(client.DeleteMap(name));
  if (!hashes.empty()) {
    AIRLANE_ASSIGN_OR_RETURN(const std::vector<MapInfo> maps,
                             client.ListMaps());
    for (const MapInfo& map : maps) {
      for (const TileInfo& tile : map.tiles) hashes.erase(tile.content_hash);
    }
  }
  for (const std::string& hash : hashes) {
    // A world of an older version of the map may still use it.
    const absl::Status status = client.DeleteMap(PartMapName(hash));
    if (!absl::IsFailedPrecondition(status) && !absl::IsNotFound(status)) {
      AIRLANE_RETURN_IF_ERROR(status);
    }
  }
  printer.Say("deleted map " + name, {{"name", name}});
  return absl::OkStatus();
}

absl::Status RunUpload(Client& client, const std::string& name,
                       const std::string& file, const Printer& printer) {
  ProgressBar bar("uploading");
  AIRLANE_ASSIGN_OR_RETURN(
      const MapInfo map,
      InContext(absl::StrCat("cannot upload ", file),
                client.UploadMapFile(name, file,
                                     [&](double share) { bar.Show(share); })));
  bar.Clear();
  printer.Show(map);
  return absl::OkStatus();
}

}  // namespace airlane
