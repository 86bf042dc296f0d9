// Opens the stores that keep maps and worlds across restarts.
#pragma once

#include <filesystem>

#include "engine/runtime/runtime_core.h"
#include "server/store/redis_options.h"

namespace airlane {

absl::StatusOr<Stores> OpenSqliteStores(const std::filesystem::path& data_dir);

// Does not connect yet: see SharedWorldStore::Connect(). Errors never quote the
// URL, which may hold a password.
absl::StatusOr<Stores> OpenRedisStores(const RedisOptions& options);

}  // namespace airlane
