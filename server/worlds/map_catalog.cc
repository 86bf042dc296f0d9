#include "server/worlds/map_catalog.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"

namespace airlane {

absl::btree_map<std::string, BakeStatus> MapCatalog::UnreadyMaps() const {
  auto unready = bakes_.Unready();
  for (const auto& [name, status] : maps_.ListDamaged()) {
    unready.try_emplace(
        name, BakeStatus{MapState::kFailed, 0, std::string(status.message())});
  }
  return unready;
}

// Bakes are read first, so one that ends meanwhile is not missed.
absl::StatusOr<MapInfo> MapCatalog::Find(const std::string& name) const {
  const absl::Status refreshed = maps_.Refresh();
  const auto unready = UnreadyMaps();
  absl::StatusOr<MapInfo> map = maps_.Find(name);
  if (!map.ok() && !refreshed.ok()) map = refreshed;
  if (const auto bake = unready.find(name); bake != unready.end()) {
    if (!map.ok()) map = MapInfo{name};
    map->bake = bake->second;
  }
  return map;
}

std::vector<MapInfo> MapCatalog::List() const {
  maps_.Refresh().IgnoreError();  // On failure, list the last known maps.
  auto unready = UnreadyMaps();
  std::vector<MapInfo> maps = maps_.List();
  for (MapInfo& map : maps) {
    if (auto bake = unready.extract(map.name)) map.bake = bake.mapped();
  }
  for (const auto& [name, bake] : unready) {
    maps.push_back({.name = name, .bake = bake});
  }
  std::ranges::sort(maps, {}, &MapInfo::name);
  return maps;
}

absl::StatusOr<MapInfo> MapCatalog::FindReady(const std::string& name) const {
  AIRLANE_ASSIGN_OR_RETURN(MapInfo map, Find(name));
  if (!map.content_hash.empty()) return map;
  if (auto damage = maps_.ListDamaged().extract(name)) return damage.mapped();
  return absl::FailedPreconditionError(
      absl::StrCat("map \"", name,
                   map.bake.state == MapState::kBaking ? "\" is still baking"
                                                       : "\" failed to bake: ",
                   map.bake.failure));
}

absl::Status MapCatalog::Delete(const std::string& name) {
  AIRLANE_ASSIGN_OR_RETURN(const MapInfo map, Find(name));
  if (map.bake.state == MapState::kBaking) {
    return absl::FailedPreconditionError(
        absl::StrCat("map \"", name, "\" is baking; cancel the bake first"));
  }
  AIRLANE_RETURN_IF_ERROR(registry_.CheckMapUnused(name));
  bakes_.ForgetFailure(name);
  const bool has_file =
      !map.content_hash.empty() || maps_.ListDamaged().contains(name);
  return has_file ? maps_.Delete(name) : absl::OkStatus();
}

}  // namespace airlane
