#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "server/store/map_archive.h"
#include "server/store/world_store.h"

namespace airlane {

// Both are null for a server that keeps nothing.
struct Stores {
  std::shared_ptr<MapArchive> maps{};
  std::shared_ptr<WorldStore> worlds{};
};

absl::StatusOr<Stores> OpenSqliteStores(const std::filesystem::path& data_dir);

// Takes redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]. No error repeats it.
absl::StatusOr<Stores> OpenRedisStores(const std::string& url);

}  // namespace airlane
