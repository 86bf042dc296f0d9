// The registry's view of maps, with those that are still baking.

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "engine/base/status_macros.h"
#include "server/registry.h"

namespace airlane {

absl::btree_map<std::string, BakeStatus> Registry::UnreadyMaps() const {
  auto unready = bakery_.Unready();
  for (const auto& [name, status] : maps_.ListDamaged()) {
    unready.try_emplace(
        name, BakeStatus{MapState::kFailed, 0, std::string(status.message())});
  }
  return unready;
}

// Bakes are read first, so one that ends meanwhile is not missed.
absl::StatusOr<MapEntry> Registry::FindMap(const std::string& name) const {
  const absl::Status refreshed = maps_.Refresh();
  const auto unready = UnreadyMaps();
  absl::StatusOr<MapEntry> map = maps_.Find(name);
  if (!map.ok() && !refreshed.ok()) map = refreshed;
  if (const auto bake = unready.find(name); bake != unready.end()) {
    if (!map.ok()) map = MapEntry{name, "", {}};
    map->bake = bake->second;
  }
  return map;
}

std::vector<MapEntry> Registry::ListMaps() const {
  maps_.Refresh().IgnoreError();  // Then it lists what it last knew.
  auto unready = UnreadyMaps();
  std::vector<MapEntry> maps = maps_.List();
  for (MapEntry& map : maps) {
    if (auto bake = unready.extract(map.name)) map.bake = bake.mapped();
  }
  for (const auto& [name, bake] : unready) {
    maps.push_back({name, "", {}, 0, bake});
  }
  std::sort(maps.begin(), maps.end(), [](const MapEntry& a, const MapEntry& b) {
    return a.name < b.name;
  });
  return maps;
}

absl::Status Registry::CheckMapExists(const std::string& name) const {
  AIRLANE_ASSIGN_OR_RETURN(const MapEntry map, FindMap(name));
  if (!map.content_hash.empty()) return absl::OkStatus();
  if (auto damage = maps_.ListDamaged().extract(name)) return damage.mapped();
  return absl::FailedPreconditionError(
      absl::StrCat("map \"", name,
                   map.bake.state == MapState::kBaking ? "\" is still baking"
                                                       : "\" failed to bake: ",
                   map.bake.failure));
}

absl::Status Registry::DeleteMap(const std::string& name) {
  AIRLANE_ASSIGN_OR_RETURN(const MapEntry map, FindMap(name));
  if (map.bake.state == MapState::kBaking) {
    return absl::FailedPreconditionError(
        absl::StrCat("map \"", name, "\" is baking; cancel the bake first"));
  }
  AIRLANE_ASSIGN_OR_RETURN(const std::vector<WorldHead> worlds,
                           ListAllWorlds());
  for (const WorldHead& world : worlds) {
    if (world.map_name != name) continue;
    return absl::FailedPreconditionError(
        absl::StrCat("map \"", name, "\" is in use by world \"",
                     world.settings.id, "\"; delete its worlds first"));
  }
  bakery_.ForgetFailure(name);
  const bool has_file =
      !map.content_hash.empty() || maps_.ListDamaged().contains(name);
  return has_file ? maps_.Delete(name) : absl::OkStatus();
}

}  // namespace airlane
