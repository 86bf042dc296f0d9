// What an airlane_map refers to.
#pragma once

#include <filesystem>

#include "client/c/boundary.h"
#include "engine/bake/map.h"
#include "engine/runtime/runtime.h"

namespace airlane::c_api {

// Thread-safe.
class HeldMap {
 public:
  static constexpr const char* kKind = "map";

  // The map's name in its runtime.
  static constexpr const char* kName = "map";

  // `file` must decode to `map`. `path` is where it was read from, if it was.
  HeldMap(std::shared_ptr<const Map> map, std::string file,
          std::string warnings, std::filesystem::path path = {});
  HeldMap(const HeldMap&) = delete;
  HeldMap& operator=(const HeldMap&) = delete;

  const std::string& file() const { return file_; }
  const std::shared_ptr<const Map>& map() const { return map_; }
  const std::string& hash() const { return hash_; }
  const std::filesystem::path& path() const { return path_; }
  const std::vector<MapTile>& tiles() const { return map_->tiling().tiles(); }
  const airlane_map_info& info() const { return info_; }

  // The runtime that the map's embedded worlds share. Its threads end with the
  // last of them. `workers` applies only if there is none yet.
  absl::StatusOr<std::shared_ptr<Runtime>> ShareRuntime(int workers);

 private:
  const std::shared_ptr<const Map> map_;
  const std::string file_;
  const std::string hash_;
  const std::string warnings_;
  const std::filesystem::path path_;
  std::vector<double> radii_;
  airlane_map_info info_{};

  std::mutex mutex_;
  std::weak_ptr<Runtime> runtime_;
};

}  // namespace airlane::c_api
