#pragma once

#include <filesystem>

#include "engine/runtime/runtime_core.h"
#include "server/store/redis_options.h"

namespace airlane {

absl::StatusOr<Stores> OpenSqliteStores(const std::filesystem::path& data_dir);

// It does not dial: see SharedWorldStore::Connect(). No error repeats the URL.
absl::StatusOr<Stores> OpenRedisStores(const RedisOptions& options);

}  // namespace airlane
