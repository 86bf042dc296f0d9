#pragma once

#include <filesystem>
#include <memory>

#include "server/store/map_archive.h"
#include "server/store/redis_options.h"
#include "server/store/world_store.h"

namespace airlane {

// Both are null for a server that keeps nothing.
struct Stores {
  std::shared_ptr<MapArchive> maps{};
  std::shared_ptr<WorldStore> worlds{};
};

absl::StatusOr<Stores> OpenSqliteStores(const std::filesystem::path& data_dir);

// It does not dial: see SharedWorldStore::Connect(). No error repeats the URL.
absl::StatusOr<Stores> OpenRedisStores(const RedisOptions& options);

}  // namespace airlane
