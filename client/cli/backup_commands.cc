// The commands that save a server's maps and worlds to files, and restore them.

#include <algorithm>
#include <filesystem>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "client/cli/syntax.h"
#include "engine/base/name.h"
#include "engine/format/airmap.h"
#include "engine/format/container.h"
#include "engine/format/file.h"
#include "engine/format/tile_files.h"
#include "proto/wire_records.h"

namespace airlane {
namespace {

namespace fs = std::filesystem;

// The index is written last, so it marks a backup as finished. It lists the
// saved files, and those that the server could not supply.
constexpr const char* kIndex = "INDEX";
constexpr absl::string_view kFormat = "airlane-backup 1";
constexpr absl::string_view kLacking = "lacks ";

absl::Status Save(const CommandLine& line, const fs::path& path,
                  const absl::StatusOr<std::string>& file) {
  AIRLANE_RETURN_IF_ERROR(file.status());
  AIRLANE_RETURN_IF_ERROR(WriteFileAtomically(path, *file));
  line.printer().Say(
      absl::StrCat("wrote ", path.string(), ": ", file->size(), " bytes"),
      {{"file", path.string()}, {"bytes", file->size()}});
  return absl::OkStatus();
}

// A level's tiles go into the folder beside its file.
absl::Status Download(CommandLine& line, const std::string& name,
                      const fs::path& path) {
  AIRLANE_ASSIGN_OR_RETURN(const std::string file,
                           line.client().DownloadMap(name));
  for (const TileInfo& tile : OutlineAirmap(file).value_or(MapInfo()).tiles) {
    const fs::path own = TileFileOf(path, tile.content_hash);
    std::error_code ignored;  // The write says what is wrong.
    fs::create_directory(own.parent_path(), ignored);
    AIRLANE_RETURN_IF_ERROR(Save(
        line, own, line.client().DownloadMap(PartMapName(tile.content_hash))));
  }
  return Save(line, path, file);
}

absl::Status Import(CommandLine& line, const std::string& id,
                    const fs::path& path, bool ephemeral) {
  AIRLANE_ASSIGN_OR_RETURN(const std::string file, ReadFile(path));
  return Show(line, InContext("cannot import " + path.string(),
                              line.client().ImportWorld(id, file, ephemeral)));
}

absl::Status RunBackup(CommandLine& line, const fs::path& folder) {
  Client& client = line.client();
  AIRLANE_ASSIGN_OR_RETURN(const auto maps, client.ListMaps());
  AIRLANE_ASSIGN_OR_RETURN(const auto worlds, client.ListWorlds());
  std::error_code error;
  fs::create_directories(folder, error);
  if (error || !fs::is_empty(folder, error)) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot back up to ", folder.string(), ": ",
                     error ? error.message() : "it is not empty"));
  }

  std::string index = absl::StrCat(kFormat, "\n");
  absl::Status first_failure;
  // Items that have been deleted since they were listed, or were never baked,
  // are skipped. A damaged item is noted in the index, and the backup goes on.
  const auto keep =
      [&](const std::string& name,
          const absl::StatusOr<std::string>& file) -> absl::Status {
    if (absl::IsNotFound(file.status()) ||
        absl::IsFailedPrecondition(file.status())) {
      return absl::OkStatus();
    }
    if (absl::IsInternal(file.status()) || absl::IsDataLoss(file.status())) {
      first_failure.Update(
          InContext("the backup lacks " + name, file.status()));
      absl::StrAppend(&index, kLacking, name, "\n");
      return absl::OkStatus();
    }
    absl::StrAppend(&index, name, "\n");
    return Save(line, folder / name, file);
  };
  absl::flat_hash_map<std::string, std::string> hashes;
  for (const MapInfo& map : maps) {
    const absl::StatusOr<std::string> file = client.DownloadMap(map.name);
    if (file.ok()) hashes[map.name] = ContentHash(*file);
    AIRLANE_RETURN_IF_ERROR(keep(map.name + ".airmap", file));
  }
  for (const WorldInfo& world : worlds) {
    if (world.ephemeral) continue;
    const bool has_map = hashes[world.map.name] == world.map.content_hash;
    AIRLANE_RETURN_IF_ERROR(
        keep(world.id + ".airworld", client.ExportWorld(world.id, has_map)));
  }
  AIRLANE_RETURN_IF_ERROR(WriteFileAtomically(folder / kIndex, index));
  return first_failure;
}

// Returns the world file with the backup's copy of its map embedded. That is
// needed when the server has a different version under the map's name.
absl::StatusOr<std::string> WithItsMap(const std::string& file,
                                       const fs::path& folder) {
  AIRLANE_ASSIGN_OR_RETURN(v1::WorldFile world, DecodeWorldFile(file));
  AIRLANE_RETURN_IF_ERROR(CheckName("map name", world.map()));
  AIRLANE_ASSIGN_OR_RETURN(*world.mutable_map_file(),
                           ReadFile(folder / (world.map() + ".airmap")));
  if (ContentHash(world.map_file()) != world.map_hash()) {
    return absl::DataLossError("the backup lacks that version of its map");
  }
  return EncodeWorldFile(world);
}

// Never overwrites a map or a world, so a restore that failed can be run again.
absl::Status RestoreFile(CommandLine& line, const fs::path& path) {
  Client& client = line.client();
  const std::string name = path.stem().string();
  const auto keep_existing = [&](const std::string& kind) {
    line.printer().Say(kind + " " + name + " exists, and is left as it is",
                       {{kind, name}, {"kept", true}});
    return absl::OkStatus();
  };
  AIRLANE_ASSIGN_OR_RETURN(std::string file, ReadFile(path));
  if (path.extension() == ".airmap") {
    const absl::StatusOr<MapInfo> old = client.GetMap(name);
    if (!old.ok() && !absl::IsNotFound(old.status())) return old.status();
    if (!old.ok() || old->content_hash.empty()) {
      return Show(line, client.UploadMap(name, file));
    }
    return keep_existing("map");
  }
  absl::StatusOr<WorldInfo> world = client.ImportWorld(name, file);
  if (absl::IsFailedPrecondition(world.status())) {
    AIRLANE_ASSIGN_OR_RETURN(file, WithItsMap(file, path.parent_path()));
    world = client.ImportWorld(name, file);
  }
  return absl::IsAlreadyExists(world.status()) ? keep_existing("world")
                                               : Show(line, world);
}

absl::Status RunRestore(CommandLine& line, const fs::path& folder) {
  AIRLANE_ASSIGN_OR_RETURN(
      const std::string index,
      InContext("not a whole backup", ReadFile(folder / kIndex)));
  const std::vector<std::string> lines =
      absl::StrSplit(index, absl::ByAnyChar("\r\n"), absl::SkipEmpty());
  const auto is_a_file = [](const fs::path& name) {
    return !name.has_parent_path() &&
           (name.extension() == ".airmap" || name.extension() == ".airworld");
  };
  if (lines.empty() || lines[0] != kFormat ||
      !std::all_of(lines.begin() + 1, lines.end(), is_a_file)) {
    return absl::InvalidArgumentError(absl::StrCat((folder / kIndex).string(),
                                                   " is not \"", kFormat,
                                                   "\" and a list of files"));
  }
  std::string lacking;
  for (size_t i = 1; i < lines.size(); ++i) {
    if (absl::StartsWith(lines[i], kLacking)) {
      absl::StrAppend(&lacking, ", but the backup ", lines[i]);
    } else {
      AIRLANE_RETURN_IF_ERROR(
          InContext(lines[i], RestoreFile(line, folder / lines[i])));
    }
  }
  return lacking.empty()
             ? absl::OkStatus()
             : absl::DataLossError("all else is restored" + lacking);
}

}  // namespace

void DeclareBackups(CommandLine& line) {
  auto& name = line.Keep<std::string>();
  auto& path = line.Keep<std::string>();
  auto& ephemeral = line.Keep<bool>();
  line.RemoteCommand(line.root(), "backup",
                     "Save a running server's maps and stored worlds",
                     [&] { return RunBackup(line, path); })
      .add_option("DIR", path, "A new or empty directory")
      ->required();
  line.RemoteCommand(line.root(), "restore",
                     "Give a server the maps and worlds of a backup",
                     [&] { return RunRestore(line, path); })
      .add_option("DIR", path, "What `backup` wrote")
      ->required();

  CLI::App& download = line.RemoteCommand(
      *line.root().get_subcommand("map"), "download", "Save a map's file",
      [&] { return Download(line, name, path); });
  download.add_option("NAME", name, "The map's name")->required();
  download.add_option("-o,--output", path, "The .airmap to write")->required();

  CLI::App& worlds = *line.root().get_subcommand("world");
  CLI::App& exporting = line.RemoteCommand(
      worlds, "export", "Save a world, with its map",
      [&] { return Save(line, path, line.client().ExportWorld(name)); });
  exporting.add_option("ID", name, "The world's id")->required();
  exporting.add_option("-o,--output", path, "The .airworld to write")
      ->required();
  CLI::App& importing =
      line.RemoteCommand(worlds, "import", "Create a world from an export",
                         [&] { return Import(line, name, path, ephemeral); });
  importing.add_option("ID", name, "The new world's id")->required();
  importing.add_option("FILE", path, "An .airworld")->required();
  importing.add_flag("--ephemeral", ephemeral, "Never store the world");
}

}  // namespace airlane
